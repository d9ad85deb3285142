// Helps to write the corrections file. The page itself changes only when butfor writes it again.
const drafts = [];
let isSaved = true;
const tray = h("aside.tray", { hidden: true, "aria-label": "Your corrections" });
app.after(tray);
addEventListener("beforeunload", (event) => isSaved || event.preventDefault());

/** JSON is YAML, but for the characters that YAML refuses or reads as a line's end. */
function asYaml(correction) {
  const escape = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const lines = Object.entries(correction).map(([key, value]) =>
    `${key}: ${JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g, escape)}`);
  return `- ${lines.join("\n  ")}\n`;
}

function describeCorrection({ root_cause: root, event, role, link, unlink, category, group }) {
  const told = (words, none, some) => words && (words.toLowerCase() === "none" ? none : `${some} “${words}”`);
  return [
    told(root, "No cause is established", "The root cause is"),
    role && `The role of “${event}” is ${ROLES[role].toLowerCase()}`,
    link && `“${link[0]}” led to “${link[1]}”`,
    unlink && `“${unlink[0]}” did not lead to “${unlink[1]}”`,
    category && `The category is ${category}`,
    told(group, "It is in no group", "Its group is"),
  ].filter(Boolean);
}

function addDrafts(corrections) {
  drafts.push(...corrections);
  isSaved = false;
  const lines = h("textarea", { readOnly: true, rows: 5, "aria-label": "Lines for the corrections file" }, drafts.map(asYaml).join(""));
  const save = () => { isSaved = true; return lines.value; };
  const { file, exists } = run.corrections;
  const copy = h("button.plain", {
    async onclick() {
      lines.select();
      await navigator.clipboard.writeText(save());
      copy.textContent = "Copied";
    },
  }, "Copy");
  const close = () => { drafts.length = 0; isSaved = tray.hidden = true; };
  fill(tray,
    h("p", null, h("b", null, `${plural(drafts.length, "correction")} to save. `),
      exists ? "Add these lines to the end of " : "Save them in the run folder as ", h("code", null, file),
      ", then run ", h("code", null, "butfor report"), " on the run folder."),
    lines,
    h("div.buttons", null, copy, !exists && downloadButton("Download", file, save), h("button.plain", { onclick: close }, "Discard")));
  tray.hidden = false;
}

function drawCorrectionForm(report, record) {
  const isUnique = (event) => record.events.every((other) => other === event || other.label.toLowerCase() !== event.label.toLowerCase());
  const statements = record.events.map((event) => [isUnique(event) ? event.label : event.id, event.label]);
  const statement = (label) => choice(label, statements);
  const suggest = (label, values) => {
    const input = h("input", { required: true, pattern: ".*\\S.*", placeholder: label, "aria-label": label, list: "suggestions" });
    return [input, h("datalist", { id: "suggestions" }, values.map((value) => h("option", { value })))];
  };
  const entry = (changes) => [{ report: report.id, ...changes }];
  const wordsOfEvent = (name) => statements[record.events.findIndex(({ id }) => id === name)][0];
  const links = [...record.arrows, ...record.otherLinks].map((link) => [link.cause, link.effect].map(wordsOfEvent));

  // For each kind: its label, whether it can apply, its inputs, and its entries given their values.
  const kinds = [
    ["The root cause is", true,
      () => suggest("Choose a statement, paste from the report, or write your own", statements.map(([words]) => words)),
      (words) => entry({ root_cause: words })],
    ["No cause is established", record.rootCauses.length, () => [], () => entry({ root_cause: "none" })],
    ["A statement has another role", statements.length,
      () => [statement("Statement"), choice("Role", Object.entries(ROLES))],
      (event, role) => entry({ event, role })],
    ["A link is missing", statements.length > 1,
      () => [statement("Cause"), "led to", statement("Effect")],
      (cause, effect) => entry({ link: [cause, effect] })],
    ["A link is wrong", links.length,
      () => choice("Link", links.map((ends, place) => [place, ends.join(" → ")])),
      (place) => entry({ unlink: links[place] })],
    ["The category is", true,
      () => choice("Category", run.categories.map((name) => [name, name]), report.category),
      (category) => entry({ category })],
    ["It belongs in the group", true,
      () => suggest("Choose a group, or name a new one", run.groups.map(({ name }) => name)),
      (name) => asGroup(name, [report.place, ...(run.groups.find((group) => group.name === name && !group.isCorrected)?.members ?? [])])],
    ["It doesn’t belong in its group", report.group, () => [], () => entry({ group: "none" })],
    ["Its group should be named", report.group,
      () => suggest("The new name", []),
      (name) => asGroup(name, report.group.members)],
  ].filter(([, applies]) => applies);

  const inputs = h("span.inputs", null, kinds[0][2]());
  const kind = choice("What to correct", kinds.map(([label], place) => [place, label]), 0, (place) => fill(inputs, kinds[place][2]()));
  const onsubmit = (event) => {
    event.preventDefault();
    const values = [...inputs.querySelectorAll("input, select")].map((input) => input.value.trim());
    addDrafts(kinds[kind.value][3](...values));
  };
  return h("form.correct", { onsubmit }, kind, inputs, h("button.plain", null, "Add correction"));
}

/** A group keeps its name only if the file lists every member. */
function asGroup(group, places) {
  return [...new Set(places)].map((place) => ({ report: run.reports[place].id, group }));
}
