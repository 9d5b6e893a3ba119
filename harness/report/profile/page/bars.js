// The chart with a bar for each frame.

function barChart(onSelect) {
  const [LEFT, TOP, BOTTOM, FEWEST_SHOWN, PALE] = [48, 8, 24, 30, 0.45];
  const canvas = el("canvas.bars", {
    role: "slider", tabindex: 0, "aria-valuemin": data.first_frame, "aria-valuemax": data.first_frame + frameCount - 1,
  });
  const slider = el("input.bars-window", { type: "range", min: 0, "aria-label": "First frame shown" });
  let [chart, first, shown, selected] = [charts[0], 0, frameCount, 0];

  // Where frames outnumber pixels, a column stands for the worst of its frames.
  const columnCount = () => Math.min(shown, Math.max(1, canvas.clientWidth - LEFT));
  const columnStart = (column) => first + Math.floor((column * shown) / columnCount());
  const rating = (index) => chart.rating?.(index) ?? "good";
  const weight = (index) => chart.value(index) + (rating(index) === "bad" ? data.frame_cycles : 0);
  const amount = (value) => (chart.frame ? percent(value, chart.frame) : counted(value, "byte"));
  const describe = (index) => `frame ${frameNumber(index)}: ${amount(chart.value(index))}`;
  const shareAt = ({ clientX }) =>
    clamp((clientX - canvas.getBoundingClientRect().left - LEFT) / (canvas.clientWidth - LEFT), 0, 0.99999);

  function frameUnder(event) {
    const column = Math.floor(shareAt(event) * columnCount());
    return highest(withDetailFirst(weight), columnStart(column), columnStart(column + 1));
  }

  // Of the frames that are shown, so that a zoom gets away from a loading screen's peak.
  function topOfScale() {
    const most = (figure) => figure(highest(figure, first, first + shown));
    return Math.max(chart.limit ?? 0, most(chart.value), most((index) => chart.line?.[index] ?? 0), (chart.frame ?? 0) / 1000, 1);
  }

  function draw() {
    const { clientWidth: width, clientHeight: height } = canvas;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const use = (name) => (pen.fillStyle = style.getPropertyValue(`--${name}`));
    const floor = height - BOTTOM;
    const most = topOfScale();
    const yOf = (value) => Math.round(floor - ((floor - TOP) * value) / most);
    const xOf = (index) => LEFT + ((index - first) * (width - LEFT)) / shown;
    const columns = columnCount();
    const step = (width - LEFT) / columns;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";

    function drawColumn(column) {
      const [from, end] = [columnStart(column), columnStart(column + 1)];
      const index = highest(weight, from, end);
      const hasGap = step > 4 && !chart.continues?.(end);
      // Whole pixels leave no seam between bars that join.
      const x = Math.round(LEFT + column * step);
      const thickness = Math.round(LEFT + (column + 1) * step) - x - hasGap;
      const value = chart.value(index);
      const fillUpTo = (top) => top > 0 && pen.fillRect(x, floor, thickness, Math.min(yOf(top) - floor, -1));
      use(rating(index));
      pen.globalAlpha = PALE;
      fillUpTo(value);
      pen.globalAlpha = 1;
      fillUpTo(Math.min(value, chart.inner?.(index) ?? value));
      use("text");
      if (chart.line) pen.fillRect(x, yOf(Math.max(...chart.line.subarray(from, end))) - 1, thickness, 2);
    }

    // The scale is in bytes, or in thousandths of a frame.
    const unit = chart.frame ? chart.frame / 1000 : 1;
    for (let mark = 0; mark <= most / unit + 0.5; mark += roundStep(most / unit / 6)) {
      use("line");
      pen.fillRect(LEFT, yOf(mark * unit), width, 1);
      use("faint");
      pen.fillText(chart.frame ? `${grouped(mark / 10)}%` : grouped(mark), 0, yOf(mark * unit), LEFT - 4);
    }
    use("line");
    if (selected >= first) pen.fillRect(xOf(selected) - 1, 0, Math.max(step, 1) + 1, floor);
    for (let column = 0; column < columns; column++) drawColumn(column);
    // Dashes of two colours show on the bars and off them.
    for (let x = LEFT; chart.limit !== undefined && x < width; x += 5) {
      use((x - LEFT) % 10 ? "panel" : "text");
      pen.fillRect(x, yOf(chart.limit), 5, 1);
    }
    use("accent");
    if (selected >= first) pen.fillRect(xOf(selected) - 2, floor + 2, Math.max(step, 1) + 3, 4);
    use("faint");
    const every = roundStep((shown * 90) / width);
    const firstNumber = data.first_frame + first;
    for (let frame = Math.ceil(firstNumber / every) * every; frame < firstNumber + shown; frame += every) {
      const [label, x] = [grouped(frame), xOf(frame - data.first_frame)];
      pen.fillText(label, Math.min(x, width - pen.measureText(label).width), height - 8);
    }
    Object.assign(slider, { hidden: shown === frameCount, max: frameCount - shown, value: first });
    canvas.setAttribute("aria-label", `${chart.name} of each frame`);
    canvas.setAttribute("aria-valuenow", data.first_frame + selected);
    canvas.setAttribute("aria-valuetext", describe(selected));
  }

  // Keeps the frame at `share` of the width where it is.
  function zoom(factor, share = clamp((selected - first) / shown, 0, 1)) {
    const fixed = first + share * shown;
    shown = clamp(Math.round(shown / factor), Math.min(FEWEST_SHOWN, frameCount), frameCount);
    first = clamp(Math.round(fixed - share * shown), 0, frameCount - shown);
    draw();
  }

  function select(index) {
    selected = index;
    if (index < first || index >= first + shown) first = clamp(index - (shown >> 1), 0, frameCount - shown);
    draw();
  }

  function show(other) {
    chart = other;
    draw();
  }

  // These keys scroll the page unless the chart has the focus.
  const page = () => Math.ceil(shown / 10);
  canvas.addEventListener("keydown", keyHandler({
    Home: () => onSelect(0),
    End: () => onSelect(frameCount - 1),
    PageUp: () => onSelect(selected + page()),
    PageDown: () => onSelect(selected - page()),
    ArrowUp: () => onSelect(selected + 1),
    ArrowDown: () => onSelect(selected - 1),
  }));
  canvas.addEventListener("pointerdown", (event) => onSelect(frameUnder(event)));
  canvas.addEventListener("pointermove", (event) => (canvas.title = describe(frameUnder(event))));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.5 : 1 / 1.5, shareAt(event));
  });
  slider.addEventListener("input", () => {
    first = Number(slider.value);
    draw();
  });
  addEventListener("resize", draw);
  return { nodes: [canvas, slider], draw, zoom, select, show, focus: () => canvas.focus() };
}

// A listener that runs the action of each key in `actions`. It leaves shortcuts and typing alone.
function keyHandler(actions) {
  return (event) => {
    // Many keyboards type a bracket with AltGr or Option.
    const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key));
    const isTyping = event.target.matches("input[type=number]") || (event.target.matches("input") && event.key.length > 1);
    if (isShortcut || isTyping || !actions[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  };
}
