// Bars are plain elements, so that they take focus, follow the theme and print.
const MOST_COLUMNS = 30;
const MOST_VALUES_CHARTED = 12;

/** [key, reports] pairs, the largest first. A report may have several keys, or none. */
function countBy(reports, keysOf) {
  const groups = new Map();
  for (const report of reports) {
    for (const key of keysOf(report)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(report);
    }
  }
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

function byCategory(reports) {
  return countBy(reports, (report) => (report.category ? [report.category] : []));
}

function stack(reports) {
  const order = (pair) => run.categories.indexOf(pair[0]);
  return byCategory(reports).sort((a, b) => order(a) - order(b)).map(([category, members]) =>
    h("i", { style: `${colourOf(category)}; flex: ${members.length}`, title: `${category}: ${members.length}` }));
}

function barChart(groups, onchoose) {
  const most = groups[0][1].length;
  return h("div.bar-chart", null, groups.map(([name, members]) =>
    h("button", { type: "button", onclick: () => onchoose(name) },
      h("span", null, name),
      h("span.track", null, h("span.stack", { style: `width: ${(100 * members.length) / most}%` }, stack(members))),
      h("b", null, members.length.toLocaleString("en")))));
}

function fieldChart(reports, field, onchoose) {
  const values = countBy(reports, (report) => report.fields[field]);
  const rest = values.length - MOST_VALUES_CHARTED;
  return [
    values.length > 0 && barChart(values.slice(0, MOST_VALUES_CHARTED), onchoose),
    rest > 0 && h("p.faint", null, `${rest} more values are in the filter above.`),
  ];
}

/** By month, quarter, year or more: the shortest period that leaves the columns readable. */
function timeChart(reports, onchoose) {
  const dated = reports.filter((report) => report.date);
  const months = dated.map((report) => monthNumber(report.date)).sort((a, b) => a - b);
  const most = Math.min(MOST_COLUMNS, app.clientWidth / 26);
  const length = [1, 3, 12, 60, 120].find((each) => (months.at(-1) - months[0]) / each < most) ?? 1200;
  const periods = new Map(countBy(dated, (report) => [Math.floor(monthNumber(report.date) / length)]));
  const tallest = [...periods.values()][0].length;
  const columns = [];
  for (let period = Math.floor(months[0] / length); period <= months.at(-1) / length; period += 1) {
    const [first, members] = [period * length, periods.get(period) ?? []];
    const year = String(Math.floor(first / 12));
    const part = { 1: MONTHS[first % 12], 3: `Q${(first % 12) / 3 + 1}` }[length];
    const name = [part, year].filter(Boolean).join(" ");
    const properties = {
      type: "button",
      disabled: !members.length,
      "aria-label": `${name}: ${plural(members.length, "root cause")}`,
      onclick: () => onchoose(isoMonth(first), isoMonth(first + length - 1)),
    };
    columns.push(h("button", properties,
      h("b", null, members.length > 0 && String(members.length)),
      h("span.stack", { style: `height: ${(130 * members.length) / tallest}px` }, stack(members)),
      h("span.tick", null, part ?? year, h("br"), part && (first % 12 === 0 || !columns.length) ? year : "\u00a0")));
  }
  const undated = reports.length - dated.length;
  return [
    h("div.time-chart", null, columns),
    undated > 0 && h("p.faint", null, `Not shown: ${plural(undated, "report")} with no date.`),
  ];
}

function monthNumber(date) {
  return 12 * Number(date.slice(0, 4)) + Number(date.slice(5, 7)) - 1;
}

function isoMonth(number) {
  return `${Math.floor(number / 12)}-${String((number % 12) + 1).padStart(2, "0")}`;
}
