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
  const shown = prompt ? [make("pre", "prompt", prompt)] : [];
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

document.addEventListener("click", ({ target }) => {
  if (target === dialog) dialog.close();
  const cell = target.closest("[data-cell]")?.dataset.cell;
  if (!cell || !data.cells[cell]) return;
  const examples = data.cells[cell].slice(0, MOST_SHOWN).map((index) => data.examples[index]);
  document.getElementById("examples").replaceChildren(...examples.map(drawExample));
  dialog.showModal();
  for (const passage of dialog.querySelectorAll(".passage")) {
    passage.scrollTop = (passage.querySelector("mark")?.offsetTop ?? 0) - 40;
  }
});

document.addEventListener("click", ({ target }) => {
  const event = target.closest("[data-event]")?.dataset.event;
  const panel = target.closest(".panel");
  if (!event || !panel) return;
  for (const element of panel.querySelectorAll("[data-event]")) {
    element.classList.toggle("chosen", element.dataset.event === event);
  }
  const mention = panel.querySelector("mark.chosen");
  if (mention && target.tagName !== "MARK") mention.parentElement.scrollTop = mention.offsetTop - 120;
});
