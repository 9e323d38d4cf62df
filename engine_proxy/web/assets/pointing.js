// The pointer and the keyboard on the board: pointing, picking up, dragging and playing.
const DRAG_PIXELS = 5;
const pointing = { index: null, cursor: null, press: null, wheel: 0 };

const legalMoves = () => Object.keys(scene.legal || {});
const movesFrom = (index) => legalMoves().filter((move) => pointsOf(move)[0] === index);

function spotAt(event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform($("diagram").getScreenCTM().inverse());
}

function indexAt(event) {
  const { width, cell, points } = state.game.look, { x, y } = spotAt(event);
  const column = Math.floor(x / cell), place = Math.floor(y / cell) * width + column;
  if (column < 0 || column >= width || !points[place]) return null;
  return state.game.flipped ? points.length - 1 - place : place;
}

// The map is of the position before the move, where the piece that has moved still stood at its start.
function mapPoint(index) {
  const { node, ahead } = subject(), [start, end] = pointsOf(node.move);
  return !ahead && index === end && node.before[end] === "." ? start : index;
}

function drawPointer() {
  const index = pointing.index ?? pointing.cursor, isPicked = index !== null && index === state.picked && !state.task;
  const told = index === null ? "" : `${isPicked ? "Click it again to see the game without it. " : ""}${scene.points?.[state.task ? index : mapPoint(index)]?.[0] ?? ""}`;
  const plays = index !== null && movesFrom(index).length > 0;
  const hand = scene.hand ?? (plays && !state.game.look.slides ? menOf((scene.from ?? {}).toMove)[0] : null);
  fill($("hover"), [state.game.id, index, pointing.cursor, hand, scene.board], () => [
    index !== null && tile(index, index === pointing.cursor ? "cursor" : "pointed"),
    index !== null && hand && scene.board[index] === "." && state.game.look.men[hand] && manAt(hand, index, "ghost upright", false),
  ]);
  $("board").style.cursor = index === null ? "" : plays && state.game.look.slides ? "grab" : "pointer";
  setText($("tip"), told);
  $("tip").hidden = !told;
}

const menOf = (colour) => Object.keys(state.game.look.men).filter((man) => state.game.look.men[man].name.startsWith(sideName(colour).toLowerCase()));

function touch(index, supposes = false) {
  if (state.preview) return closePreview();
  if (state.task?.touch) return state.task.touch(index);
  const { picked } = state, ending = picked === null ? [] : movesFrom(picked).filter((move) => pointsOf(move)[1] === index);
  const starting = movesFrom(index);
  state.picked = null;
  if (supposes && !state.task) return suppose(mapPoint(index));
  if (ending.length) return choose(ending);
  if (starting.length && pointsOf(starting[0]).length === 1) return choose(starting);
  if (starting.length && picked !== index) state.picked = index;
  else if (!state.task && (picked === null || picked === index)) return suppose(mapPoint(index));
  render();
}

function choose(moves, { from, legal } = scene) {
  if (moves.length === 1) return play(moves[0], from);
  const close = () => {
    if ($("choice").contains(document.activeElement) && pointing.byKeys) $("board").focus();
    $("choice").hidden = true;
  };
  $("choice").replaceChildren(...moves.map((move) => button(move, legal[move] || move, () => { close(); play(move, from); })), button("", "Cancel", close));
  $("choice").hidden = false;
  render();
  $("choice").firstChild.focus();
}

async function play(move, from = scene.from) {
  if (state.task) return state.task.play(move);
  const known = from.children.find((child) => child.move === move && child.kind !== "candidate");
  try {
    go(known ?? await playOnServer(from, move));
  } catch (error) {
    refuse(error);
  }
}

function drop(from, to) {
  if (state.task?.carry) return state.task.carry(from, to);
  const moves = movesFrom(from).filter((move) => pointsOf(move)[1] === to);
  state.picked = null;
  if (moves.length) return choose(moves);
  const instead = movesInstead(from).filter((move) => pointsOf(move)[1] === to), parent = parentOf(state.node);
  if (instead.length) choose(instead, { from: parent, legal: detailOf(parent).legal }); else render();
}

