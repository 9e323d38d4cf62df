// The panel beside the board, for the move at hand.
function speak(text) {
  setText($("spoken"), text);
}

const chip = (grade) => grade && h("span", { className: `chip ${grade}` }, grade);
const note = (text, kind = "note") => h("p", { className: kind }, text);
const row = (...buttons) => h("div", { className: "actions" }, buttons);
const stoneOf = (colour) => h("span", { className: `side ${sideName(colour).toLowerCase()}`, role: "img", "aria-label": sideName(colour) });

function drawWords() {
  const { node, ahead } = subject(), detail = detailOf(node), view = viewOf(node);
  const facts = [state.game.id, state.node.id, node.id, ahead, node.revision, detail?.revision, state.isServed, state.method, state.showsTerritory];
  const around = [state.node.children.map((child) => child.id + child.kind), Boolean(state.preview?.isPinned), state.game.worst[0], detailOf(state.node)?.revision];
  fill($("words"), [facts, around, state.task?.facts()], () => (state.task ? state.task.words() : node.move ? moveWords(node, ahead, detail, view) : startWords()));
  const legend = state.task || !state.showsMap ? [] : view?.legend ?? [];
  fill($("legend"), legend, () => legend.map(([key, meaning]) => h("li", {}, h("span", { innerHTML: key, "aria-hidden": true }), meaning)));
  markPreview();
  // A screen reader hears the move at once, and its sentences when they are whole.
  const told = state.task ? $("words").querySelectorAll("h2, #reasons, .verdict") : [...$("words").querySelectorAll(node.isExplained || !state.isServed ? "h2, #reasons" : "h2")];
  const text = [...told].map((part) => part.innerText).join(". ");
  if (text !== drawWords.spoken) speak(drawWords.spoken = text);
}

function startWords() {
  const { node, game } = state, worst = game.nodes[game.worst[0]];
  const players = [game.look.first, other(game.look.first)].filter((colour) => game[colour]);
  return [
    h("h2", { id: "title" }, node.ending ? `The game is over: ${node.ending}` : `${sideName(node.toMove)} to move`),
    players.map((colour) => h("p", {}, stoneOf(colour), game[colour])),
    node.error && note(node.error, "warning"),
    nextOf(node) && note("Press \u2192 to step through the game."),
    row(worst && button("worst", "Go to the worst mistake", () => go(worst), { className: "main" }), passButton(node)),
    candidates(node),
    hint(),
  ];
}

function moveWords(node, ahead, detail, view) {
  const source = { board: node.before, lines: detail?.lines ?? [] };
  const kind = ahead ? "Not played yet" : { variation: "Your variation", undone: "Taken back" }[node.kind];
  const isWorking = state.isServed && !node.isExplained && !node.error;
  return [
    h("h2", { id: "title" }, stoneOf(node.mover), labelOf(node), " ", chip(node.grade), kind && h("small", {}, kind)),
    !ahead && node.ending && note(`The game is over: ${node.ending}.`, "verdict"),
    detail?.views.length > 1 && row(detail.views.map(({ method }) => button(`method-${method}`, method, () => {
      state.method = method;
      render();
    }, { className: "small", "aria-pressed": method === view.method }))),
    view && sentenceList(view.sentences, source),
    isWorking && note(SETUP.mode === "live" && state.follows ? "It is explained when the engine leaves time" : "Thinking", "note working"),
    !state.isServed && view?.under === undefined && note("This move has no map."),
    (node.error || detail?.error) && note(`It cannot be explained: ${node.error || detail.error}`, "warning"),
    stakes(view),
    lineRows(source),
    state.preview?.isPinned ? row(
      button("leave", "Back to the game", closePreview, { className: "main" }),
      state.isServed && state.preview.source.board === node.before && button("keep", "Go on from here", keepLine),
    ) : row(
      detail?.tries && button("retry", "Try again", () => retry(node), { className: "main" }),
      ahead && state.isServed && button("play", "Play it", () => play(node.move)),
      !ahead && state.isServed && !nextOf(node) && detail?.lines?.[0]?.plies[1] && button("reply", "Play the best reply", playBest),
      node.kind !== "game" && !ahead && button("back", "Back to the game", leave),
      passButton(ahead ? parentOf(node) : node),
    ),
    candidates(ahead ? parentOf(node) : node),
    view?.notes?.map((text) => note(text, /^(Note|Incomplete):/.test(text) ? "warning" : "credit")),
    view?.credit && !isWorking && note(view.credit, view.isSurrogate ? "warning" : "credit"),
    hint(view),
  ];
}

function stakes(view) {
  if (!view?.stakes?.length && !view?.territory?.length) return null;
  const toggle = () => {
    state.showsTerritory = !state.showsTerritory;
    render();
  };
  const groups = view.stakes.map(({ text, points, fate }, index) => whenPointed(h("span", { className: `chip ${fate}`, tabIndex: 0, "data-key": `stake-${index}` }, text), () => {
    state.lit = points;
    render();
  }));
  const title = "Small squares mark the points that this move wins for their colour";
  return row(groups, view.territory.length > 0 && button("territory", "\u25aa\u25ab Territory that changes hands", toggle, { className: "small", title, "aria-pressed": state.showsTerritory }));
}

// A move that touches no point cannot be played on the board.
function passButton(position) {
  const move = state.isServed && Object.keys(detailOf(position)?.legal ?? {}).find((each) => !pointsOf(each).length);
  return move && button("pass", capital(move), () => play(move));
}

function candidates(position) {
  const asked = position.children.filter((child) => child.kind === "candidate" && child.hasMap && !child.isTrial && child !== subject().node);
  const links = asked.map((child) => button(`candidate-${child.id}`, labelOf(child), () => go(child), { className: "small" }));
  return links.length > 0 && h("div", { className: "actions", id: "candidates" }, h("span", { className: "note" }, "Asked about here:"), links);
}

function hint(view) {
  const testing = state.game.look.slides ? "Click a square to see the game without its piece; one that can move takes two clicks." : "Click a stone to see the game without it.";
  if (state.isServed) return note(`Play any move to ask \u201cwhy not this?\u201d. ${testing}`, "credit");
  return view?.points && note("Click a point to see what was tried there.", "credit");
}
