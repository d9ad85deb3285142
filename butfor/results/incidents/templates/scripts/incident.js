// One report: its root cause first, then how it happened beside its text.

function showIncident(report, back) {
  const record = recordOf(report);
  const letters = [...record.text];
  const events = new Map(record.events.map((event) => [event.id, event]));
  const links = [...record.arrows, ...record.otherLinks];
  const linked = new Set([...record.rootCauses.map(({ id }) => id), ...links.flatMap((link) => [link.cause, link.effect])]);
  const marked = record.events.filter((event) => linked.has(event.id) || (event.role && event.role !== "response"));
  const [source, marks] = drawText(letters, record, marked, chooseEvent);
  const holder = h("div.graph-holder");
  const evidence = h("div.evidence", { hidden: true, role: "status" });

  function choose(elements) {
    for (const element of app.querySelectorAll(".is-chosen")) element.classList.remove("is-chosen");
    for (const element of elements) element.classList.add("is-chosen");
  }

  function chooseEvent(name, scrolls = true) {
    const mentions = marks.get(name) ?? [];
    const boxes = [...holder.querySelectorAll(".node")].filter((box) => box.dataset.node === name);
    choose([...boxes, ...mentions.map(({ mark }) => mark)]);
    evidence.hidden = true;
    const quote = mentions.find(({ isQuote }) => isQuote)?.mark;
    if (!scrolls || !quote) return;
    source.scrollTop = quote.offsetTop - source.clientHeight / 3;
    quote.scrollIntoView({ block: "nearest" });
  }

  function chooseLink(link, elements) {
    choose(elements);
    const close = () => { evidence.hidden = true; choose([]); elements[0].focus(); };
    fill(evidence,
      h("div.top", null, h("b", null, describeLink(link)), h("button.plain", { onclick: close }, "Close")),
      h("p", null, events.get(link.cause).label, h("b", null, " → "), events.get(link.effect).label),
      drawSentences(letters, link),
      describeOtherCauses(events.get(link.effect), events).map((line) => h("p.faint", null, line)),
      record.answered.includes(link.verdict) && h("button.plain", { "data-cell": link.verdict }, "What the models said"));
    evidence.hidden = false;
    evidence.scrollTop = 0;
  }

  const told = (name, isQuote) => {
    const { label, spans } = events.get(name);
    if (!record.text || !spans.length) return h("span.statement", null, label);
    return h("button.told", { onclick: () => chooseEvent(name) }, h("span.statement", null, isQuote ? `“${label}”` : label));
  };
  const hasGraph = record.arrows.length > 0;
  fill(app,
    drawHeading(report, record, back),
    drawFinding(report, record, events, told),
    h("div.outline", null, record.parts.map(([heading, names]) =>
      h("div", null, h("h3", null, heading), h("ul", null, names.map((name) => h("li", null, told(name))))))),
    h("div.pair.beside", null,
      h("div", null,
        hasGraph && section("How it happened", holder,
          h("p.faint.hint", null, record.text && "Choose a box to find it in the report. ", "An arrow’s figure is how likely that step is", record.text && "; choose it for the evidence", "."),
          drawOtherLinks(record, events, chooseLink), evidence),
        drawActions(record, told),
        drawRelated(report, record)),
      record.text && h("section.report-text", null, h("h2", null, "The report"), source)));
  if (!hasGraph) return;
  // A graph that is too wide to stand beside the text goes above it.
  const draw = (mayTurn) => drawGraph(holder, record, events, { chooseEvent, chooseLink, mayTurn });
  if (draw(false)) return;
  app.querySelector(".beside").classList.add("is-wide");
  if (!draw(true)) app.querySelector(".hint").prepend("Scroll sideways for the rest. ");
}

function describeLink(link) {
  if (!link.verdict) return "A correction added this link";
  return link.probability === null ? "Judged to be a cause" : `${percent(link.probability)} likely`;
}

function describeOtherCauses({ needs, backups }, events) {
  const told = { all: "All of its causes were needed.", any: "Each of its causes was enough on its own." };
  const others = backups.filter((name) => events.has(name)).map((name) => events.get(name).label);
  return [told[needs], ...others.map((label) => `Had that not happened, “${label}” would have caused it.`)].filter(Boolean);
}

