// Lays the page out, and moves between frames.

const framePanel = el("section.frame", { tabindex: -1 });
const bars = barChart(selectFrame);
const legend = el("span.faint.legend");
const frameField = el("input", {
  type: "number", min: data.first_frame, max: data.first_frame + frameCount - 1, required: "", "aria-label": "Go to frame",
});
const loadAt = (index) => figures.console_busy[index];
const slowest = slowestFrame();
const over = figures.busy.filter((_, index) => isOver(index)).length;
let current = 0;

// From power-on the slowest frames only load the game, and the slowest tick leaves those out.
function slowestFrame() {
  if (!slowestTick) return highest(withDetailFirst(loadAt));
  const first = Math.min(slowestTick.index, frameCount - 1);
  return highest(withDetailFirst(loadAt), first, Math.min(first + slowestTick.frames, frameCount));
}

function selectFrame(index) {
  const hadFocus = framePanel.contains(document.activeElement);
  current = clamp(index, 0, frameCount - 1);
  bars.select(current);
  frameField.value = data.first_frame + current;
  framePanel.replaceChildren(el("div", frameView(current, selectFrame)));
  if (hadFocus) framePanel.focus({ preventScroll: true });
}

// For a button further down the page. The focus goes along, so that Tab goes on from there.
function showFrame(index) {
  selectFrame(index);
  framePanel.focus({ preventScroll: true });
  framePanel.scrollIntoView({ block: "nearest" });
}

// Goes round to the next frame in that direction for which `holds` does.
function selectNext(holds, direction = 1) {
  for (let step = 1; step <= frameCount; step++) {
    const index = (current + direction * step + frameCount) % frameCount;
    if (holds(index)) return selectFrame(index);
  }
}

function goToFrame(event) {
  event.preventDefault();
  selectFrame(frameField.valueAsNumber - data.first_frame);
  bars.focus();
}

function showChart(position) {
  bars.show(charts[position]);
  legend.textContent = charts[position].legend.filter(Boolean).join("; ");
  chartButtons.forEach((button, other) => button.setAttribute("aria-pressed", other === position));
}

function switchTheme() {
  toggleTheme();
  bars.draw();
}

function facts() {
  const fact = (label, value, isBad) => el("div", el(isBad ? "b.bad" : "b", value), el("span.faint", label));
  const { engine, dma_bytes: dma, z80_held: held, z80_busy: z80 } = figures;
  return el("div.facts",
    fact("frames", grouped(frameCount)),
    slowestTick && fact("ticks a second", data.tick_rate.toFixed(1)),
    fact("mean load", percent(meanOf(figures.busy))),
    differsOnConsole && fact("mean on a console", percent(meanOf(figures.console_busy))),
    slowestTick ? fact(`slowest tick, frame ${grouped(slowestTick.frame)}`, percent(slowestTick.consoleBusy))
      : fact(`slowest, frame ${frameNumber(slowest)}`, percent(loadAt(slowest))),
    engine && fact("mean engine load", percent(meanOf(engine))),
    fact("lag frames", grouped(data.lag_frames), data.lag_frames > 0),
    data.console_lag_frames > data.lag_frames && fact("lag frames on a console", grouped(data.console_lag_frames), true),
    data.budget !== data.frame_cycles && fact(`over the budget of ${percent(data.budget)}`, grouped(over), over > 0),
    dma && fact("most DMA bytes", grouped(dma[highest((index) => dma[index])])),
    data.late_transfers > 0 && fact("frames with late transfers", grouped(data.late_transfers), true),
    held && fact("Z80 held", percent(meanOf(held))),
    z80 && fact("Z80 load", percent(meanOf(z80), data.z80.frame_cycles)),
    data.stack !== null && fact("bytes of stack", grouped(data.stack)));
}

const startsTick = (index) => ticksStartingAt[index].length > 0;
const actions = {
  ArrowLeft: () => selectFrame(current - 1),
  ArrowRight: () => selectFrame(current + 1),
  "[": () => selectNext(startsTick, -1),
  "]": () => selectNext(startsTick),
  s: () => selectFrame(slowest),
  n: () => selectNext(isOver),
  g: () => {
    frameField.focus();
    frameField.select();
  },
  "+": () => bars.zoom(2),
  "=": () => bars.zoom(2),
  "-": () => bars.zoom(1 / 2),
  t: switchTheme,
  ...Object.fromEntries(charts.map((_, position) => [position + 1, () => showChart(position)])),
};
const action = (key, label, { shown = key, name = label } = {}) =>
  el("button", { onclick: actions[key], "aria-label": name, "aria-keyshortcuts": key }, label, label && " ", el("kbd", shown));
const chartButtons = charts.map((chart, position) => action(String(position + 1), chart.name));

addEventListener("keydown", keyHandler(actions));
frameField.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  frameField.value = data.first_frame + current;
  bars.focus();
});

document.body.append(el("main",
  el("header", el("h1", data.rom.split("/").pop()),
    el("span.faint", `${data.emulator} ${data.emulator_version}, ${data.region.toUpperCase()}, ${grouped(data.frame_cycles)} cycles a frame`),
    action("t", "Theme")),
  facts(),
  !slowestTick && el("p.faint.no-ticks", `No ticks ${ticks.length > 0 ? "came after the boot" : "were seen"}; `, el("code", "--tick"),
    " names a function that starts one."),
  el("section", el("div.heading", el("h2", "Frames"), legend, charts.length > 1 && el("div.tools.charts", chartButtons)),
    bars.nodes,
    el("div.tools.moves",
      el("form.go", { onsubmit: goToFrame }, el("label", "Go to frame ", el("kbd", "g"), " ", frameField), " ", el("button", "Go")),
      action("ArrowLeft", "", { shown: "←", name: "Frame before" }), action("ArrowRight", "", { shown: "→", name: "Next frame" }),
      ticks.length > 0 && [action("[", "Tick before"), action("]", "Next tick")],
      action("s", "Slowest"), over > 0 && action("n", "Next over budget"),
      action("+", "Zoom in"), action("-", "Zoom out"))),
  framePanel,
  el("div.columns", figuresTable({ title: "Functions", kind: "functions", rows: data.functions }, showFrame), callTree(data, "Call tree"),
    figuresTable({ title: "Sections", kind: "sections", rows: data.sections, cost: "total" }, showFrame)),
  linesOfAllFrames(),
  dmaOfAllFrames(showFrame),
  z80Holds(showFrame),
  data.z80 && el("div.columns.z80",
    figuresTable({ title: "The Z80's functions, in its cycles", kind: "z80-functions", rows: data.z80.functions, cpu: data.z80 }, showFrame),
    callTree(data.z80, "The Z80's call tree"))));
showChart(0);
selectFrame(slowest);
