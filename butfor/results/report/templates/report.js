// Text only ever enters the page as text nodes, so markup in a passage or a reply stays text.
const data = JSON.parse(document.getElementById("data").textContent);
const dialog = document.querySelector("dialog");
const MOST_SHOWN = 12;

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function drawAnswer(answer) {
  const prompt = answer.prompt.map((text) => data.texts[text]).join("");
  const replies = answer.replies.map((text) => make("pre", "reply", data.texts[text]));
  const system = data.texts[answer.system];
  const shown = [system && make("pre", "system", system), prompt && make("pre", "prompt", prompt)].filter(Boolean);
  return make("details", "", make("summary", "", answer.heading), ...shown, ...replies);
}

function drawExample(example) {
  const pieces = example.passage.map((text, place) =>
    place % 2 ? make("mark", "", data.texts[text]) : data.texts[text]);
  return make("article", "",
    make("h3", "", make("span", "outcome", example.outcome), example.title),
    make("p", "quiet", example.facts),
    ...(pieces.length ? [make("div", "passage", ...pieces)] : []),
    ...example.answers.map(drawAnswer));
}

function showExamples(target) {
  const cell = target.closest("[data-cell]")?.dataset.cell;
  if (!cell || !data.cells[cell]) return;
  const examples = data.cells[cell].slice(0, MOST_SHOWN).map((index) => data.examples[index]);
  document.getElementById("examples").replaceChildren(...examples.map(drawExample));
  dialog.showModal();
  dialog.scrollTop = 0;
  for (const passage of dialog.querySelectorAll(".passage")) {
    passage.scrollTop = (passage.querySelector("mark")?.offsetTop ?? 0) - 40;
  }
}

document.addEventListener("click", ({ target }) => showExamples(target));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("g[data-cell]")) return;
  event.preventDefault();
  showExamples(event.target);
});

// A click on the backdrop and one on the dialog's own padding both have the dialog as target.
dialog.addEventListener("click", ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isInside = left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
  if (target === dialog && !isInside) dialog.close();
});

window.addEventListener("beforeprint", () => {
  for (const part of document.querySelectorAll("details.folded")) part.open = true;
});