function drawHeading(report, record, back) {
  const place = newestFirst.indexOf(report);
  const neighbour = (other, label) => place >= 0 && other && h("a", { href: addressOf({ report: other.id }) }, label);
  const form = h("div");
  const toggleForm = () => fill(form, !form.firstChild && drawCorrectionForm(report, record));
  const fields = run.fields.flatMap((name, field) => report.fields[field].map((value) =>
    h("a", { href: addressOf({ [`meta.${name}`]: value }) }, `${name.replaceAll("_", " ")}: ${value}`)));
  return [
    run.reports.length > 1 && h("div.top.way", { role: "navigation" },
      h("a", { href: back }, "← All reports"),
      h("span", null, dotted(neighbour(newestFirst[place - 1], "Previous"), neighbour(newestFirst[place + 1], "Next")))),
    h("div.top", null,
      h("div", null,
        h("h1", { tabIndex: -1 }, report.title),
        h("p.faint", null, dotted(dayOf(report.date), report.title !== report.id && report.id, fields,
          record.models.length > 0 && `Read with ${record.models.join(" and ")}`))),
      h("div.buttons", null,
        downloadButton("Download Markdown", "ticket.md", () => `${record.ticket}\n`),
        run.corrections && h("button.plain", { onclick: toggleForm }, "Correct"))),
    form,
  ];
}

function drawFinding(report, record, events, told) {
  const roots = record.rootCauses.map(({ id, quote }, rank) => {
    const { label, probability, spans, role } = events.get(id);
    const isQuote = quote.replace(/\.$/, "") === label;
    return h("div", null,
      h("h3", null, dotted(
        rank ? "Another root cause" : "Root cause",
        probability !== null && `${percent(probability)} likely`,
        !spans.length && "in your own words")),
      h(rank ? "p" : "p.headline", null, told(id, isQuote)),
      quote && !isQuote && h("blockquote", null, quote),
      role && h("p.tags", null,
        !rank && categoryTag(report.category),
        record.withoutAction.includes(id) && h("span.lacking", null, "No action item found")));
  });
  const headline = report.isTemplate ? "This is a blank template" : run.headlines[report.finding];
  const corrections = record.corrections.flatMap(describeCorrection);
  return h(`div.finding.is-${roots.length ? "root-cause" : report.finding}`, null,
    roots.length ? roots : h("p.headline", null, headline),
    record.remarks.map((remark) => h("p.notice", null, remark)),
    report.isCorrected && h("div.corrections", null,
      h("span.corrected", null, "Corrected"), h("ul", null, corrections.map((line) => h("li", null, line)))));
}

function drawOtherLinks(record, events, chooseLink) {
  const others = record.linkCount - record.arrows.length;
  const draw = (link) => {
    const pill = h("button.pill", { onclick: () => chooseLink(link, [pill]) }, strengthOf(link));
    return h("li", null, pill, `${events.get(link.cause).label} → ${events.get(link.effect).label}`);
  };
  return others > 0 && h("details", null,
    h("summary", null, `${plural(others, "more link")}, not drawn`),
    h("ul.links", null, record.otherLinks.map(draw)),
    others > record.otherLinks.length && h("p.faint", null, "These are the likeliest. ", h("code", null, "butfor report --csv"), " writes them all."));
}

function drawActions(record, told) {
  const withRole = (role) => record.events.filter((event) => event.role === role);
  const [actions, responses] = [withRole("action"), withRole("response")];
  const list = (items) => h("ul.spaced", null, items.map((item) => h("li", null, item)));
  const roots = record.rootCauses.map(({ id }) => id);
  const drawAction = ({ id, addresses, addresses_guessed: isGuess }) =>
    [told(id), !isGuess && addresses.some((name) => roots.includes(name)) && h("span.faint", null, "For the root cause")];
  return (actions.length > 0 || record.withoutAction.length > 0) && section("Action items",
    record.withoutAction.length > 0 && [h("h3.lacking", null, "None found for"), list(record.withoutAction.map((name) => told(name)))],
    actions.length > 0 && [record.withoutAction.length > 0 && h("h3", null, "Planned"), list(actions.map(drawAction))],
    responses.length > 0 && h("details", null, h("summary", null, "What was done at the time"), list(responses.map(({ label }) => label))));
}

function drawRelated(report, record) {
  const same = (report.group?.members ?? []).filter((place) => place !== report.place);
  const similar = record.similar.filter((place) => !same.includes(place));
  const list = (places) => paged(places.map((place) => run.reports[place]), 5, "report", h("ul.quotes"), drawMember);
  return [
    same.length > 0 && section(`The same cause, in ${plural(same.length, "other report")}`, list(same)),
    similar.length > 0 && section("Similar earlier reports", list(similar)),
  ];
}
