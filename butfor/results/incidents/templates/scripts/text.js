// Draws a report's text with its statements marked. Offsets count code points, as Python does.

/** `spans` are { start, end, ...}. Gives each stretch between two edges, with the spans over it, and its start. */
function stretches(letters, spans, from = 0, to = letters.length) {
  const waiting = [...spans].sort((a, b) => b.start - a.start);
  const edges = [...new Set([from, to, ...spans.flatMap(({ start, end }) => [start, end])])]
    .filter((edge) => from <= edge && edge <= to).sort((a, b) => a - b);
  let over = [];
  return edges.slice(0, -1).map((start, place) => {
    while (waiting.at(-1)?.start <= start) over.push(waiting.pop());
    over = over.filter(({ end }) => end > start);
    return [letters.slice(start, edges[place + 1]).join(""), [...over], start];
  });
}

/** Gives the element, and the marks of each event. Statements may overlap. */
function drawText(letters, record, marked, chooseEvent) {
  const marks = new Map(marked.map((event) => [event.id, []]));
  const spans = [
    ...record.blocks.map(([kind, start, end]) => ({ kind, start, end })),
    ...marked.flatMap((event) => event.spans.map(([start, end], rank) => ({ event, start, end, rank }))),
  ];
  const drawStretch = (words, over) => {
    const classes = over.filter(({ kind }) => kind).map(({ kind }) => `.as-${kind}`).join("");
    const mentions = over.filter(({ event }) => event);
    if (!mentions.length) return classes ? h(`span${classes}`, null, words) : withSmallGaps(words);
    const { event } = mentions.at(-1);
    const mark = h(`mark.is-${roleOf(event, record)}${classes}`, { onclick: () => chooseEvent(event.id, false) }, words);
    for (const mention of mentions) marks.get(mention.event.id).push({ mark, isQuote: mention.rank === 0 });
    return mark;
  };
  const pieces = stretches(letters, spans).map(([words, over, start]) =>
    [over.some((span) => span.kind === "item" && span.start === start) && h("span.bullet"), drawStretch(words, over)]);
  return [h("div.source", { tabIndex: 0, role: "region", "aria-label": "The report" }, pieces), marks];
}

/** A blank line between every two list items would double the length of a timeline. */
function withSmallGaps(words) {
  return words.split(/(?<=\n)(\n+)/).map((part, place) => (place % 2 ? h("span.gap") : part));
}

/** The one or two sentences that a link rests on. */
function drawSentences(letters, link) {
  const [first, second] = link.sentences;
  const sentences = second && second[0] < first[1] ? [[first[0], Math.max(first[1], second[1])]] : link.sentences;
  const spans = link.spans.map(([start, end]) => ({ start, end }));
  return sentences.map(([from, to]) =>
    h("blockquote", null, stretches(letters, spans, from, to).map(([words, over]) => (over.length ? h("b", null, words) : words))));
}
