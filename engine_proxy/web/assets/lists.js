// The game as a whole: the graph, the summaries, the mistakes and the moves.
const GRAPH_HEIGHT = 72, SHOWN_FAULTS = 5;
let showsAllFaults = false;

function drawLists() {
  const { game, node } = state, moves = mainLine();
  const summary = game.error ? [game.error] : game.summary;
  fill($("summary"), summary, () => summary.map((text) => h("li", {}, text)));
  drawGraph(moves);
  drawFaults();
  const shape = game.nodes.map((each) => [each.kind, each.grade, each.isExplained && SETUP.mode !== "study"]);
  fill($("moves"), [game.id, shape, game.praised], () => moves.flatMap((each) => [each.move && moveButton(each), branches(each.move && parentOf(each), each)]).concat([branches(moves.at(-1), null)]));
  $("history").hidden = !$("moves").firstChild;
  $("moves").classList.toggle("veiled", state.task instanceof Retrying);
  const current = state.ahead ? parentOf(node) : node, buttons = [...$("moves").querySelectorAll("button")];
  const chosen = buttons.find((each) => each.dataset.key === `move-${current.id}`);
  const hasMoved = chosen?.getAttribute("aria-current") !== "true";
  for (const each of buttons) {
    each.setAttribute("aria-current", each === chosen);
    each.tabIndex = each === (chosen ?? buttons[0]) ? 0 : -1;
  }
  if (hasMoved) $("moves").scrollTop = chosen ? chosen.offsetTop - ($("moves").clientHeight - chosen.offsetHeight) / 2 : 0;
  if (hasMoved && $("moves").contains(document.activeElement)) (chosen ?? buttons[0])?.focus({ preventScroll: true });
}

function moveButton(node) {
  const side = node.mover === state.game.look.first ? "first" : "second", isMapped = node.isExplained && SETUP.mode !== "study";
  const label = [node.name, node.grade, isMapped && "explained"].filter(Boolean).join(", ");
  return button(`move-${node.id}`, labelOf(node), () => go(node), { className: `${side} ${node.grade ?? ""} ${isMapped ? "mapped" : ""}`, "aria-label": label });
}

// The lines that leave a position, other than the one that goes on with `taken`.
function branches(position, taken) {
  return (position?.children ?? []).filter((child) => child !== taken && child.kind !== "candidate").map((child) => {
    const label = child.kind === "undone" ? "Taken back" : "Variation";
    const moves = lineFrom(child).map((node) => [moveButton(node), node !== child && branches(parentOf(node), node)]);
    return h("div", { className: `branch ${child.kind}`, role: "group", "aria-label": label }, child.kind === "undone" && h("small", {}, label), moves.flat());
  });
}

function drawFaults() {
  const { game, node } = state, worst = game.worst.map((id) => game.nodes[id]), praised = game.praised.map((id) => game.nodes[id]);
  const item = (each) => h("li", {},
    button(`fault-${each.id}`, [stoneOf(each.mover), h("b", { className: each.grade ?? "" }, labelOf(each)), h("span", {}, each.cost)], () => go(each), { "aria-current": each === node }),
    isFault(each) && button(`retry-${each.id}`, "Try", () => retry(each), { className: "small", "aria-label": `Try ${each.name} again` }));
  const toggle = () => {
    showsAllFaults = !showsAllFaults;
    render();
  };
  $("faults").hidden = !worst.length && !praised.length;
  fill($("faults"), [game.id, game.worst, game.praised, worst.map((each) => each.cost + each.grade), node.id, showsAllFaults], () => [
    worst.length > 0 && [
      h("h2", {}, game.isMatch ? "Where the game turned" : "Mistakes, worst first", worst.length > SHOWN_FAULTS && button("all", showsAllFaults ? "Fewer" : `All ${worst.length}`, toggle, { className: "small" })),
      h("ol", { id: "worst" }, worst.slice(0, showsAllFaults ? undefined : SHOWN_FAULTS).map(item)),
    ],
    praised.length > 0 && [h("h2", {}, "Well found"), h("ul", {}, praised.map(item))],
  ]);
}

function drawGraph(moves) {
  const { game } = state, { first, leadUnit } = game.look, graph = $("graph");
  const known = (name) => moves.filter((node) => node[name] != null), wins = known("win"), leads = known("lead");
  $("chances").hidden = moves.length < 2 || (!game.isGrading && wins.length + leads.length < 2 && !game.error);
  if ($("chances").hidden) return;
  let at = state.ahead ? parentOf(state.node) : state.node;
  const value = state.task ? "" : standing(at);
  while (at.kind !== "game") at = parentOf(at);
  const graded = moves.filter((node) => node.grade).length;
  const progress = !game.isGrading || !state.isServed ? "" : graded < moves.length - 1 ? `Grading: ${graded} of ${moves.length - 1}` : "Checking the close calls";
  const title = `${sideName(first)}'s ${wins.length || !leads.length ? "chance to win" : "lead"}`;
  fill($("graph-title"), [title, value, progress], () => [title, value && h("b", {}, `: ${value.replace(/^\w+ /, "")}`), progress && h("span", { className: "working" }, progress)]);

  const width = graph.clientWidth, start = moves[0].ply, plies = moves.at(-1).ply - start;
  const x = (node) => (node.ply - start) / plies * width, level = (share) => (1 - share) * (GRAPH_HEIGHT - 8) + 4;
  const most = Math.max(10, ...leads.map((node) => Math.abs(node.lead))), byLead = (node) => level(0.5 + node.lead / most / 2);
  const y = wins.length ? (node) => level(node.win ?? 0.5) : byLead, curve = wins.length ? wins : leads;
  const path = (nodes, height) => nodes.map((node) => `${x(node).toFixed(1)},${height(node).toFixed(1)}`).join(" ");
  fill(graph, [game.id, game.version, width, at.id], () => [
    svg("rect", { width, height: GRAPH_HEIGHT, class: "unknown" }),
    curve.length > 0 && [first, other(first)].map((colour, top) => svg("polygon", { class: colour, points: `${x(curve[0])},${top ? 0 : GRAPH_HEIGHT} ${path(curve, y)} ${x(curve.at(-1))},${top ? 0 : GRAPH_HEIGHT}` })),
    svg("path", { d: `M0 ${GRAPH_HEIGHT / 2}H${width}`, class: "middle" }),
    leadUnit && wins.length > 0 && svg("polyline", { points: path(leads, byLead), class: "lead" }, svg("title", {}, `The lead, up to ${most.toFixed(0)} ${leadUnit}`)),
    svg("path", { d: `M${x(at)} 0V${GRAPH_HEIGHT}`, class: "here" }),
    curve.filter((node) => isFault(node) || game.worst.includes(node.id)).map((node) => svg("circle", { cx: x(node), cy: y(node), r: node.grade === "inaccuracy" ? 2.5 : 4, class: `fault ${node.grade}` }, svg("title", {}, labelOf(node)))),
  ]);
  graph.onpointerdown = graph.onpointermove = (event) => {
    if (!event.buttons) return;
    // A mistake's dot is easier to hit than its neighbours.
    const distance = (node) => Math.abs(x(node) - event.clientX + graph.getBoundingClientRect().left) - (event.type === "pointerdown" && isFault(node) ? 3 : 0);
    go(moves.reduce((best, node) => (distance(node) < distance(best) ? node : best)));
  };
}
