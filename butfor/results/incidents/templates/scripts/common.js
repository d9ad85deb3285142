// What every view uses. Text only ever enters the page as text nodes, so markup in it stays text.
const run = JSON.parse(document.getElementById("run").textContent);
const app = document.getElementById("app");
run.reports.forEach((report, place) => { report.place = place; });
for (const group of run.groups) {
  for (const place of group.members) run.reports[place].group = group;
}
const counted = run.reports.filter((report) => !report.isTemplate);

const ROLES = {
  "root-cause": "Root cause",
  trigger: "Trigger",
  contributing: "Contributing",
  step: "Step",
  impact: "Impact",
  response: "Response",
  action: "Action item",
};
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const COLOURS = 9;

/** h("a.quiet", { href }, "text"). Children that are false or null are left out. */
function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.includes("-") || name === "role" || name === "list") element.setAttribute(name, value);
    else element[name] = value;
  }
  fill(element, children);
  return element;
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
}

function recordOf(report) {
  return JSON.parse(document.getElementById(`record-${report.place}`).textContent);
}

function addressOf(parameters) {
  return `#${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value))}`;
}

function linkTo(report) {
  return h("a", { href: addressOf({ report: report.id }) }, report.title);
}

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Nothing that a model reads is certain. */
function percent(probability) {
  return `${Math.min(Math.max(Math.round(100 * probability), 1), 99)}%`;
}

function monthOf(date) {
  return `${MONTHS[date.slice(5, 7) - 1]} ${date.slice(0, 4)}`;
}

function dayOf(date) {
  return date && `${Number(date.slice(8))} ${monthOf(date)}`;
}

function periodOf(reports) {
  const dates = reports.map((report) => report.date).filter(Boolean).sort();
  return dates.length ? [...new Set([dates[0], dates.at(-1)].map(monthOf))].join(" to ") : "";
}

function colourOf(category) {
  const isOther = !category || category.toLowerCase() === "other";
  return isOther ? "--tone: var(--other)" : `--tone: var(--k${run.categories.indexOf(category) % COLOURS})`;
}

function categoryTag(category) {
  return category && h("span.category", { style: colourOf(category) }, category);
}

function dotted(...parts) {
  return parts.flat().filter(Boolean).flatMap((part, place) => (place ? [" · ", part] : [part]));
}

function section(title, ...children) {
  return h("section", null, h("h2", null, title), children);
}

function downloadButton(label, name, text) {
  const onclick = () => {
    const href = URL.createObjectURL(new Blob([text()], { type: "text/plain" }));
    h("a", { href, download: name }).click();
  };
  return h("button.plain", { type: "button", onclick }, label);
}

/** `options` are [value, label] pairs. */
function choice(label, options, value, onchange) {
  const items = options.map(([value, text]) => h("option", { value }, text));
  const select = h("select", { "aria-label": label }, items);
  if (options.some(([known]) => known === value)) select.value = value;
  if (onchange) select.onchange = () => onchange(select.value);
  return select;
}
