// Going from move to move, the address, the keys, and drawing it all.
let addressed = null;

function settle(changes) {
  clearTimeout(playing);
  $("choice").hidden = true;
  if (state.task) link.told = "";
  Object.assign(state, { task: null, preview: null, lit: [], picked: null, refusal: "" }, changes);
}

function go(node, ahead = node.kind === "candidate") {
  const { now, game } = state;
  settle({ node, ahead, follows: Boolean(now && now.game === game.id && now.node === node.id && now.ahead === ahead) });
  render();
}

function follow() {
  const { now } = state, game = now && state.games.get(now.game), node = game?.nodes[now.node];
  if (node !== state.node || now?.ahead !== state.ahead || state.task) settle({ game, node, ahead: Boolean(now?.ahead) });
  state.follows = true;
  render();
}

function step(direction) {
  if (state.preview?.isPinned) return stepInLine(direction);
  const { node, ahead } = subject();
  if (direction < 0) return state.node.move && go(parentOf(node));
  if (ahead && node.kind !== "candidate") return go(node, false);
  const next = nextOf(ahead ? parentOf(node) : node);
  if (next) return go(next);
  if (node.kind === "variation" || (SETUP.mode === "study" && !state.game.isRecorded)) playBest();
}

function playBest() {
  const { node, ahead } = subject(), next = !ahead && childOf(node, "game");
  const move = ahead ? node.move : (next && detailOf(next)?.best) || detailOf(node)?.lines?.[0]?.plies[1]?.[0];
  if (!move || !state.isServed) return;
  settle({});
  render();
  play(move);
}

function leave() {
  if (!$("choice").hidden) return $("choice").lastChild.click();
  if (state.preview || state.picked !== null) return (state.picked = null), closePreview();
  let { node } = state;
  if (state.task) return go(node, state.ahead);
  if (node.kind === "game") return document.activeElement === $("board") && $("next").focus();
  while (node.kind !== "game") node = parentOf(node);
  go(childOf(node, "game") ?? node);
}

function nextFault(direction) {
  const { game, node } = state, faults = game.worst.map((id) => game.nodes[id]).sort((a, b) => direction * (a.ply - b.ply));
  if (faults.length) go(faults.find((each) => direction * (each.ply - node.ply) > 0) ?? faults[0]);
}

function nextSibling() {
  const siblings = parentOf(state.node)?.children.filter((each) => each.kind !== "candidate") ?? [];
  if (siblings.length) go(siblings[(siblings.indexOf(state.node) + 1) % siblings.length]);
}

function toggle(owner, name) {
  owner[name] = !owner[name];
  render();
}

async function openGame(id) {
  const game = await loadGame(id), opensAt = SETUP.mode === "report" ? game.worst[0] ?? game.explained?.[0] : 0;
  state.game = game;
  go(game.nodes[opensAt ?? 0]);
  return game;
}

// An address names a game, a move of it, and any moves after that: #game=1a2b3c4d&move=23&then=e2e4,e7e5
function address() {
  const then = [];
  let { node } = state;
  for (; node.kind !== "game"; node = parentOf(node)) then.unshift(node.move);
  return `#game=${state.game.id}&move=${node.ply}${then.length ? `&then=${then}` : ""}`;
}

async function openAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1)), kept = history.state ?? {};
  // Release 0.1.0 counted the games, and their explained moves.
  const [, number, explained] = location.hash.match(/^#(\d+)-(\d+)$/) ?? [];
  const named = state.entries.find((entry) => entry.id === wanted.get("game")) ?? state.entries[number - 1];
  if (!named && SETUP.mode === "live") return follow();
  if (!state.entries.length) return render(), $("opening").showModal();
  const game = await openGame((named ?? state.entries[0]).id);
  let node = named && (number ? game.nodes[game.explained?.[explained - 1]] : mainLine().find((each) => `${each.ply}` === wanted.get("move")));
  for (const move of node && wanted.get("then")?.split(",") || []) {
    node = node.children.find((child) => child.move === move) ?? (state.isServed ? await playOnServer(node, move) : node);
  }
  if (node && kept.game === game.id) game.flipped = kept.flipped;
  if (node) go(node);
  if (node && kept.task?.name === "retry") retry(node);
  if (node && kept.task?.name === "suppose" && state.isServed) suppose(null, kept.task);
}

