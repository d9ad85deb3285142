// The overview: totals, what recurs, trends and the index. The filters live in the address.
const ROWS_AT_FIRST = 50;
const GROUPS_AT_FIRST = 6;
const SHOWN = {
  established: ["With a root cause", (report) => report.finding === "established"],
  recurring: ["Cause recurs", (report) => report.group],
  "no-action": ["No action item for the root cause", (report) => report.lacksAction],
  none: ["No cause established", (report) => ["none", "suspected"].includes(report.finding)],
  suspected: ["Cause only suspected", (report) => report.finding === "suspected"],
  unfinished: ["Not fully analysed", (report) => report.finding === "unfinished"],
  corrected: ["Corrected", (report) => report.isCorrected],
};
const TILES = ["established", "recurring", "no-action", "none"];

/** The newest first, then the undated in the order of the input. */
const newestFirst = [...counted].sort((a, b) => (b.date ?? "").localeCompare(a.date ?? ""));

function showOverview(filters) {
  const results = h("div");
  const change = (changes) => { location.hash = addressOf({ ...filters, ...changes }); };
  const redraw = () => fill(results, drawResults(filters, change));
  const search = h("input", {
    type: "search",
    placeholder: "Search the reports",
    "aria-label": "Search the reports",
    value: filters.q ?? "",
    oninput() {
      filters.q = search.value;
      history.replaceState(null, "", addressOf(filters));
      redraw();
    },
  });
  const templates = run.reports.filter((report) => report.isTemplate);
  fill(app,
    h("div.top", null,
      h("div", null,
        h("h1", null, plural(counted.length, "report")),
        h("p.faint", null, dotted(run.name, periodOf(counted)))),
      downloadButton("Download CSV", "reports.csv", () => `\ufeff${run.csv}\r\n`)),
    h("div.filters", { role: "search" }, search, drawFilters(filters, change)),
    results,
    templates.length > 0 && h("p.faint", null, "Not counted, as blank templates: ", dotted(templates.map(linkTo))));
  redraw();
}

function drawFilters(filters, change) {
  const filter = (key, label, options) =>
    options.length > 0 && choice(label, [["", label], ...options], filters[key], (value) => change({ [key]: value }));
  const named = (groups) => groups.map(([name]) => [name, name]);
  const kinds = Object.entries(SHOWN).filter(([, [, holds]]) => counted.some(holds));
  const isFiltered = Object.keys(filters).some((key) => key !== "by" && key !== "q");
  return [
    filter("show", "All reports", kinds.map(([key, [label]]) => [key, label])),
    filter("category", "Any category", named(byCategory(counted))),
    run.fields.map((name, field) =>
      filter(`meta.${name}`, `Any ${name.replaceAll("_", " ")}`, named(countBy(counted, (report) => report.fields[field])))),
    filters.from && filters.to && h("button.plain", { onclick: () => change({ from: "", to: "" }) },
      `${periodOf([{ date: filters.from }, { date: filters.to }])} ✕`),
    isFiltered && h("a", { href: "#" }, "Clear"),
  ];
}

function drawResults(filters, change) {
  const among = newestFirst.filter((report) => passes(report, filters));
  const reports = among.filter(SHOWN[filters.show]?.[1] ?? Boolean);
  if (filters.q) return drawIndex(reports);
  const categories = byCategory(reports);
  return [
    h("div.tiles", null, TILES.map((key) => drawTile(key, among, filters, change))),
    h("div.pair", null,
      section("What keeps recurring", drawGroups(reports)),
      categories.length > 0 && section("Root causes by category", barChart(categories, (category) => change({ category })))),
    drawTrends(reports.filter((report) => report.category), filters, change),
    drawIndex(reports),
  ];
}

