// The figures of each frame and tick, and the ones that the chart can show.

function wordsOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Uint32Array(bytes.buffer);
}

// A table of words as objects with these keys.
function rowsOf(base64, keys) {
  const words = wordsOf(base64);
  return Array.from({ length: words.length / keys.length }, (_, row) =>
    Object.fromEntries(keys.map((key, column) => [key, words[row * keys.length + column]])));
}

const percent = (part, total = data.frame_cycles) => `${((100 * part) / (total || 1)).toFixed(1)}%`;
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

// The least of 1, 2, 5, 10, 20, ... that is not below `least`.
function roundStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return [1, 2, 5, 10].map((digit) => digit * power).find((step) => step >= least);
}

// Each has a number for each frame. Those that were not measured are missing.
const figures = Object.fromEntries(Object.entries(data.figures).map(([name, words]) => [name, wordsOf(words)]));
const frameCount = figures.busy.length;
const meanOf = (figure) => sum(figure) / frameCount;
const frameNumber = (index) => grouped(data.first_frame + index);
const detailAt = (index) => data.details[data.first_frame + index];
const differsOnConsole = figures.console_busy.some((cycles, index) => cycles !== figures.busy[index]);
const isOver = (index) => figures.console_lag[index] === 1 || figures.console_busy[index] > data.budget;

// The frame from `first` up to `end` with the highest figure.
function highest(figure, first = 0, end = frameCount) {
  let best = first;
  for (let index = first; index < end; index++) if (figure(index) > figure(best)) best = index;
  return best;
}

const withDetailFirst = (figure) => (index) => figure(index) + (detailAt(index) ? 2 ** 33 : 0);

const ticks = rowsOf(data.ticks, ["frame", "frames", "start", "busy", "consoleBusy"]);
const slowestTick = ticks[data.slowest_tick];
// For each frame: the ticks that start in it, and the slowest of those or else the one that goes on through it.
const ticksStartingAt = Array.from({ length: frameCount }, () => []);
const tickAt = [];
ticks.forEach((tick, position) => {
  Object.assign(tick, { number: position + 1, index: tick.frame - data.first_frame });
  ticksStartingAt[tick.index]?.push(tick);
});
for (let index = 0, last; index < frameCount; index++) {
  const starting = ticksStartingAt[index];
  tickAt.push(starting.length ? starting.reduce((a, b) => (b.consoleBusy > a.consoleBusy ? b : a)) : last);
  last = starting.at(-1) ?? last;
}

// `inner` is the emulator's part of a bar, where a console takes longer. `limit` is drawn dashed, and `line` solid.
// A bar joins the one before it where `continues` says so. Values are cycles, of which a frame has `frame`, or else bytes.
const charts = [
  {
    name: "Load", value: (index) => figures.console_busy[index], inner: (index) => figures.busy[index],
    limit: data.budget, line: figures.engine, frame: data.frame_cycles,
    rating: (index) => (figures.console_lag[index] ? "bad" : isOver(index) ? "warn" : "good"),
    legend: ["busy cycles against the dashed budget", "red lags", differsOnConsole && "the pale top is what a console adds",
      figures.engine && "the line is the command engine"],
  },
  ticks.length > 0 && {
    name: "Ticks", value: (index) => tickAt[index]?.consoleBusy ?? 0, inner: (index) => tickAt[index]?.busy ?? 0,
    limit: data.frame_cycles, frame: data.frame_cycles, continues: (index) => ticksStartingAt[index]?.length === 0,
    rating: (index) => (tickAt[index]?.consoleBusy > data.frame_cycles ? "warn" : "good"),
    legend: ["each tick's load, as wide as its frames", "the dashes are one frame"],
  },
  figures.dma_bytes && {
    name: "DMA", value: (index) => figures.dma_bytes[index],
    legend: ["bytes that DMA moved"],
  },
  figures.z80_held && {
    name: "Z80 held", value: (index) => figures.z80_held[index], frame: data.frame_cycles,
    legend: ["the time for which the 68000 held the Z80's bus"],
  },
  figures.z80_busy && {
    name: "Z80 load", value: (index) => figures.z80_busy[index], limit: data.z80.frame_cycles,
    frame: data.z80.frame_cycles, legend: ["the Z80's busy cycles", "the dashes are one frame"],
  },
].filter(Boolean);