// Browsers limit how often an address may change, so it waits for a pause in the stepping.
function writeAddress() {
  const kept = state.game && { game: state.game.id, flipped: state.game.flipped, task: state.task?.kept() };
  const hash = state.follows || !state.game ? "#" : address(), wanted = JSON.stringify([hash, kept]);
  if (wanted === addressed || writeAddress.isResting) return;
  addressed = wanted;
  history.replaceState(kept, "", hash);
  writeAddress.isResting = setTimeout(() => {
    writeAddress.isResting = null;
    writeAddress();
  }, 150);
}

function status() {
  if (SETUP.mode === "report") return "";
  if (!state.isServed) return `The ${SETUP.mode === "live" ? "proxy" : "program"} has stopped. You can still look through the game.`;
  if (SETUP.mode === "study") return "";
  return !state.now ? (state.trouble ? "" : "Waiting for your GUI to send a position.") : state.follows ? "Live" : "Looking back";
}

function drawHeader() {
  const { entries, game } = state, describe = ({ title, players, result }) => [title, players, result].filter(Boolean).join(" \u00b7 ");
  const entry = entries.find((each) => each.id === game?.id);
  setText($("status"), status());
  setText($("trouble"), capital(state.refusal || state.trouble || " ").trim());
  setText($("heading"), entry ? describe(entry) : "");
  $("heading").className = entries.length > 1 ? "unseen" : "";
  $("games").hidden = entries.length < (game ? 2 : 1);
  fill($("games"), entries, () => entries.map((each) => h("option", { value: each.id }, describe(each))));
  if (document.activeElement !== $("games")) $("games").value = game?.id ?? "";
  const isAway = SETUP.mode === "live" && !state.follows;
  if (!isAway && document.activeElement === $("follow")) $("previous").focus();
  $("follow").hidden = !isAway;
  $("open").hidden = SETUP.mode !== "study";
  $("save").hidden = SETUP.mode === "report" || !game;
  $("main").hidden = !game;
}

function render() {
  drawHeader();
  if (state.game) {
    const { node, game } = state;
    drawBoard(state.preview?.scene() ?? state.task?.scene() ?? gameScene());
    drawPointer();
    drawWords();
    drawLists();
    $("flip").hidden = !game.look.bottom;
    setText($("credit"), game.look.credit);
    const pressed = { suppose: state.task instanceof Supposing, map: state.showsMap, flip: game.flipped };
    for (const [id, isPressed] of Object.entries(pressed)) $(id).setAttribute("aria-pressed", isPressed);
    // A button that is disabled for good would drop the focus.
    for (const id of ["first", "previous"]) $(id).setAttribute("aria-disabled", !node.move);
    $("end").setAttribute("aria-disabled", !nextOf(node));
    writeAddress();
  }
  tellPlace();
  fetchDetails();
}

const COMMANDS = {
  first: () => go(state.game.nodes[0]),
  previous: () => step(-1),
  next: () => step(1),
  end: () => go(lineFrom(state.ahead ? parentOf(state.node) : state.node).findLast((each) => state.node.kind !== "game" || each.kind === "game")),
  suppose: () => (state.task instanceof Supposing ? leave() : suppose()),
  map: () => toggle(state, "showsMap"),
  flip: () => state.game.look.bottom && toggle(state.game, "flipped"),
  follow,
  help: () => $("helping").showModal(),
};
for (const [id, command] of Object.entries(COMMANDS)) $(id).onclick = command;

const KEYS = {
  Home: COMMANDS.first, ArrowLeft: COMMANDS.previous, ArrowRight: COMMANDS.next, End: COMMANDS.end, Escape: leave,
  w: COMMANDS.suppose, m: COMMANDS.map, f: COMMANDS.flip, "?": COMMANDS.help, b: playBest, v: nextSibling,
  n: () => nextFault(1), N: () => nextFault(-1), t: () => detailOf(state.node)?.tries && retry(state.node),
};
addEventListener("keydown", (event) => {
  const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.target.closest?.("select, dialog");
  if (!state.game || isTaken || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});

function setTheme(theme) {
  document.documentElement.style.colorScheme = theme ?? "";
  $("theme").setAttribute("aria-pressed", theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
}

$("theme").onclick = () => {
  const theme = $("theme").getAttribute("aria-pressed") === "true" ? "light" : "dark";
  setTheme(remembered("theme", theme) ?? theme);
};
$("games").onchange = () => openGame($("games").value).catch(refuse);
// After a choice with the pointer, the arrow keys are for the moves again.
$("games").onpointerdown = () => $("games").addEventListener("change", () => $("games").blur(), { once: true });
addEventListener("hashchange", () => openAddress().catch(refuse));
addEventListener("resize", render);
setTheme(remembered("theme"));
if (SETUP.mode === "report") openAddress().catch(refuse); else listen();
