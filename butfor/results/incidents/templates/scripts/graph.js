// Draws a report's graph. Boxes and arrows' labels are buttons, which dagre places apart.
const BOX_WIDTHS = [260, 220, 190, 165, 145];
const GAP = 14;
const PILL = { width: 46, height: 22 };
const PRINTED_WIDTH = 680;

/** `holder` must be on the page, since the boxes are measured. Gives whether the graph fits. */
function drawGraph(holder, record, events, { chooseEvent, chooseLink, mayTurn }) {
  const names = new Set([...record.rootCauses.map(({ id }) => id), ...record.arrows.flatMap((link) => [link.cause, link.effect])]);
  const boxes = new Map([...names].map((name) => [name, drawBox(events.get(name), record, chooseEvent)]));
  const canvas = h("div.canvas", { role: "group", "aria-label": "How it happened" }, [...boxes.values()]);
  fill(holder, canvas);

  const { graph, turn } = fittingLayout(boxes, record.arrows, holder.clientWidth, mayTurn);
  const { width, height } = turn(graph.graph());
  canvas.style = `width: ${width}px; height: ${height}px; --to-print: ${Math.min(1, PRINTED_WIDTH / width)}`;

  const lines = svg("svg", { width, height, "aria-hidden": true });
  const placed = [...boxes].map(([name, box]) => [box, graph.node(nodeOf(name))]);
  for (const link of record.arrows) {
    const edge = graph.edge(nodeOf(link.cause), nodeOf(link.effect));
    const arrow = drawArrow(graph.node(nodeOf(link.cause)), edge.points.slice(1, -1), graph.node(nodeOf(link.effect)));
    const label = `${events.get(link.cause).label} led to ${events.get(link.effect).label}`;
    const pill = h("button.pill", { "aria-label": label, onclick: () => chooseLink(link, [pill, arrow]) }, strengthOf(link));
    if (turn === mirrored) arrow.setAttribute("transform", "matrix(0 1 1 0 0 0)");
    lines.append(arrow);
    placed.push([pill, edge]);
  }
  for (const [element, place] of placed) {
    const { x, y, width, height } = turn(place);
    Object.assign(element.style, { left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px` });
  }
  // In reading order, which is also the keyboard's.
  placed.sort(([, a], [, b]) => a.y - b.y || a.x - b.x);
  fill(canvas, lines, placed.map(([element]) => element));
  holder.scrollLeft = turn(placed[0][1]).x - holder.clientWidth / 2;
  return width <= holder.clientWidth;
}

/** dagre keeps nodes in a plain object, where an id such as `__proto__` would be lost. */
function nodeOf(name) {
  return `event ${name}`;
}

function strengthOf(link) {
  if (!link.verdict) return "yours";
  return link.probability === null ? "yes" : percent(link.probability);
}

function roleOf(event, record) {
  return record.rootCauses.some(({ id }) => id === event.id) ? "root-cause" : event.suspected ? "suspected" : event.role ?? "step";
}

function drawBox(event, record, choose) {
  const role = roleOf(event, record);
  return h(`button.node.is-${role}`, { "data-node": event.id, onclick: () => choose(event.id) },
    role !== "step" && h("span.role", null, ROLES[role] ?? "Suspected"), h("span.statement", null, event.label));
}

const upright = (shape) => shape;
/** A graph that runs from left to right is laid out downwards, and then mirrored. */
const mirrored = ({ x, y, width, height }) => ({ x: y, y: x, width: height, height: width });

/** With the widest boxes that fit. If none do, it runs downwards with the narrowest. */
function fittingLayout(boxes, links, room, mayTurn) {
  for (const width of BOX_WIDTHS) {
    for (const turn of mayTurn ? [upright, mirrored] : [upright]) {
      const graph = layOut(boxes, links, width, turn);
      if (turn(graph.graph()).width <= room) return { graph, turn };
    }
  }
  return { graph: layOut(boxes, links, BOX_WIDTHS.at(-1), upright), turn: upright };
}

function layOut(boxes, links, width, turn) {
  const graph = new dagre.graphlib.Graph().setGraph({ nodesep: GAP, edgesep: GAP, ranksep: 52, marginx: 3, marginy: 3 });
  for (const box of boxes.values()) box.style.maxWidth = `${width}px`;
  for (const [name, box] of boxes) graph.setNode(nodeOf(name), turn({ width: box.offsetWidth + 1, height: box.offsetHeight }));
  for (const link of links) graph.setEdge(nodeOf(link.cause), nodeOf(link.effect), { ...turn(PILL), labelpos: "c" });
  dagre.layout(graph);
  const nodes = graph.nodes().map((name) => graph.node(name));
  for (const node of nodes) node.reach = Math.max(...nodes.filter(({ y }) => y === node.y).map(({ height }) => height / 2));
  return graph;
}

/** Leaves one box and enters the other upright, by way of the points that dagre keeps clear. */
function drawArrow(from, bends, to) {
  const down = Math.sign(to.y - from.y);
  const port = (box, near, side) => ({
    x: box.x + Math.max(-0.4 * box.width, Math.min(0.4 * box.width, 0.6 * (near.x - box.x))),
    y: box.y + (side * box.height) / 2,
  });
  const [start, tip] = [port(from, bends[0], down), port(to, bends.at(-1), -down)];
  // A short box shares its row with taller ones, which the line must clear before it turns.
  const points = [start, { x: start.x, y: from.y + down * from.reach }, ...bends, { x: tip.x, y: to.y - down * (to.reach + 7) }];
  let path = `M${start.x} ${start.y}`;
  points.slice(1).forEach(({ x, y }, place) => {
    const middle = (points[place].y + y) / 2;
    path += ` C${points[place].x} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  const arrow = svg("g", {});
  arrow.append(
    svg("path", { d: `${path} V${tip.y - 7 * down}` }),
    svg("path", { d: `M${tip.x} ${tip.y} l-4 ${-8 * down} h8 z`, class: "head" }));
  return arrow;
}

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