function passes(report, filters) {
  const month = report.date?.slice(0, 7);
  const hasValue = (name, field) => !filters[`meta.${name}`] || report.fields[field].includes(filters[`meta.${name}`]);
  const words = (filters.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  return (!filters.category || report.category === filters.category)
    && (!filters.from || (month >= filters.from && month <= filters.to))
    && run.fields.every(hasValue)
    && words.every((word) => wordsOf(report).includes(word));
}

function wordsOf(report) {
  report.words ??= [report.id, report.title, report.cause, report.category, ...report.fields.flat(), recordOf(report).text]
    .join("\n").toLowerCase();
  return report.words;
}

function drawTile(key, reports, filters, change) {
  const [label, holds] = SHOWN[key];
  const isChosen = filters.show === key;
  return h("button", { "aria-pressed": isChosen, onclick: () => change({ show: isChosen ? "" : key }) },
    h("b", null, reports.filter(holds).length.toLocaleString("en")), label);
}

function drawGroups(reports) {
  const groups = countBy(reports, (report) => (report.group ? [report.group] : []));
  if (!groups.length) return h("p.faint", null, "No root cause was found to recur.");
  return paged(groups, GROUPS_AT_FIRST, "cause", h("div.groups"), ([group, members]) => {
    const outside = group.members.length - members.length;
    const details = h("details", null, h("summary", null,
      h("b.times", null, `${members.length}×`),
      h("span", null, h("span.statement", null, group.name), h("span.faint", null, dotted(
        categoryTag(group.category),
        periodOf(members),
        outside > 0 && `${outside} more outside the filter`,
        group.isCorrected && h("span.corrected", null, "Corrected"))))));
    details.draw = () => details.children.length === 1 && details.append(h("ul.quotes", null, members.map(drawMember)));
    details.ontoggle = details.draw;
    return details;
  });
}

function drawMember(report) {
  const quote = recordOf(report).rootCauses[0]?.quote || report.cause;
  return h("li", null, dotted(linkTo(report), report.date && h("span.faint", null, dayOf(report.date))),
    quote && h("blockquote", null, quote));
}

function drawTrends(reports, filters, change) {
  const options = run.fields.map((name) => [`meta.${name}`, `By ${name.replaceAll("_", " ")}`]);
  if (reports.some((report) => report.date)) options.unshift(["time", "Over time"]);
  if (!options.length || !reports.length) return null;
  const [by] = options.find(([key]) => key === filters.by) ?? options[0];
  return h("section", null,
    h("div.top", null, h("h2", null, "Trends"), options.length > 1 && choice("Count root causes", options, by, (by) => change({ by }))),
    by === "time"
      ? timeChart(reports, (from, to) => change({ from, to }))
      : fieldChart(reports, run.fields.indexOf(by.slice("meta.".length)), (value) => change({ [by]: value })),
    h("p.key", null, byCategory(reports).map(([category]) => categoryTag(category))));
}

function drawIndex(reports) {
  const title = reports.length === counted.length ? "All reports" : `${reports.length.toLocaleString("en")} of ${plural(counted.length, "report")}`;
  if (!reports.length) return section(title, h("p.faint", null, "No report matches."));
  return section(title, paged(reports, ROWS_AT_FIRST, "report", h("ol.index"), drawRow));
}

function drawRow(report) {
  const isEstablished = report.finding === "established";
  return h("li", null,
    h("div", null, linkTo(report), h("span.faint", null, dotted(dayOf(report.date), report.title !== report.id && report.id))),
    h("div", null,
      isEstablished ? h("span.statement", null, report.cause) : h("span.faint", null, run.headlines[report.finding], report.cause && `: ${report.cause}`)),
    h("div.tags", null,
      categoryTag(report.category),
      report.group && h("span.faint", null, `Recurs ${report.group.members.length}×`),
      report.lacksAction && h("span.lacking", null, "No action item found"),
      report.isCorrected && h("span.corrected", null, "Corrected")));
}

/** The first few in `list`, and a button for the rest. */
function paged(items, atFirst, noun, list, draw) {
  fill(list, items.slice(0, atFirst).map(draw));
  const more = h("button.plain.more", {
    onclick() {
      for (const item of items.slice(atFirst)) list.append(draw(item));
      more.remove();
    },
  }, `Show all ${plural(items.length, noun)}`);
  return [list, items.length > atFirst && more];
}
