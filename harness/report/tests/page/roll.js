
// A sound golden as a piano roll: a lane for each channel, on one axis of frames.
const ROLL = { frameWidth: 2, semitoneHeight: 4, shortestLane: 26, tallestLane: 110, bandHeight: 5, ruler: 18, margin: 5 };

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

class PianoRoll {
  constructor(roll, wavUrl) {
    this.roll = roll;
    this.frameWidth = Math.max(ROLL.frameWidth, Math.floor(900 / (roll.last - roll.first + 1)));
    this.width = this.x(roll.last + 1);
    this.playhead = el("i.playhead", { hidden: "" });
    this.audio = wavUrl && el("audio", { controls: "", src: wavUrl, onplay: () => this.follow(), onseeked: () => this.follow() });
    const lanes = roll.channels.flatMap((channel) => (channel.notes ? [this.noteLane(channel)] : this.sampleLanes(channel)));
    const onclick = (event) => this.goTo(roll.first + (event.clientX - this.lanes.getBoundingClientRect().left) / this.frameWidth);
    this.lanes = el("div.lanes", { onclick }, this.ruler(), lanes.map((lane) => lane.picture), this.playhead);
    this.window = el("div.roll-window", this.lanes);
    const labels = lanes.map(({ label, height }) => el("div", { style: `height: ${height}px` }, visible(label)));
    this.node = el("div.roll", el("div.roll-labels", el("div", { style: `height: ${ROLL.ruler}px` }, "frame"), labels), this.window);
  }

  x(frame) {
    return (frame - this.roll.first) * this.frameWidth;
  }

  box(kind, first, last, y, height, ...children) {
    return svg("rect", { class: kind, x: this.x(first), y, width: Math.max(this.x(last + 1) - this.x(first) - 1, 1.5), height }, ...children);
  }

  ruler() {
    const { first, last, frames_before: before } = this.roll;
    const step = [1, 5, 10, 20, 50].find((frames) => frames * this.frameWidth >= 60);
    const marks = [];
    for (let frame = Math.ceil((before + first) / step) * step; frame <= before + last; frame += step) {
      marks.push(svg("text", { x: this.x(frame - before), y: ROLL.ruler - 5 }, `|${grouped(frame)}`));
    }
    return svg("svg", { width: this.width, height: ROLL.ruler }, ...marks);
  }

  lane(label, name, height, shapes) {
    const marks = this.roll.differences.filter(({ channel }) => channel === name)
      .map(({ first, last, text }) => this.box("differs", first - 1, last + 1, 0, height, svg("title", {}, text)));
    return { label, height, picture: svg("svg", { width: this.width, height }, ...marks, ...shapes) };
  }

  noteLane({ name, notes }) {
    const pitches = notes.map((note) => note.pitch).filter(Boolean);
    const top = Math.max(...pitches, 0), range = Math.max(top - Math.min(...pitches, top), 100);
    const room = Math.min(Math.max((range / 100) * ROLL.semitoneHeight, ROLL.shortestLane), ROLL.tallestLane);
    const shapes = notes.map((note) => {
      const y = ROLL.margin + Math.min((top - note.pitch) / range, 1) * room;
      const text = `${note.name} in frame ${grouped(this.roll.frames_before + note.first)}, for ${note.last - note.first + 1}: ${note.volume} dB, ${note.instrument}`;
      const grow = note.mark === "lost" ? 2 : 0; // so that it shows around a changed note at its pitch
      return this.box(note.mark, note.first, note.last, y - grow, ROLL.semitoneHeight + 2 * grow, svg("title", {}, text));
    });
    return this.lane(name, name, Math.ceil(room) + ROLL.semitoneHeight + 2 * ROLL.margin, shapes);
  }

  sampleLanes({ name, expected, actual }) {
    const { block_frames: frames, silence } = this.roll;
    const sides = expected.length || this.roll.differences.length ? [[`${name}, golden`, expected], [`${name}, now`, actual]] : [[name, actual]];
    const bandCount = ([...expected, ...actual][0]?.length ?? 1) - 1;
    return sides.map(([label, blocks]) => {
      const shapes = blocks.flatMap(([first, ...bands]) => bands.map((decibels, band) => svg("rect", {
        class: "same", x: this.x(first), width: frames * this.frameWidth, height: ROLL.bandHeight,
        y: ROLL.margin + (bandCount - 1 - band) * ROLL.bandHeight, opacity: (1 - decibels / silence) ** 2,
      })));
      return this.lane(label, name, bandCount * ROLL.bandHeight + 2 * ROLL.margin, shapes);
    });
  }

  show(frame) {
    const x = this.x(frame), { scrollLeft, clientWidth } = this.window;
    Object.assign(this.playhead, { hidden: false }).style.left = `${x}px`;
    if (x < scrollLeft || x > scrollLeft + clientWidth * 0.9) this.window.scrollLeft = x - clientWidth / 4;
  }

  goTo(frame) {
    this.show(frame);
    if (this.audio) this.audio.currentTime = Math.max(frame - this.roll.wav_first, 0) / this.roll.hertz;
  }

  follow() {
    this.show(this.roll.wav_first + this.audio.currentTime * this.roll.hertz);
    if (!this.audio.paused) requestAnimationFrame(() => this.follow());
  }
}

const MOST_SOUND_DIFFERENCES = 12;

function soundCheck(check) {
  const heading = [checkHeading(check), diagnosis(check)];
  if (!fileUrl(check.roll)) return el("section", heading, el("p.faint", visible(`See ${outPath(check.actual)}`)));
  const score = JSON.parse(fileText(check.roll));
  const roll = new PianoRoll(score, fileUrl(check.wav, "audio/wav"));
  const { differences } = score;
  const listen = (frame) => {
    roll.goTo(Math.max(frame - score.hertz, score.first));
    roll.audio?.play();
  };
  const rows = differences.slice(0, MOST_SOUND_DIFFERENCES).map(({ first, text }) =>
    el("li", el("button", { onclick: () => listen(first), title: "Play from a second before" }, visible(text))));
  if (differences.length) setTimeout(() => roll.show(differences[0].first));
  const key = differences.length > 0 && el("p.roll-key.faint",
    el("i.same"), "as in the golden", el("i.lost"), "only in the golden", el("i.new"), "only in this run");
  return el("section", heading, score.channels.length ? roll.node : el("p.faint", "It is silent."),
    el("div.bar-of-tools", roll.audio || (check.wav && el("p.faint", visible(`Play ${outPath(check.wav)}`))), key),
    rows.length > 1 && el("ol.sound-differences", rows));
}
