const GRAPH = { width: 400, height: 104 };
let wantedGame = 0;

async function unpack(number) {
  // A long report is shown while it loads. A chunk is whole once something follows it.
  while (!$(`game-${number}`)?.nextSibling) {
    if (document.readyState === "complete") throw new Error("the file is cut off");
    await new Promise((resume) => setTimeout(resume, 20));
  }
  const bytes = Uint8Array.from(atob($(`game-${number}`).textContent), (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const [head, ...views] = (await new Response(stream).text()).trimEnd().split("\n");
  return { ...JSON.parse(head), views, number };
}

async function openGame(number, index) {
  wantedGame = number;
  try {
    const game = await unpack(number);
    if (number !== wantedGame) return;
    const firstMistake = game.entries.findIndex((entry) => game.mistakes.includes(entry.ply));
    markCurrent($("games"), number);
    step(game, game.entries[index] ? index : Math.max(0, firstMistake));
  } catch (error) {
    $("status").textContent = `This game cannot be shown: ${error.message}`;
  }
}

function step(game, index) {
  const entry = game.entries[index], { title, players, result } = GAMES[game.number];
  $("status").textContent = [...new Set([title, players, result])].filter(Boolean).join(" \u00b7 ");
  showView(entry ? JSON.parse(game.views[index]) : {
    title: "No move of this game was explained.", board: "", credit: "", surrogate: false, notes: [], reasons: [], legend: [],
  });
  $("history").hidden = $("steps").hidden = game.entries.length < 2;
  showMoves(game.entries, index, (i) => step(game, i), game.mistakes);
  drawGraph(game, entry?.ply);
  if (title) history.replaceState(null, "", `#${game.number + 1}-${index + 1}`);
}

function drawGraph(game, ply) {
  $("chances").hidden = game.wins.length < 2;
  if ($("chances").hidden) return;
  const { width, height } = GRAPH, wins = new Map(game.wins);
  const plies = [...wins.keys(), ...game.entries.map((entry) => entry.ply)];
  const first = Math.min(...plies), last = Math.max(...plies);
  const x = (at) => (at - first) / (last - first) * width, y = (win) => (1 - win) * height;
  const line = game.wins.map(([at, win]) => `${x(at)},${y(win)}`).join(" ");
  const label = (left, top, anchor, text) => svgElement("text", { x: left, y: top, "text-anchor": anchor, fill: "#66625a" }, text);
  const area = `${x(game.wins[0][0])},${height / 2} ${line} ${x(game.wins.at(-1)[0])},${height / 2}`;
  const unit = game.entries[0]?.plyName ?? "move";
  const side = game.winsFor === "white" ? "White" : "Black";
  $("graph-title").textContent = `${side}'s chance to win${wins.has(ply) ? `: ${Math.round(wins.get(ply) * 100)}%` : ""}`;
  $("graph").replaceChildren(
    svgElement("rect", { width, height, rx: 3, fill: "#faf7ef" }),
    svgElement("polygon", { points: area, fill: "#e4dcc8" }),
    svgElement("path", { d: `M0 ${height / 2}H${width}`, stroke: "#b9b19f" }),
    svgElement("polyline", { points: line, fill: "none", stroke: "#1d1d1f", "stroke-width": 1.5, "stroke-linejoin": "round" }),
    ...[0, 0.5, 1].map((win) => label(-5, y(win) + 4, "end", `${win * 100}%`)),
    label(0, height + 15, "start", `${unit} ${first + 1}`), label(width, height + 15, "end", last + 1),
    ...(ply === undefined ? [] : [svgElement("path", { d: `M${x(ply)} 0V${height}`, stroke: "#2f8fe0", "stroke-width": 1.5 })]),
    ...game.mistakes.map((at) => {
      const dot = svgElement("circle", { class: "mistake", cx: x(at), cy: y(wins.get(at) ?? 0.5), r: 4, fill: "#b3261e", stroke: "#fff" });
      dot.append(svgElement("title", {}, `Mistake: ${unit} ${at + 1} ${game.moves[at] ?? ""}`));
      return dot;
    }),
  );
  $("graph").onclick = (event) => {
    const clicked = new DOMPoint(event.clientX, event.clientY).matrixTransform($("graph").getScreenCTM().inverse()).x;
    const distances = game.entries.map((entry) => Math.abs(x(entry.ply) - clicked));
    if (distances.length) step(game, distances.indexOf(Math.min(...distances)));
  };
}

$("index").hidden = GAMES.length < 2;
$("games").replaceChildren(...GAMES.map((game, number) => {
  const button = element("button", "", { onclick: () => openGame(number) });
  const mistakes = game.mistakes ? `${game.mistakes} mistake${game.mistakes > 1 ? "s" : ""}` : "";
  button.append(element("span", game.title), element("span", game.result), element("small", game.players), element("small", mistakes));
  return button;
}));

function openLinked() {
  const [game, move] = location.hash.slice(1).split("-").map((number) => number - 1);
  openGame(GAMES[game] ? game : 0, move);
}
addEventListener("hashchange", openLinked);
openLinked();
