// The profile over all its frames: its functions, its marked sections and its call tree.

const allCycles = data.tree.reduce((sum, [, parent, , , , total]) => sum + (parent < 0 ? total : 0), 0);

function figuresTable(title, rows, cost, onSelect) {
  const holder = el("div.scroll");
  const ofCalls = (key) => (row) => (row.calls ? grouped(row[key]) : "");
  const slowestCall = (row) => row.calls > 0 && el("button", {
    title: `Show frame ${grouped(row.max_frame)}`, onclick: () => onSelect(row.max_frame - data.first_frame),
  }, grouped(row.max));

  function sortBy(sorted) {
    const column = (key, cell) =>
      [el("button", { "aria-pressed": key === sorted, onclick: () => sortBy(key) }, key), "number", cell];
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
  return rows.length > 0 && el(`section.${title.toLowerCase()}`, el("div.heading", el("h2", title)), holder);
}

function linesOfAllFrames() {
  let busy = 0;
  for (let index = 0; index < frameCount; index++) busy += busyAt(index);
  return data.hot_lines.length > 0 && el("section.all-lines", el("h2", "Source lines"), hotLines("The hottest of all frames", data.hot_lines, busy));
}

function callTree() {
  const OPEN_SHARE = 0.1;
  const children = new Map();
  for (const [id, parent, row, calls, self, total] of data.tree) {
    if (!children.has(parent)) children.set(parent, []);
    children.get(parent).push({ id, row, calls, self, total });
  }
  const below = (id) => (children.get(id) ?? []).sort((a, b) => b.total - a.total);
  const busy = allCycles - (below(0).find((node) => node.row === ROW_WAITING)?.total ?? 0);

  // A branch is built when it is first opened.
  function branch({ id, row, calls, total }) {
    const label = [el("b", percent(total, busy)), data.names[row],
      el("span.faint", ` ${grouped(total)} cycles${calls ? `, ${grouped(calls)} calls` : ""}`)];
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

  const roots = [...below(0).filter((node) => node.row !== ROW_WAITING), ...below(-1).filter((node) => node.id !== 0)];
  return el("section.tree", el("div.heading", el("h2", "Call tree"), el("span.faint", "shares of the busy cycles")),
    el("div.scroll", roots.map(branch)));
}
