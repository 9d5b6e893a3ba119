
// Coverage takes the place of a test's detail. This runs after list.js, whose `chosen` and `detail` it uses.

const shareOf = (counts) => ({ reached: counts.filter((count) => count > 0).length, total: counts.length });
const percentOf = ({ reached, total }) => `${(Math.floor((reached * 1000) / total) / 10).toFixed(1)}%`;
const functionCounts = (file) => file.functions.map(({ count }) => count);

function shareCell(counts) {
  const share = shareOf(counts);
  if (share.total === 0) return el("td.number.faint", "–");
  return el("td.number", `${grouped(share.reached)} of ${grouped(share.total)}`,
    el("meter", { value: share.reached, max: share.total, title: percentOf(share) }));
}

function sourceRows(file) {
  const texts = data.sources[file.path]?.split(/\r?\n/);
  const counts = new Map(file.lines.map((line, i) => [line, file.counts[i]]));
  const numbers = texts ? texts.map((_, i) => i + 1) : file.lines;
  return numbers.map((line) => {
    const count = counts.get(line);
    const tone = count === undefined ? "" : count > 0 ? ".ran" : ".missed";
    return el(`tr${tone}`, el("td.number.faint", line), el("td.number", count !== undefined && grouped(count)),
      el("td", el("code", texts?.[line - 1])));
  });
}

function fileCoverage(file) {
  const missed = file.functions.filter(({ count }) => count === 0);
  const functionRows = () => file.functions.map(({ name, count }) =>
    el(count > 0 ? "tr.ran" : "tr.missed", el("td.number", grouped(count)), el("td", el("code", visible(name)))));
  const hasLines = file.lines.length > 0;
  return [
    el("p", el("button", { onclick: () => showCoverage() }, "All files")),
    el("h2", visible(file.path)),
    hasLines && missed.length > 0 && el("p.faint", `never reached: ${missed.map(({ name }) => visible(name)).join(", ")}`),
    hasLines && !data.sources[file.path] && el("p.faint", "The file's text is not in this report."),
    el("table.source", hasLines ? sourceRows(file) : functionRows()),
  ];
}

function allCoverage(files) {
  const row = (title, lines, functions) => el("tr", el("td", title), shareCell(lines), shareCell(functions));
  const link = (file) => el("button.link", { onclick: () => showCoverage(file) }, visible(file.path));
  return [
    el("h2", "Coverage"),
    el("table.files", el("tr", el("th", "File"), el("th.number", "Lines"), el("th.number", "Functions")),
      row(el("b", "All"), files.flatMap((file) => file.counts), files.flatMap(functionCounts)),
      files.map((file) => row(link(file), file.counts, functionCounts(file)))),
  ];
}

function showCoverage(file) {
  chosen?.row.setAttribute("aria-selected", false);
  chosen = { row: el("div") }; // no test, so that any can be chosen next
  detail.replaceChildren(el("div.coverage", file ? fileCoverage(file) : allCoverage(data.results.coverage)));
  detail.scrollTo(0, 0);
  detail.querySelector("button")?.focus();
}

if (data.results.coverage?.length > 0) {
  const files = data.results.coverage;
  const lines = files.flatMap((file) => file.counts);
  const share = shareOf(lines.length > 0 ? lines : files.flatMap(functionCounts));
  document.getElementById("totals").after(el("button", { id: "coverage", onclick: () => showCoverage() }, `Coverage ${percentOf(share)}`));
}