// Dragging a piece of the side that has just moved asks why that was not played instead.
function movesInstead(index) {
  const { node, ahead } = subject(), legal = state.isServed && !state.task && !ahead && node.move && detailOf(parentOf(node))?.legal;
  return Object.keys(legal || {}).filter((move) => pointsOf(move)[0] === mapPoint(index));
}

const diagram = $("diagram");
// Without the focus, the arrow keys go on stepping through the game.
diagram.onmousedown = (event) => {
  event.preventDefault();
  if (document.activeElement === $("board")) $("board").blur();
};
diagram.oncontextmenu = (event) => event.preventDefault();
diagram.onpointerdown = (event) => {
  pointing.byKeys = false;
  $("choice").hidden = true;
  if ((pointing.index = indexAt(event)) === null || event.button === 1) return;
  const lifts = state.task?.carry || (state.game.look.slides && movesFrom(pointing.index).length + movesInstead(pointing.index).length);
  pointing.press = { index: pointing.index, x: event.clientX, y: event.clientY, man: lifts && !state.preview && placed.men.get(pointing.index) };
  diagram.setPointerCapture(event.pointerId);
};
diagram.onpointermove = (event) => {
  const { press } = pointing;
  pointing.index = indexAt(event);
  if (press?.man && (press.isDrag || Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS)) {
    if (!press.isDrag) {
      press.isDrag = true;
      press.wasPicked = state.picked;
      if (!state.task?.carry) state.picked = press.index;
      render();
      $("men").append(press.man);
      press.man.classList.add("carried");
    }
    press.man.style.transform = `translate(${spotAt(event).x}px, ${spotAt(event).y}px)`;
  }
  drawPointer();
};
diagram.onpointerup = diagram.onpointercancel = (event) => {
  const { press } = pointing, index = event.type === "pointerup" ? indexAt(event) : null;
  pointing.press = null;
  if (!press) return;
  if (press.isDrag) {
    press.man.classList.remove("carried");
    state.picked = index === press.index ? press.wasPicked : null;
  }
  if (index === press.index) touch(index, event.button === 2 || event.shiftKey);
  else if (press.isDrag && index !== null) drop(press.index, index);
  else render();
};
// A finger leaves as it lifts, and the words on its point must stay to be read.
diagram.onpointerleave = (event) => {
  if (event.pointerType !== "touch") pointing.index = null;
  drawPointer();
};
diagram.addEventListener("wheel", (event) => {
  if (state.task || event.ctrlKey || document.documentElement.scrollHeight > innerHeight) return;
  event.preventDefault();
  pointing.wheel += event.deltaMode ? event.deltaY * 40 : event.deltaY;
  if (Math.abs(pointing.wheel) < 40) return;
  step(Math.sign(pointing.wheel));
  pointing.wheel = 0;
}, { passive: false });

function moveCursor(index) {
  const { points, men } = state.game.look;
  Object.assign(pointing, { cursor: index, index: null, byKeys: true });
  drawPointer();
  speak(`${points[index]}, ${men[scene.board[index]]?.name ?? "empty"}${state.picked === index ? ", picked up" : ""}. ${$("tip").textContent}`);
}

$("board").onfocus = () => moveCursor(pointing.lastCursor ?? pointsOf(state.node.move).at(-1) ?? state.game.look.points.length >> 1);
$("board").onblur = () => {
  [pointing.lastCursor, pointing.cursor] = [pointing.cursor, null];
  drawPointer();
};
$("board").onkeydown = (event) => {
  if (event.target !== $("board") || event.altKey || event.ctrlKey || event.metaKey) return;
  const { width, points } = state.game.look, { cursor } = pointing;
  const stride = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key] * (state.game.flipped ? -1 : 1);
  if (stride) {
    const staysInRow = Math.abs(stride) > 1 || Math.floor((cursor + stride) / width) === Math.floor(cursor / width);
    moveCursor(points[cursor + stride] && staysInRow ? cursor + stride : cursor);
  } else if (event.key === "Enter" || event.key === " ") {
    touch(cursor, event.shiftKey);
    if (state.picked !== null) moveCursor(cursor);
  } else return;
  event.preventDefault();
  event.stopPropagation();
};
