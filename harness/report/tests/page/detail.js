
const MOST_COMPARISONS = 20;
const MOST_ROWS = 200;
const TIGHT = 0.9; // of a budget

const wentWrong = (test) => test.status !== "passed" && test.status !== "skipped";
const shellWord = (text) => (/^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
const outPath = (inside) => `${data.out_dir.replace(/\/$/, "")}/${inside}`;

function fileUrl(name, type = "image/png") {
  return Object.hasOwn(data.files, name) ? `data:${type};base64,${data.contents[data.files[name]]}` : null;
}

function fileText(name) {
  const base64 = data.contents[data.files[name]] ?? "";
  return new TextDecoder().decode(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
}

// Control bytes would be invisible, so they show as their symbols.
const visible = (text) =>
  String(text ?? "").replace(/[\0-\b\v-\x1f]/g, (byte) => String.fromCharCode(0x2400 + byte.charCodeAt(0)));

const section = (title, ...children) => el("section", el("h3", title), children);

function gallery(selector, entries) {
  const figures = entries.filter(([, url]) => url).map(([caption, url]) => {
    const enlarge = ({ currentTarget }) => currentTarget.parentNode.classList.toggle("large");
    return el("figure", el("figcaption", visible(caption)),
      el("button", { onclick: enlarge, title: "Enlarge" }, el("img", { src: url, alt: caption })));
  });
  return figures.length > 0 && el(selector, figures);
}

function checkHeading(check) {
  let what = "Golden";
  if (check.changes) what = "Cycle golden";
  else if (check.roll) what = "Sound";
  else if (check.frames) what = "Sequence";
  return el("h3", `${what} “${visible(check.name)}” `, el("span.faint", `in frame ${grouped(check.frame)}`));
}

function diagnosis(check) {
  const tag = check.status === "missing" ? "new" : check.diagnosis?.kind;
  const text = check.status === "missing" ? "there is no golden yet" : check.summary;
  const doubt = check.doubt && el("p.doubt", el("span.tag.tight", "look twice"), visible(check.doubt));
  return el("div.finding", el("div", text !== check.doubt && el("p.diagnosis", tag && el("span.tag", tag), visible(text)), doubt),
    check.pending && tickLabel(check, "Accept"));
}

function pictureCheck(check) {
  const files = { expected: check.expected_frame ?? check.expected, actual: check.actual_frame ?? check.actual,
    difference: check.diff };
  const held = Object.entries(files).filter(([, name]) => fileUrl(name));
  const slot = el("div", checkHeading(check));
  const tell = () => slot.append(el("p.faint", `Its pictures do not fit in this page. See ${outPath(check.actual)}`));
  const show = (pictures) => {
    if (!slot.isConnected) return;
    const comparison = new Comparison(checkHeading(check), pictures);
    slot.replaceWith(comparison.node);
    comparison.setMode(preferredMode);
  };
  if (held.length) Promise.all(held.map(([label, name]) => loadPicture(label, fileUrl(name)))).then(show, tell);
  else tell();
  const views = Object.entries(check.views ?? {}).map(([name, file]) => [name, fileUrl(file)]);
  return el("section", diagnosis(check), slot,
    gallery("div.gallery", [["the frames before", fileUrl(check.animation, "image/gif")], ...views]));
}

function table(selector, headings, rows) {
  const more = rows.length > MOST_ROWS && el("p.faint", `${grouped(rows.length - MOST_ROWS)} more are in results.json.`);
  const heading = (text) => el(text.startsWith(">") ? "th.number" : "th", text.replace(">", ""));
  return [el(selector, el("tr", headings.map(heading)), rows.slice(0, MOST_ROWS)), more];
}

function cycleCheck(check) {
  const figure = (value) => el("td.number", typeof value === "number" ? grouped(value) : "none");
  const rows = (check.changes ?? []).map(({ name, before, after }) => {
    const share = before && typeof after === "number" ? ((after - before) * 100) / before : null;
    return el("tr", el("td", visible(name)), figure(before), figure(after),
      el(`td.number.${share > 0 ? "bad" : "good"}`, share !== null && `${share > 0 ? "+" : ""}${share.toFixed(1)}%`));
  });
  return el("section", checkHeading(check), diagnosis(check),
    rows.length > 0 ? table("table.changes", ["Figure", ">Before", ">After", ">Change"], rows)
      : check.actual && el("pre.scrolls", visible(fileText(check.actual))));
}

// What a check holds decides how it is shown, so that the page needs no list of the kinds of golden.
function changedCheck(check) {
  if (check.changes) return cycleCheck(check);
  if (check.roll) return soundCheck(check);
  if (check.actual.endsWith(".png")) return pictureCheck(check);
  return el("section", checkHeading(check), diagnosis(check), el("p.faint", visible(`See ${outPath(check.actual)}`)));
}

function budgetTone(held, isFloor, used, limit) {
  if (!held) return "bad";
  return !isFloor && limit > 0 && used > limit * TIGHT ? "tight" : "good";
}

function headroomWord(held, isFloor) {
  if (held) return "spare";
  return isFloor ? "short" : "over";
}

// A rate's budget is a floor, which shows in its passing above its limit, or failing below it.
function budgetRow({ name, used, limit, unit, status }) {
  const held = status === "passed";
  const isFloor = held ? used > limit : used < limit;
  const spare = isFloor ? used - limit : limit - used;
  const tone = budgetTone(held, isFloor, used, limit);
  const along = (value) => `${(value * 100) / (Math.max(used, limit) || 1)}%`;
  const share = limit > 0 ? ` (${Math.round((Math.abs(spare) * 100) / limit)}%)` : "";
  return el("tr", el("td", visible(name)),
    el("td", el(`div.meter.${tone}`, { role: "meter", "aria-valuenow": used, "aria-valuemax": Math.max(used, limit) },
      el("i", { style: `width: ${along(used)}` }), el("u", { style: `left: ${along(limit)}` }))),
    el("td.number", `${grouped(used)} of ${grouped(limit)} ${unit ?? ""}`),
    el(`td.number.${tone}`, `${grouped(Math.abs(spare))} ${headroomWord(held, isFloor)}${share}`));
}

function command(label, text) {
  const code = el("code", visible(text));
  const copy = () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(text).catch(() => {}); // where that is refused, it is selected all the same
  };
  return el("div.command", el("span.faint", label), code, el("button", { onclick: copy }, "Copy"));
}

// Results of goldframe's first version hold no command, and of the ROM's options only the region.
function watchCommand(test) {
  const play = test.play || `goldframe play ${shellWord(test.rom)} --region ${shellWord(test.region)}`;
  return `${play} --replay ${shellWord(outPath(test.replay))}`;
}

function hazardRow({ status, frame, text, reason }) {
  return el("div.hazard", el(status === "found" ? "span.tag.bad" : "span.tag.faint", status),
    el("p", visible(text), " ", el("span.faint", `in frame ${grouped(frame)}`), reason && el("span.faint", ` · ${visible(reason)}`)));
}

// The goldens that the page has no room to show can be ticked all the same.
function moreChanges(checks) {
  return el("section", el("p.faint", `${grouped(checks.length)} more are in ${outPath("failures")}.`),
    el("div.gallery", checks.filter((check) => check.pending).map((check) => tickLabel(check, check.name))));
}

function nextSteps(test) {
  const replay = fileUrl(test.replay, "text/plain");
  const pending = pendingOf(test);
  const steps = [
    wentWrong(test) && test.rerun && command("Run it again", test.rerun),
    test.debug && command("Debug it", test.debug),
    pending.length > 0 && command("Accept", acceptCommand(pending)),
    test.replay && command("Watch it", watchCommand(test)),
    replay && el("p", el("a", { href: replay, download: "input.replay" }, "input.replay"),
      " holds the input from power-on.",
      !test.replay_is_whole && " The test also wrote memory or reset the console, which a replay leaves out."),
  ].filter(Boolean);
  return steps.length > 0 && section("Next", steps);
}

function testDetail(test) {
  const checks = test.checks ?? [];
  const changed = checks.filter((check) => check.actual || check.changes?.length);
  const budgets = checks.filter((check) => check.kind === "budget" && typeof check.used === "number");
  const others = checks.filter((check) => !(check.actual || check.changes?.length || budgets.includes(check)));
  const facts = [`${test.file}:${test.line}`, test.rom?.split("/").pop(), test.console,
    test.emulator && `${test.emulator} ${test.emulator_version ?? ""}`, test.region?.toUpperCase(),
    test.frames !== undefined && `${grouped(test.frames)} frames`, `${(test.seconds ?? 0).toFixed(2)} s`];
  const otherRows = others.map((check) => el("tr", el("td", visible(check.name)), el("td", check.kind),
    el("td.number", grouped(check.frame ?? 0)),
    el(["passed", "updated"].includes(check.status) ? "td.good" : "td.bad", check.status)));
  return [
    el("div", el("h2", visible(test.name)), el("p.faint", visible(facts.filter(Boolean).join(" · ")))),
    (test.messages ?? []).slice(0, MOST_ROWS).map((text) =>
      el(wentWrong(test) ? "pre.message.wrong" : "pre.message", visible(text))),
    changed.slice(0, MOST_COMPARISONS).map(changedCheck),
    changed.length > MOST_COMPARISONS && moreChanges(changed.slice(MOST_COMPARISONS)),
    test.hazards?.length > 0 && section("Hazards", test.hazards.slice(0, MOST_ROWS).map(hazardRow)),
    budgets.length > 0 && section("Budgets", table("table.budgets", ["Budget", "", ">Used", ">Headroom"], budgets.map(budgetRow))),
    nextSteps(test),
    others.length > 0 && section(changed.length + budgets.length ? "Other checks" : "Checks",
      gallery("div.gallery.full", others.map((check) => [check.name, fileUrl(`${test.position}/${check.file}`)])),
      table("table", ["Name", "Kind", ">Frame", "Result"], otherRows)),
    test.log?.length > 0 && section("The ROM's log", el("pre.scrolls.log", visible(test.log.join("\n")))),
    test.output && section("Printed by the test", el("pre.scrolls", visible(test.output))),
  ].flat().filter(Boolean);
}
