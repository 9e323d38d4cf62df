// Lays the drawings that come with a game on top of each other: the ground, the map, the men, and the map's marks.
// A scene has a `board` with a letter for each point, and may have `under`, `over`, `last`, `legal`, `edited` and more.
let scene = null;
const placed = { game: null, flipped: false, men: new Map() };

function spotOf(index, turned = false) {
  const { width, cell, points } = state.game.look, place = turned ? points.length - 1 - index : index;
  return [(place % width + 0.5) * cell, (Math.floor(place / width) + 0.5) * cell];
}

function tile(index, kind) {
  const { cell, slides } = state.game.look, [x, y] = spotOf(index);
  return svg("rect", { x: x - cell / 2, y: y - cell / 2, width: cell, height: cell, rx: slides ? 0 : cell / 2, class: kind });
}

function disc(index, kind, share) {
  const [cx, cy] = spotOf(index);
  return svg("circle", { cx, cy, r: state.game.look.cell * share, class: kind });
}

function manAt(man, index, kind, turned = state.game.flipped) {
  const node = svg("g", { class: kind, "data-man": man });
  node.innerHTML = state.game.look.men[man]?.drawing ?? "";
  moveTo(node, index, turned);
  return node;
}

function moveTo(node, index, turned = state.game.flipped) {
  const [x, y] = spotOf(index, turned);
  node.style.transform = `translate(${x}px, ${y}px)`;
  node.dataset.point = state.game.look.points[index];
}

function drawBoard(next) {
  scene = next;
  const { game } = state, { cell, width, points, edge, grounds } = game.look;
  if (placed.game !== game || placed.flipped !== game.flipped) {
    const across = width * cell, down = points.length / width * cell;
    Object.assign(placed, { game, flipped: game.flipped, men: new Map() });
    $("men").replaceChildren();
    $("ground").innerHTML = grounds[Number(game.flipped)];
    $("diagram").setAttribute("viewBox", `${-edge} -2 ${across + edge + 2} ${down + edge + 2}`);
    $("frame").setAttribute("width", across + 2);
    $("frame").setAttribute("height", down + 2);
    $("diagram").style.setProperty("--centre", `${across / 2}px ${down / 2}px`);
    $("diagram").classList.toggle("flipped", game.flipped);
  }
  $("board").className = scene.tone ?? "";
  placeMen(scene.board);
  fill($("under"), scene.under ?? "", () => scene.under ?? "");
  fill($("over"), scene.over ?? "", () => scene.over ?? "");
  const { last = [], edited = [], ghosts = [], numbers = [], territory = [], badge } = scene;
  const targets = state.picked === null ? [] : movesFrom(state.picked).map((move) => pointsOf(move)[1]);
  fill($("last"), [game.id, last, state.picked], () => [
    game.look.slides ? last.map((index) => tile(index, "last")) : [],
    state.picked !== null && tile(state.picked, "picked"),
  ]);
  fill($("territory"), [game.id, territory], () => territory.map((each) => territoryMark(...each)));
  fill($("marks"), [game.id, last, edited, state.lit, targets, numbers, scene.board], () => [
    !game.look.slides && !numbers.length ? last.map((index) => disc(index, `latest on-${shadeOf(index)}`, 0.2)) : [],
    numbers.map(([index, number]) => svg("text", { x: spotOf(index)[0], y: spotOf(index)[1], class: `number on-${shadeOf(index)}` }, number)),
    edited.map((index) => tile(index, "edited")),
    state.lit.map((index) => tile(index, "lit")),
    [...new Set(targets)].map((index) => (scene.board[index] === "." ? disc(index, "target", 0.14) : disc(index, "target ring", 0.45))),
  ]);
  fill($("badge"), [game.id, game.flipped, ghosts, badge], () => [
    ghosts.map(([index, man]) => manAt(man, index, "ghost")),
    badge && gradeBadge(...badge),
  ]);
}

const shadeOf = (index) => state.game.look.men[scene.board[index]]?.name.split(" ")[0];

// A man that has only moved keeps its element, and so glides.
function placeMen(board) {
  const left = [], { men } = placed;
  for (const [index, node] of men) {
    if (node.dataset.man === board[index]) moveTo(node, index); else left.push(node) && men.delete(index);
  }
  const glides = state.game.look.slides && left.length <= 4;
  [...board].forEach((man, index) => {
    if (man === "." || men.has(index)) return;
    const own = glides ? left.findIndex((node) => node.dataset.man === man) : -1;
    const node = own < 0 ? $("men").appendChild(manAt(man, index, "man")) : left.splice(own, 1)[0];
    moveTo(node, index);
    men.set(index, node);
  });
  for (const node of left) node.remove();
}

// It makes way for a score on its point.
function territoryMark(index, colour, size, hasScore) {
  const { cell } = state.game.look, side = cell * (0.16 + 0.12 * Math.min(size, 2));
  const [x, y] = spotOf(index).map((centre) => centre + (hasScore ? cell * 0.34 : 0));
  return svg("rect", { x: x - side / 2, y: y - side / 2, width: side, height: side, class: `territory ${colour}` });
}

function gradeBadge(index, grade) {
  const { cell, width } = state.game.look, [x, y] = spotOf(index, state.game.flipped), radius = Math.max(cell * 0.19, width * cell / 56);
  const across = Math.min(x + cell * 0.38, width * cell - radius), down = Math.max(y - cell * 0.38, radius);
  return svg("g", { class: `badge ${grade}`, transform: `translate(${across} ${down})` },
    svg("circle", { r: radius }), svg("text", { "font-size": radius * 1.25 }, GLYPHS[grade]));
}

// The board of the game itself: the position after the move, with that move's map.
function gameScene() {
  const { node, ahead } = subject(), view = viewOf(node), path = pointsOf(node.move);
  const position = ahead ? parentOf(node) : node;
  const shown = { board: ahead ? node.before : node.board, last: ahead ? [] : path, legal: state.isServed && detailOf(position)?.legal, from: position };
  if (!ahead && isFault(node) && path.length) shown.badge = [path.at(-1), node.grade];
  if (ahead && view && !(state.showsMap && view.under !== undefined)) shown.over = detailOf(node).mark;
  if (!view || !state.showsMap) return shown;
  // What the move has taken away stays faintly, since the map is about that too.
  const gone = ahead || view.under === undefined ? [] : differences(node.before, node.board).filter((index) => node.board[index] === ".");
  const ghosts = gone.map((index) => [index, node.before[index]]);
  return { ...shown, last: view.under === undefined ? shown.last : [], under: view.under, over: view.over + (shown.over ?? ""), ghosts, points: view.points, territory: state.showsTerritory ? view.territory : [] };
}
