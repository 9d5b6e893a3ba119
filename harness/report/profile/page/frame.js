// One frame: its figures, its picture, its hottest lines, and its DMA or video commands.

const TOP_FUNCTIONS = 3;
const topFunctions = wordsOf(data.top_functions);

// Each column is [heading, class, what it shows of a row].
function table(columns, rows, attributesOf = () => ({})) {
  return el("table",
    el("thead", el("tr", columns.map(([heading, kind]) => el(kind === "number" ? "th.number" : "th", heading)))),
    el("tbody", rows.map((row) =>
      el("tr", attributesOf(row), columns.map(([, kind, cell]) => el(`td.${kind}`, cell(row)))))));
}

// Two figures, two names and a long text to a row. It is left out if there are no rows.
const listing = (kind, title, columns, rows) =>
  rows.length > 0 && el(`div.listing.${kind}`, el("h3", title), table(columns, rows));

function hotLines(title, lines, busy) {
  return listing("lines", title, [
    ["cycles", "number", (line) => grouped(line.cycles)],
    ["of busy", "number", (line) => percent(line.cycles, busy)],
    ["function", "function", (line) => line.function],
    ["line", "location", (line) => line.location],
    ["source", "text", (line) => line.text],
  ], lines);
}

function dmaLog(detail, total) {
  const list = dmaOf(detail);
  const unlisted = total - sum(list.map((dma) => dma.bytes));
  return listing("dma", unlisted > 0 ? `The first DMAs; later ones move ${counted(unlisted, "byte")}` : "DMA", [
    ["bytes", "number", (dma) => grouped(dma.bytes)],
    ["scanline", "number", (dma) => dma.scanline],
    ["from", "function", (dma) => dma.source],
    ["to", "location", (dma) => dma.destination],
    ["caller", "text", (dma) => dma.backtrace],
  ], list);
}

function commandLog(commands, outline) {
  const mark = ({ x, y, width, height }) => {
    const { naturalWidth, naturalHeight } = outline.previousSibling;
    const [left, top] = [percent(x, naturalWidth), percent(y, naturalHeight)];
    Object.assign(outline.style, { left, top, width: percent(width, naturalWidth), height: percent(height, naturalHeight) });
    outline.hidden = false;
  };
  return commands.length > 0 && [el("h3", "VDP commands"), el("div.scroll.commands", { tabindex: 0, role: "group", "aria-label": "VDP commands" }, table([
    ["scanline", "number", (command) => scanlineAt(command.start)],
    ["command", "name", (command) => command.name],
    ["operator", "name", (command) => command.operator],
    ["page", "number", (command) => command.page],
    ["to", "number", (command) => `${command.x}, ${command.y}`],
    ["size", "number", (command) => `${command.width} × ${command.height}`],
    ["from", "number", (command) => `${command.source_x}, ${command.source_y}`],
    ["cycles", "number", (command) => `${command.unfinished ? "over " : ""}${grouped(command.cycles)}`],
  ], commands, (command) => ({ onpointerenter: () => mark(command), onpointerleave: () => (outline.hidden = true) })))];
}

function withoutDetail(index, onSelect) {
  const kept = Object.keys(data.details).map((frame) => frame - data.first_frame);
  const nearest = kept.reduce((a, b) => (Math.abs(b - index) < Math.abs(a - index) ? b : a));
  const top = Array.from({ length: TOP_FUNCTIONS }, (_, i) => topFunctions.subarray(2 * (index * TOP_FUNCTIONS + i)));
  const frame = data.first_frame + index;
  return [
    table([["own cycles", "number", ([, cycles]) => grouped(cycles)], ["function", "name", ([row]) => data.names[row]]],
      top.filter(([, cycles]) => cycles > 0)),
    el("p.faint", "A long profile keeps the picture and the calls of its slowest frames and ticks, and of an even sample, such as ",
      el("button.nearest", { onclick: () => onSelect(nearest) }, `frame ${frameNumber(nearest)}`),
      ". To see this one, profile with ", el("code", `--from ${frame} --frames ${frame}`), "."),
  ];
}

const asLoad = (cycles, total) => `${grouped(cycles)} (${percent(cycles, total)})`;

function verdictOf(index) {
  if (figures.lag[index]) return "lags";
  return figures.console_lag[index] ? "would lag on a console" : "over budget";
}

function tickLine(tick) {
  const [first, last] = [frameNumber(tick.index), frameNumber(tick.index + tick.frames - 1)];
  const span = tick.frames > 1 ? `frames ${first} to ${last}` : `frame ${first}`;
  return el("p.tick-line", el("b", `Tick ${grouped(tick.number)}`), ` of the profile, in ${span}: busy ${asLoad(tick.busy)}`,
    tick.consoleBusy !== tick.busy && `, on a console ${asLoad(tick.consoleBusy)}`);
}

function frameHeading(index) {
  const { busy, console_busy: onConsole, engine, dma_bytes: dma, z80_held: held, z80_busy: z80 } = figures;
  const figure = (label, text) => el("span", el("span.faint", `${label} `), text);
  return [
    el("div.heading", el("h2", `Frame ${frameNumber(index)}`),
      isOver(index) && el("b.bad", verdictOf(index)),
      figure("busy", asLoad(busy[index])),
      onConsole[index] !== busy[index] && figure("on a console", asLoad(onConsole[index])),
      engine && figure("command engine", asLoad(engine[index])),
      dma && figure("DMA", counted(dma[index], "byte")),
      held && figure("Z80 held", asLoad(held[index])),
      z80 && figure("Z80 busy", asLoad(z80[index], data.z80.frame_cycles))),
    tickAt[index] && tickLine(tickAt[index]),
  ];
}

function frameView(index, onSelect) {
  const detail = detailAt(index);
  if (!detail) return [frameHeading(index), withoutDetail(index, onSelect)];
  const outline = el("div.outline", { hidden: "" });
  const picture = el("img", {
    src: `data:image/png;base64,${detail.picture}`, alt: "The frame's picture",
    onload: () => (picture.width = picture.naturalWidth * (picture.naturalWidth > 320 ? 1 : 2)),
  });
  return [frameHeading(index), flameChart(index), el("div.frame-body", el("div.picture", picture, outline),
    el("div.frame-charts", hotLines("Hottest source lines", detail.lines, figures.busy[index]),
      commandLog(detail.commands, outline))), dmaLog(detail, figures.dma_bytes?.[index])];
}
