// Lays the page out, and moves between frames.

const framePanel = el("section.frame");
const bars = barChart(selectFrame);
const slowest = highest(busyAt);
let current = 0;

function selectFrame(index) {
  current = clamp(index, 0, frameCount - 1);
  bars.select(current);
  framePanel.replaceChildren(el("div", frameView(current, selectFrame)));
}

function nextOverBudget() {
  for (let step = 1; step <= frameCount; step++)
    if (isOver((current + step) % frameCount)) return selectFrame((current + step) % frameCount);
}

function switchTheme() {
  toggleTheme();
  bars.draw();
}

function facts() {
  let [busy, engine, over] = [0, 0, 0];
  for (let index = 0; index < frameCount; index++) {
    busy += busyAt(index);
    engine += engineAt(index);
    over += isOver(index);
  }
  const fact = (label, value, isBad) => el("div", el(isBad ? "b.bad" : "b", value), el("span.faint", label));
  return el("div.facts",
    fact("frames", grouped(frameCount)),
    fact("mean load", percent(busy / frameCount)),
    fact(`slowest, frame ${grouped(data.first_frame + slowest)}`, percent(busyAt(slowest))),
    hasEngine && fact("mean engine load", percent(engine / frameCount)),
    fact("lag frames", grouped(data.lag_frames), data.lag_frames > 0),
    data.budget !== data.frame_cycles && fact(`over the budget of ${percent(data.budget)}`, grouped(over), over > 0),
    data.late_transfers > 0 && fact("with a transfer past the blank", grouped(data.late_transfers), true),
    data.stack !== null && fact("bytes of stack", grouped(data.stack)));
}

const actions = {
  ArrowLeft: () => selectFrame(current - 1),
  ArrowRight: () => selectFrame(current + 1),
  s: () => selectFrame(slowest),
  n: nextOverBudget,
  "+": () => bars.zoom(2),
  "-": () => bars.zoom(1 / 2),
  t: switchTheme,
};
const action = (key, label, shown = key) => el("button", { onclick: actions[key] }, label, " ", el("kbd", shown));

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input") || !actions[event.key]) return;
  event.preventDefault();
  actions[event.key]();
});

// From power-on the slowest frames only load the game, so the page opens on the slowest after its first calm second.
function endOfStartUp() {
  const CALM_FRAMES = 60;
  for (let index = 0, calm = 0; data.first_frame === 1 && index < frameCount; index++) {
    calm = lagsAt(index) ? 0 : calm + 1;
    if (calm === CALM_FRAMES) return index;
  }
  return 0;
}

function showFrame(index) {
  selectFrame(index);
  framePanel.scrollIntoView({ block: "nearest" });
}

document.body.append(el("main",
  el("header", el("h1", data.rom.split("/").pop()),
    el("span.faint", `${data.emulator} ${data.emulator_version}, ${data.region.toUpperCase()}, ${grouped(data.frame_cycles)} cycles a frame`),
    action("t", "Theme")),
  facts(),
  el("section", el("div.heading", el("h2", "Frames"),
    el("span.faint", `busy cycles against the dashed budget; red lags${hasEngine ? "; the line is the command engine" : ""}`),
    el("div.tools", action("ArrowLeft", "", "←"), action("ArrowRight", "", "→"), action("s", "Slowest"),
      action("n", "Next over budget"), action("+", "Zoom"), action("-", ""))),
    bars.nodes),
  framePanel,
  el("div.columns", figuresTable("Functions", data.functions, "self", showFrame), callTree(),
    figuresTable("Sections", data.sections, "total", showFrame)),
  linesOfAllFrames()));
selectFrame(highest(busyAt, endOfStartUp()));
