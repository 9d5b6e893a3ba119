// One frame: its picture, its calls along the scanlines, its hottest lines and its video commands.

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

function slicesOf(base64) {
  const words = wordsOf(base64);
  return Array.from({ length: words.length / 4 }, (_, i) => {
    const [row, depth, start, cycles] = words.subarray(4 * i);
    return { row, name: data.names[row], depth, start, cycles };
  });
}

function flameChart(detail) {
  const MOST_ZOOM = 256;
  const ruler = el("div.lane", { style: `height: ${LANE_ROW}px` });
  let scale = 1;

  function lane(kind, slices) {
    const depth = Math.max(...slices.map((slice) => slice.depth));
    const boxes = slices.map(({ row, name, depth, start, cycles }) =>
      el(row === ROW_WAITING ? "div.slice.waiting" : "div.slice", {
        title: `${name}: ${grouped(cycles)} cycles, from scanline ${scanlineAt(start)} to ${scanlineAt(start + cycles - 1)}`,
        style: `left: ${across(start)}; width: ${across(cycles)}; top: ${depth * LANE_ROW}px;` +
          (row === ROW_WAITING ? "" : `background: ${colourOf(row, name)}`),
        onclick: () => show(start, cycles),
      }, name));
    return slices.length > 0 && el(`div.lane.${kind}`, { style: `height: ${(depth + 1) * LANE_ROW}px` }, boxes);
  }

  const calls = slicesOf(detail.slices);
  const sheet = el("div.flame-sheet",
    el("div.blank", { style: `width: ${across(data.blank_cycles)}` }, el("span", "vertical blank")), ruler,
    lane("calls", calls), lane("sections", slicesOf(detail.sections)),
    lane("engine", detail.commands.map((command) => ({ ...command, depth: 0 }))));
  const node = el("div.flame", sheet);

  function show(start, cycles) {
    scale = clamp(data.frame_cycles / (cycles * 1.04), 1, MOST_ZOOM);
    sheet.style.width = `${100 * scale}%`;
    const every = roundStep(data.lines / scale / 14);
    const ticks = [];
    for (let line = 0; line < data.lines; line++) {
      const scanline = scanlineAt((line + 0.5) * lineCycles);
      if (scanline % every === 0 && Math.max(scanline, line) + every / 2 <= data.lines)
        ticks.push(el("div.tick", { style: `left: ${across(line * lineCycles)}` }, scanline));
    }
    ruler.replaceChildren(...ticks);
    node.scrollLeft = ((start - cycles * 0.02) / data.frame_cycles) * sheet.offsetWidth;
  }

  const showAll = () => show(0, data.frame_cycles);
  const lastWait = calls.filter((slice) => slice.row === ROW_WAITING).sort((a, b) => b.cycles - a.cycles)[0];
  showAll();
  return [
    el("div.heading", el("span.faint", "Calls by scanline; click one to zoom in"),
      el("div.tools", lastWait?.start > 0 && el("button.busy-part", { onclick: () => show(0, lastWait.start) }, "Up to the wait"),
        el("button", { onclick: showAll }, "Whole frame"))),
    node,
  ];
}

// Each column is [heading, class, what it shows of a row].
function table(columns, rows, attributesOf = () => ({})) {
  return el("table",
    el("thead", el("tr", columns.map(([heading, kind]) => el(kind === "number" ? "th.number" : "th", heading)))),
    el("tbody", rows.map((row) =>
      el("tr", attributesOf(row), columns.map(([, kind, cell]) => el(`td.${kind}`, cell(row)))))));
}

function hotLines(title, lines, busy) {
  return lines.length > 0 && el("div.lines", el("h3", title), table([
    ["cycles", "number", (line) => grouped(line.cycles)],
    ["of busy", "number", (line) => percent(line.cycles, busy)],
    ["function", "function", (line) => line.function],
    ["line", "location", (line) => line.location],
    ["source", "text", (line) => line.text],
  ], lines));
}

function commandLog(commands, outline) {
  const mark = ({ x, y, width, height }) => {
    const { naturalWidth, naturalHeight } = outline.previousSibling;
    const [left, top] = [percent(x, naturalWidth), percent(y, naturalHeight)];
    Object.assign(outline.style, { left, top, width: percent(width, naturalWidth), height: percent(height, naturalHeight) });
    outline.hidden = false;
  };
  return commands.length > 0 && [el("h3", "VDP commands"), el("div.scroll.commands", table([
    ["scanline", "number", (command) => scanlineAt(command.start)],
    ["command", "name", (command) => command.name],
    ["operator", "name", (command) => command.operator],
    ["page", "number", (command) => command.page],
    ["to", "number", (command) => `${command.x}, ${command.y}`],
    ["size", "number", (command) => `${command.width} × ${command.height}`],
    ["from", "number", (command) => `${command.source_x}, ${command.source_y}`],
    ["cycles", "number", (command) => grouped(command.cycles)],
  ], commands, (command) => ({ onpointerenter: () => mark(command), onpointerleave: () => (outline.hidden = true) })))];
}

function withoutDetail(index, onSelect) {
  const kept = Object.keys(data.details).map((frame) => frame - data.first_frame);
  const nearest = kept.reduce((a, b) => (Math.abs(b - index) < Math.abs(a - index) ? b : a));
  const top = Array.from({ length: TOP_FUNCTIONS }, (_, i) => frameWords.subarray(index * FRAME_WORDS + 3 + 2 * i));
  const frame = data.first_frame + index;
  return [
    table([["own cycles", "number", ([, cycles]) => grouped(cycles)], ["function", "name", ([row]) => data.names[row]]],
      top.filter(([, cycles]) => cycles > 0)),
    el("p.faint", "A long profile keeps the picture and the calls of its slowest frames and of an even sample, such as ",
      el("button.nearest", { onclick: () => onSelect(nearest) }, `frame ${grouped(data.first_frame + nearest)}`),
      ". To see this one, profile with ", el("code", `--from ${frame} --frames ${frame}`), "."),
  ];
}

function frameView(index, onSelect) {
  const detail = detailAt(index);
  const heading = el("div.heading", el("h2", `Frame ${grouped(data.first_frame + index)}`),
    el("span", `busy for ${grouped(busyAt(index))} cycles (${percent(busyAt(index))})`),
    hasEngine && el("span", `command engine ${grouped(engineAt(index))} (${percent(engineAt(index))})`),
    isOver(index) && el("b.bad", lagsAt(index) ? "lags" : "over budget"));
  if (!detail) return [heading, withoutDetail(index, onSelect)];
  const outline = el("div.outline", { hidden: "" });
  const picture = el("img", {
    src: `data:image/png;base64,${detail.picture}`, alt: "The frame's picture",
    onload: () => (picture.width = picture.naturalWidth * (picture.naturalWidth > 320 ? 1 : 2)),
  });
  return [heading, flameChart(detail), el("div.frame-body", el("div.picture", picture, outline),
    el("div.frame-charts", hotLines("Hottest source lines", detail.lines, busyAt(index)), commandLog(detail.commands, outline)))];
}
