// One frame along its scanlines: its ticks, its calls, its DMA or video commands, and the Z80's calls.

const { waiting: ROW_WAITING, stalls: ROW_STALLS } = data.fixed_rows;
const LANE_ROW = 18;
const lineCycles = data.frame_cycles / data.lines;
const blankLines = Math.round(data.blank_cycles / lineCycles);
// A frame starts with the vertical blank, and scanlines count from the top of the picture.
const scanlineAt = (cycles) => (Math.floor(cycles / lineCycles) + 2 * data.lines - blankLines) % data.lines;
const across = (cycles) => `${(100 * cycles) / data.frame_cycles}%`;

function colourOf(row, name) {
  if (row === ROW_STALLS) return "#f08c8c";
  let hash = 0;
  for (const letter of name) hash = (hash * 31 + letter.charCodeAt(0)) % 9973;
  return `hsl(${25 + ((hash * 37) % 200)} 58% 70%)`;
}

// `start` and `length` are the main CPU's cycles, and `cycles` those of the slice's own CPU.
function slicesOf(base64, cpu = data) {
  const scale = data.frame_cycles / cpu.frame_cycles;
  return rowsOf(base64, ["row", "depth", "start", "cycles"]).map(({ row, depth, start, cycles }) => ({
    row, depth, name: cpu.names[row], start: start * scale, length: cycles * scale, size: counted(cycles, "cycle"),
  }));
}

function dmaOf(detail) {
  const { texts } = data;
  return rowsOf(detail.dma, ["start", "scanline", "bytes", "source", "destination", "backtrace"]).map((dma) =>
    ({ ...dma, source: texts[dma.source], destination: texts[dma.destination], backtrace: texts[dma.backtrace] }));
}

// [class, label, slices]. Those that only mark a moment have no length.
function lanesOf(index) {
  const detail = detailAt(index);
  return [
    ["ticks", "", ticksStartingAt[index].map((tick) =>
      ({ depth: 0, name: `tick ${grouped(tick.number)}`, start: tick.start, length: 0, size: counted(tick.busy, "cycle") }))],
    ["calls", "", slicesOf(detail.slices)],
    ["sections", "sections", slicesOf(detail.sections)],
    ["engine", "command engine", detail.commands.map(({ name, start, cycles }) =>
      ({ depth: 0, name, start, length: cycles, size: counted(cycles, "cycle") }))],
    ["dma", "DMA", dmaOf(detail).map(({ source, start, bytes }) =>
      ({ depth: 0, name: source, start, length: 0, size: counted(bytes, "byte") }))],
    ["z80", "Z80", data.z80 ? slicesOf(detail.z80, data.z80) : []],
  ].filter(([, , slices]) => slices.length > 0);
}

function describeSlice({ name, start, length, size }) {
  const [from, to] = [scanlineAt(start), scanlineAt(start + length - 1)];
  return `${name}: ${size}, from scanline ${from}${length > 0 && to !== from ? ` to ${to}` : ""}`;
}

function flameChart(index) {
  const MOST_ZOOM = 256;
  const ruler = el("div.lane", { style: `height: ${LANE_ROW}px` });
  const readout = el("p.readout.faint", { "aria-live": "polite" }, "Click a call to zoom in, or use the arrows and Enter.");
  const lanes = lanesOf(index);
  // Every row of every lane, from the top, with its slices from the left.
  const rows = [];
  let chosen;

  function box(slice, next) {
    const { row, name, depth, start, length } = slice;
    const node = el("div.slice", { title: describeSlice(slice), onclick: () => zoomTo(slice) }, name);
    Object.assign(node.style, { left: across(start), top: `${depth * LANE_ROW}px`, width: length ? across(length) : "" });
    // A moment's name ends where the next begins.
    if (length === 0 && next) node.style.maxWidth = across(next.start - start);
    if (length === 0) node.classList.add("moment");
    else if (row === ROW_WAITING) node.classList.add("waiting");
    else node.style.background = colourOf(row, name);
    slice.node = node;
    return node;
  }

  function lane([kind, label, slices]) {
    slices.sort((a, b) => a.start - b.start);
    const depths = [...new Set(slices.map((slice) => slice.depth))].sort((a, b) => a - b);
    rows.push(...depths.map((depth) => slices.filter((slice) => slice.depth === depth)));
    return [label && el("div.lane-label", el("span", label)),
      el(`div.lane.${kind}`, { style: `height: ${(depths.at(-1) + 1) * LANE_ROW}px` },
        slices.map((slice, i) => box(slice, slices[i + 1])))];
  }

  const sheet = el("div.flame-sheet",
    el("div.blank", { style: `width: ${across(data.blank_cycles)}` }, el("span", "vertical blank")), ruler, lanes.map(lane));
  const node = el("div.flame", { tabindex: 0, role: "application", "aria-label": "Calls by scanline" }, sheet);

  function show(start, cycles) {
    const scale = clamp(data.frame_cycles / (cycles * 1.04), 1, MOST_ZOOM);
    sheet.style.width = `${100 * scale}%`;
    const every = roundStep(data.lines / scale / (innerWidth < 600 ? 7 : 14));
    const marks = [];
    for (let line = 0; line < data.lines; line++) {
      const scanline = scanlineAt((line + 0.5) * lineCycles);
      if (scanline % every === 0 && Math.max(scanline, line) + every / 2 <= data.lines)
        marks.push(el("div.scanline", { style: `left: ${across(line * lineCycles)}` }, scanline));
    }
    ruler.replaceChildren(...marks);
    node.scrollLeft = ((start - cycles * 0.02) / data.frame_cycles) * sheet.offsetWidth;
  }

  function choose(slice) {
    if (!slice) return;
    chosen?.node.classList.remove("chosen");
    chosen = slice;
    slice.node.classList.add("chosen");
    slice.node.scrollIntoView({ block: "nearest", inline: "nearest" });
    readout.textContent = describeSlice(slice);
  }

  function zoomTo(slice) {
    choose(slice);
    show(slice.start, slice.length || 8 * lineCycles);
  }

  // Up and down go to the slice that holds this one's start, or else to the next.
  function move(right, down) {
    if (!chosen) return choose(rows[0]?.[0]);
    const position = rows.findIndex((row) => row.includes(chosen));
    const row = rows[position + down];
    if (down === 0) choose(row[row.indexOf(chosen) + right]);
    else if (row) choose(row.find((slice) => slice.start + Math.max(slice.length, 1) > chosen.start) ?? row.at(-1));
  }

  const showAll = () => show(0, data.frame_cycles);
  node.addEventListener("keydown", keyHandler({
    ArrowLeft: () => move(-1, 0),
    ArrowRight: () => move(1, 0),
    ArrowUp: () => move(0, -1),
    ArrowDown: () => move(0, 1),
    Enter: () => chosen && zoomTo(chosen),
    Escape: showAll,
  }));
  const calls = lanes.find(([kind]) => kind === "calls")?.[2] ?? [];
  const lastWait = calls.filter((slice) => slice.row === ROW_WAITING).sort((a, b) => b.length - a.length)[0];
  showAll();
  return [
    el("div.heading", el("span.faint", "Calls by scanline"),
      el("div.tools", lastWait?.start > 0 && el("button.busy-part", { onclick: () => show(0, lastWait.start) }, "Up to the wait"),
        el("button", { onclick: showAll }, "Whole frame"))),
    node, readout,
  ];
}
