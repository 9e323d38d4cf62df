// What the page knows and where the player is, with the helpers that every other part uses.
const $ = (id) => document.getElementById(id);
const BLANK_PAGE = document.documentElement.cloneNode(true);
const SETUP = JSON.parse($("setup").textContent);
const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const state = {
  entries: SETUP.games,
  games: new Map(),
  game: null,
  node: null,
  ahead: false, // Whether the node's move is shown as an arrow, and not yet played.
  task: null, // A "what if" or a "try again", each with its own `scene`, `words` and `touch`.
  preview: null, // A line or an edit that is shown for the moment.
  lit: [],
  picked: null,
  method: null,
  showsMap: true,
  showsTerritory: true,
  follows: SETUP.mode === "live",
  now: null, // The GUI's position.
  isServed: SETUP.mode !== "report",
  trouble: "",
  refusal: "",
};

function h(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") node.setAttribute(name, value); else node[name] = value;
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function button(key, label, onclick, properties = {}) {
  return h("button", { "data-key": key, onclick, ...properties }, label);
}

// A button that is replaced between press and release would lose the click.
let pressedButton = null;
addEventListener("pointerdown", (event) => { pressedButton = event.target.closest?.("button") ?? null; });
for (const name of ["click", "pointercancel", "pointerup"]) {
  const release = () => {
    if (!pressedButton) return;
    pressedButton = null;
    if (name === "click") setTimeout(render); else render();
  };
  addEventListener(name, name === "pointerup" ? () => setTimeout(release, 50) : release, true);
}

// Builds a part anew only if its facts have changed, and hands the focus to what stands in its place.
function fill(part, facts, build) {
  const signature = JSON.stringify(facts);
  if (part.signature === signature || part.contains(pressedButton)) return;
  const focused = document.activeElement, hadFocus = focused !== part && part.contains(focused);
  part.signature = signature;
  const content = build();
  if (typeof content === "string") part.innerHTML = content; else part.replaceChildren(...content.flat(2).filter(Boolean));
  if (!hadFocus) return;
  const heir = [...part.querySelectorAll("[data-key]")].find((each) => each.dataset.key === focused.dataset.key);
  fill.isRefocusing = true;
  (heir ?? part).focus({ preventScroll: true });
  fill.isRefocusing = false;
}

function setText(part, text) {
  if (part.textContent !== text) part.textContent = text;
}

function remembered(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name);
  } catch { // A browser may keep no storage for a file.
    return null;
  }
}

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const sideName = (colour) => state.game.look.sides[colour];
const other = (colour) => (colour === "white" ? "black" : "white");
const parentOf = (node, game = state.game) => game.nodes[node.parent];
const childOf = (node, kind) => node.children.find((child) => child.kind === kind);
const nextOf = (node) => childOf(node, "game") ?? childOf(node, "undone") ?? childOf(node, "variation");
const labelOf = (node) => node.name + (GLYPHS[node.grade] ?? (state.game.praised.includes(node.id) ? "!" : ""));
const isFault = (node) => node.grade in GLYPHS;

function lineFrom(node) {
  const line = [];
  for (; node; node = nextOf(node)) line.push(node);
  return line;
}

const mainLine = () => lineFrom(state.game.nodes[0]).filter((node) => node.kind === "game");

function takeGame(id, { nodes, ...head }) {
  if (!state.games.has(id)) {
    const flipped = Boolean(head.look.bottom && head.side && head.side !== head.look.bottom);
    state.games.set(id, { id, nodes: [], details: [], version: 0, flipped });
  }
  const game = Object.assign(state.games.get(id), head);
  for (const entry of nodes) {
    const node = game.nodes[entry.id] ??= {};
    for (const name in node) delete node[name];
    Object.assign(node, entry);
  }
  for (const node of game.nodes) node.children = [];
  for (const node of game.nodes) if (node.kind !== "gone") parentOf(node, game)?.children.push(node);
  game.version += 1;
  return game;
}

// The move that is explained. A bare position shows the agent's choice in it.
function subject() {
  const { node, ahead } = state, choice = !node.move && !nextOf(node) && childOf(node, "candidate");
  return choice ? { node: choice, ahead: true } : { node, ahead };
}

// A detail of an earlier revision would contradict the grade beside it, unless that is the same.
function detailOf(node, game = state.game) {
  const kept = game.details[node.id];
  const detail = typeof kept === "string" ? game.details[node.id] = JSON.parse(kept) : kept;
  return detail && (detail.grade == node.grade || !state.isServed) ? detail : null;
}

function viewOf(node) {
  const views = detailOf(node)?.views ?? [];
  return views.find((view) => view.method === state.method) ?? views[0];
}

const pointsOf = (move) => (move?.match(/[a-z]\d+/gi) ?? []).map((name) => state.game.look.points.indexOf(name));
const changed = (board, changes) => [...board].map((man, index) => changes[index] ?? man).join("");
const differences = (one, two) => [...one].flatMap((man, index) => (man === two[index] ? [] : [index]));

// Such as "White 62%, 3.5 points ahead".
function standing({ win, lead }) {
  const { first, leadUnit } = state.game.look, parts = [];
  if (win != null) parts.push(`${Math.round(win * 100)}%`);
  if (lead != null && (leadUnit || win == null)) parts.push(`${lead < 0 ? "\u2212" : "+"}${Math.abs(lead).toFixed(1)} ${leadUnit}`.trim());
  return parts.length ? `${sideName(first)} ${parts.join(", ")}` : "";
}
