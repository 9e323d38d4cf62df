// Where games come from: a server's changes as they happen, or the chunks of a report.
const RETRY_MILLISECONDS = 1000;
const link = { run: "", revision: 0, answer: {}, isClosed: false, fetching: new Set(), waiting: [], told: "", telling: null };
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

async function ask(path, body) {
  const reply = await fetch(path, body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
  const content = await reply.json();
  if (!reply.ok) throw new Error(content.error);
  return content;
}

// Shows why something that the player asked for has failed.
function refuse(error) {
  state.refusal = error instanceof TypeError ? "The program has stopped, so this cannot be done any more." : error.message;
  render();
}

async function arrival(find) {
  while (!find()) await new Promise((resume) => link.waiting.push(resume));
  return find();
}

async function listen() {
  for (;;) {
    let news;
    try {
      news = await ask(`state?run=${link.run}&since=${link.revision}`);
    } catch {
      state.isServed = false;
      render();
      await pause(RETRY_MILLISECONDS);
      continue;
    }
    takeNews(news);
    if (news.closed) await pause(RETRY_MILLISECONDS);
  }
}

function takeNews(news) {
  const isNew = news.run !== link.run;
  if (isNew) {
    state.games.clear();
    Object.assign(state, { game: null, node: null, task: null, preview: null });
  }
  Object.assign(link, { run: news.run, revision: news.revision, answer: news.answer, told: isNew ? "" : link.told });
  Object.assign(state, { entries: news.games, trouble: news.trouble, now: news.now, isServed: true });
  for (const id of state.games.keys()) if (!news.games.some((entry) => entry.id === id)) state.games.delete(id);
  for (const [id, game] of Object.entries(news.changed)) takeGame(id, game);
  for (const resume of link.waiting.splice(0)) resume();
  if (isNew) openAddress().catch(refuse);
  if (SETUP.mode === "live" && state.game && (!state.games.has(state.game.id) || state.node.kind === "gone")) state.follows = true;
  if (state.follows) follow(); else render();
}

// Only the latest place is told, so holding a key down queues nothing.
async function tellPlace() {
  const place = state.follows || !state.game ? {} : { game: state.game.id, node: state.node.id };
  if (!state.isServed || link.telling || link.told === JSON.stringify(place)) return;
  link.told = JSON.stringify(place);
  await (link.telling = ask("look", place).catch(() => {}));
  link.telling = null;
  tellPlace();
}

const isStale = (node, game) => node.kind !== "gone" && !(game.details[node.id]?.revision >= node.revision);

async function fetchDetail(node, game) {
  const key = `${game.id} ${node.id}`;
  link.fetching.add(key);
  try {
    game.details[node.id] = await ask("detail", { game: game.id, node: node.id });
  } catch (error) {
    if (error instanceof TypeError) await pause(RETRY_MILLISECONDS);
    else game.details[node.id] = { revision: node.revision, grade: node.grade, legal: {}, views: [], error: error.message };
  } finally {
    link.fetching.delete(key);
  }
}

// The details at hand come first. Then come all that are finished, so that they outlast the server.
function fetchDetails() {
  if (!state.isServed || !state.game) return;
  const { node } = subject(), start = (each, game) => fetchDetail(each, game).then(render);
  const near = [node, state.node, state.task?.trial, parentOf(node)].filter((each) => each && isStale(each, state.game));
  for (const each of new Set(near)) if (!link.fetching.has(`${state.game.id} ${each.id}`)) start(each, state.game);
  if (link.fetching.size) return;
  const next = nextOf(state.node);
  if (next && isStale(next, state.game)) return void start(next, state.game);
  for (const game of state.games.values()) {
    const wanted = game.nodes.findLast((each) => each.isExplained && isStale(each, game));
    if (wanted) return void start(wanted, game);
  }
}

async function loadGame(id) {
  if (state.games.has(id)) return state.games.get(id);
  if (SETUP.mode !== "report") {
    await ask("look", { game: id });
    link.told = "";
    return arrival(() => state.games.get(id));
  }
  // A long report is shown while it loads. A chunk is whole once something follows it.
  const name = `game-${state.entries.findIndex((entry) => entry.id === id)}`;
  while (!$(name)?.nextSibling) {
    if (document.readyState === "complete") throw new Error("This game cannot be shown: the file is cut off.");
    await pause(20);
  }
  const stream = new Response(fromBase64($(name).textContent)).body.pipeThrough(new DecompressionStream("deflate"));
  const [head, ...details] = (await new Response(stream).text()).trimEnd().split("\n");
  return Object.assign(takeGame(id, JSON.parse(head)), { details });
}

const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

async function playOnServer(parent, move, isTrial = false) {
  const { game } = state;
  while (link.telling) await link.telling;
  const { node } = await ask("play", { game: game.id, node: parent.id, move, isTrial });
  return arrival(() => (isTrial || game.nodes[node]?.kind !== "candidate") && game.nodes[node]);
}
