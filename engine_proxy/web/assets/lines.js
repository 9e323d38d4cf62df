// Sentences and lines: pointing at one lights its points, and plays its moves out on the board.
const PLY_MILLISECONDS = 550;
let playing = null;

// `source` has the `board` that its `lines` start from.
function lineScene({ source, line, length }) {
  const plies = source.lines[line].plies.slice(0, length);
  const board = plies.reduce((before, [, , changes]) => changed(before, changes), source.board);
  const latest = new Map(plies.flatMap(([move], ply) => pointsOf(move).map((index) => [index, ply + 1])));
  const numbers = state.game.look.slides ? [] : [...latest].filter(([index]) => board[index] !== ".");
  return { board, last: pointsOf(plies.at(-1)?.[0]), numbers, tone: source.tone ?? "aside" };
}

// Shows a line after `from` plies, and goes on by itself up to `to`.
function showLine(source, line, from, to, isPinned = false) {
  clearTimeout(playing);
  state.preview = { source, line, length: from, isPinned, scene: () => lineScene(state.preview) };
  if (from < to) playing = setTimeout(() => showLine(source, line, from + 1, to, isPinned), PLY_MILLISECONDS);
  render();
}

function stepInLine(direction) {
  const { source, line, length } = state.preview, next = length + direction;
  if (next < 1) return closePreview();
  const at = Math.min(next, source.lines[line].plies.length);
  showLine(source, line, at, at, true);
}

function closePreview() {
  clearTimeout(playing);
  Object.assign(state, { preview: null, lit: [] });
  render();
}

function leavePreview() {
  if (!state.preview?.isPinned) closePreview();
}

// Only a pointer that moves counts: one that rests on the words must not set off each move that is stepped to.
function whenPointed(element, begin) {
  let isPointed = false;
  const enter = (event) => {
    if (isPointed || state.preview?.isPinned) return;
    isPointed = true;
    clearTimeout(playing);
    begin(event);
  };
  const leave = () => {
    if (isPointed) leavePreview();
    isPointed = false;
  };
  element.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    if (event.target.closest("[data-pointable]") === element) enter(event); else isPointed = false;
  });
  element.addEventListener("focus", (event) => !fill.isRefocusing && element.matches(":focus-visible") && enter(event));
  element.addEventListener("pointerleave", leave);
  element.addEventListener("blur", leave);
  element.dataset.pointable = "";
  return element;
}

// What was pointed at may have been built anew meanwhile.
$("words").onpointerleave = (event) => event.pointerType !== "touch" && (state.preview || state.lit.length) && leavePreview();

function moveLink(key, text, source, line, length) {
  const link = button(key, text, () => showLine(source, line, length, length, true), { className: "move", source, "data-ply": `${line}-${length}` });
  return whenPointed(link, () => {
    state.lit = [];
    showLine(source, line, length, length);
  });
}

function sentenceItem(sentence, key, usual) {
  const source = sentence.source ? { ...sentence.source, tone: "supposed" } : usual;
  const lit = sentence.points.map((name) => state.game.look.points.indexOf(name));
  const parts = sentence.parts.map((part, index) => (Array.isArray(part) ? moveLink(`${key}-${index}`, part[0], source, part[1], part[2]) : part));
  const edit = state.game.look.points.indexOf(sentence.edit);
  const test = sentence.source && button(`${key}-test`, "Test it", () => suppose(edit), { className: "small" });
  const item = h("li", { tabIndex: 0, "data-key": key }, parts, test && " ", test);
  const [, line, length] = sentence.parts.findLast((part) => Array.isArray(part) && part[2] > 1) ?? [];
  const begin = () => {
    const ghosts = differences(usual.board, source.board).map((index) => [index, usual.board[index]]);
    Object.assign(state, { lit, preview: sentence.source && { scene: () => ({ board: source.board, ghosts, tone: "supposed" }) } });
    if (length) playing = setTimeout(() => showLine(source, line, 1, length), PLY_MILLISECONDS);
    render();
  };
  item.addEventListener("click", (event) => event.target === item && (state.preview?.isPinned ? closePreview() : begin()));
  return whenPointed(item, begin);
}

const sentenceList = (sentences, source) => h("ul", { id: "reasons" }, sentences.map((each, index) => sentenceItem(each, `sentence-${index}`, source)));

function lineRows(source) {
  return source.lines.map(({ label, plies }, line) => {
    if (!label || (plies.length < 2 && line === 0)) return null;
    const playAll = (isPinned) => showLine(source, line, 1, plies.length, isPinned);
    const start = whenPointed(button(`line-${line}`, `\u25b8 ${label}`, () => playAll(true), { className: "small", "aria-label": `${label}: play the line` }), () => playAll(false));
    const short = (name, ply) => (ply ? name.replace(/^\d+\.\.\./, "") : name);
    const links = plies.map(([, name], ply) => Object.assign(moveLink(`line-${line}-${ply}`, short(name, ply), source, line, ply + 1), { tabIndex: -1 }));
    return h("div", { className: "line" }, start, h("p", {}, links.map((link) => [link, " "])));
  });
}

function markPreview() {
  const { line, length, source } = state.preview ?? {};
  for (const link of $("words").querySelectorAll("[data-ply]")) link.classList.toggle("shown", link.source.board === source?.board && link.dataset.ply === `${line}-${length}`);
}

// Makes the line that is shown a variation of the game, up to its present move.
async function keepLine() {
  const { source, line, length } = state.preview;
  let node = parentOf(subject().node);
  try {
    for (const [move] of source.lines[line].plies.slice(0, length)) node = await playOnServer(node, move);
    go(node);
  } catch (error) {
    refuse(error);
  }
}
