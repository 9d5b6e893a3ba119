// The profile over all its frames: its functions, marked sections, call tree and lines, its DMA and its Z80.

const allCyclesOf = (cpu) => sum(cpu.tree.map(([, parent, , , , total]) => (parent < 0 ? total : 0)));

// A row's `max`, which leads to its `max_frame`.
const frameButton = (row, onSelect) => el("button", {
  title: `Show frame ${grouped(row.max_frame)}`, onclick: () => onSelect(row.max_frame - data.first_frame),
}, grouped(row.max));

function figuresTable({ title, kind, rows, cost = "self", cpu = data }, onSelect) {
  const holder = el("div.scroll");
  const allCycles = allCyclesOf(cpu);
  const ofCalls = (key) => (row) => (row.calls ? grouped(row[key]) : "");
  const slowestCall = (row) => row.calls > 0 && frameButton(row, onSelect);

  function sortAndKeepFocus(key) {
    sortBy(key);
    holder.querySelector("[aria-pressed=true]").focus();
  }

  function sortBy(sorted) {
    const column = (key, cell) =>
      [el("button", { "aria-pressed": key === sorted, onclick: () => sortAndKeepFocus(key) }, key), "number", cell];
    rows.sort((a, b) => b[sorted] - a[sorted]);
    holder.replaceChildren(table([
      ["share", "number", (row) => percent(row[cost], allCycles)],
      ...(cost === "self" ? [column("self", (row) => grouped(row.self))] : []),
      column("total", (row) => grouped(row.total)),
      ...["calls", "min", "mean"].map((key) => column(key, ofCalls(key))),
      column("max", slowestCall),
      ["name", "name", (row) => row.name],
    ], rows, (row) => ({ title: row.file ? `${row.name}, ${row.file}:${row.line}` : row.name })));
  }

  sortBy(cost);
  return rows.length > 0 && el(`section.figures.${kind}`, el("div.heading", el("h2", title)), holder);
}

function linesOfAllFrames() {
  return data.hot_lines.length > 0 && el("section.all-lines", el("h2", "Source lines"),
    hotLines("The hottest of all frames", data.hot_lines, sum(figures.busy)));
}

function dmaOfAllFrames(onSelect) {
  return data.dma.length > 0 && el("section.all-dma", el("h2", "DMA"), listing("dma", "By source and caller, in all frames", [
    ["bytes", "number", (total) => grouped(total.bytes)],
    ["largest", "number", (total) => frameButton(total, onSelect)],
    ["from", "function", (total) => total.source],
    ["to", "location", (total) => `${total.target}, ${counted(total.count, "time")}`],
    ["caller", "text", (total) => total.backtrace],
  ], data.dma));
}

function z80Holds(onSelect) {
  return data.z80_holds.length > 0 && el("section.z80-holds", el("h2", "The Z80's bus"),
    listing("holds", "Who held it, in the 68000's cycles", [
      ["cycles", "number", (hold) => grouped(hold.total)],
      ["longest", "number", (hold) => frameButton(hold, onSelect)],
      ["caller", "function", (hold) => hold.caller],
      ["holds", "location", (hold) => counted(hold.holds, "hold")],
      ["backtrace", "text", (hold) => hold.backtrace],
    ], data.z80_holds));
}

function callTree(cpu, title) {
  const OPEN_SHARE = 0.1;
  const children = new Map();
  for (const [id, parent, row, calls, self, total] of cpu.tree) {
    if (!children.has(parent)) children.set(parent, []);
    children.get(parent).push({ id, row, calls, self, total });
  }
  const below = (id) => (children.get(id) ?? []).sort((a, b) => b.total - a.total);
  const busy = allCyclesOf(cpu) - (below(0).find((node) => node.row === ROW_WAITING)?.total ?? 0);

  // A branch is built when it is first opened.
  function branch({ id, row, calls, total }) {
    const label = [el("b", percent(total, busy)), cpu.names[row], " ",
      el("span.faint", `${counted(total, "cycle")}${calls ? `, ${counted(calls, "call")}` : ""}`)];
    if (!children.has(id)) return el("div.leaf", label);
    const node = el("details", el("summary", label));
    const fill = () => {
      if (node.childElementCount === 1) node.append(...below(id).map(branch));
    };
    node.addEventListener("toggle", fill);
    node.open = total > OPEN_SHARE * busy;
    if (node.open) fill();
    return node;
  }

  // The first root holds all but the interrupts. Its own cycles are those of code that was never seen to be called.
  const roots = [
    ...below(0).filter((node) => node.row !== ROW_WAITING),
    ...below(-1).map((root) => (root.id === 0 ? { ...root, id: null, total: root.self } : root)),
  ].filter((node) => node.total > 0).sort((a, b) => b.total - a.total);
  return el("section.tree", el("div.heading", el("h2", title), el("span.faint", cpu === data ? "shares of the busy cycles" : "shares of all but its waiting")),
    el("div.scroll", roots.map(branch)));
}
