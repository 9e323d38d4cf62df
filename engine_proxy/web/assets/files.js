// Opening and saving. A page sends the content of a file, and saves by a download: it never names a path.
async function openContent(files) {
  const opened = [];
  for (const [name, content] of files) opened.push(await ask(`open?name=${encodeURIComponent(name)}`, content));
  return opened[0];
}

async function adoptOpened(opening) {
  try {
    setText($("refusal"), "");
    await openGame((await opening).game);
    $("opening").close();
  } catch (error) {
    if ($("opening").open) setText($("refusal"), error.message); else refuse(error);
  }
}

const openFiles = (files) => files.length && adoptOpened(openContent([...files].map((file) => [file.name, file])));
const openText = (text) => text.trim() && adoptOpened(openContent([["Pasted", new Blob([text])]]));

if (SETUP.mode === "study") {
  $("open").onclick = () => $("opening").showModal();
  $("browse").onclick = () => $("files").click();
  $("files").onchange = () => Promise.resolve(openFiles($("files").files)).then(() => { $("files").value = ""; });
  $("take").onclick = () => openText($("pasted").value);
  for (const each of document.querySelectorAll("[data-new]")) each.onclick = () => adoptOpened(ask("new", { game: each.dataset.new }));
  const receive = (event, data) => {
    event.preventDefault();
    if (data.files.length) openFiles(data.files); else openText(data.getData("text/plain"));
  };
  addEventListener("paste", (event) => event.target !== $("pasted") && receive(event, event.clipboardData));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The page itself, with this game packed into it. That needs no server, so it also works after a proxy has quit.
async function reportOf(game) {
  for (const node of game.nodes) if (state.isServed && isStale(node, game)) await fetchDetail(node, game);
  const { details, nodes, flipped, look, ...rest } = game;
  const head = { ...rest, look, isGrading: false, side: flipped ? other(look.bottom) : null, nodes: nodes.map(({ children, ...node }) => node) };
  const lines = [head, ...nodes.map((node) => ({ views: [], ...details[node.id], legal: {} }))].map((line) => `${JSON.stringify(line)}\n`);
  const packed = await new Response(new Blob(lines).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const text = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const page = BLANK_PAGE.cloneNode(true), games = state.entries.filter((entry) => entry.id === game.id);
  page.querySelector("title").textContent = games[0].title;
  page.querySelector("#setup").textContent = JSON.stringify({ mode: "report", games }).replaceAll("<", "\\u003c");
  page.querySelector("body").append(h("script", { type: "text/plain", id: "game-0" }, text), h("i", { hidden: true }));
  return `<!doctype html>\n${page.outerHTML}`;
}

async function save(what) {
  const { game } = state, { title } = state.entries.find((entry) => entry.id === game.id);
  const stem = title.replace(/\.\w+/, "").replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  if (what === "report") return download(`${stem}-report.html`, await reportOf(game));
  const { ending, content } = await ask("save", { game: game.id, node: subject().node.id, what, flipped: game.flipped });
  download(stem + ending, fromBase64(content));
}

$("save").onclick = () => {
  for (const each of document.querySelectorAll("[data-save]")) each.disabled = !state.isServed && each.dataset.save !== "report";
  $("saving").showModal();
};
for (const each of document.querySelectorAll("[data-save]")) {
  each.onclick = () => {
    $("saving").close();
    save(each.dataset.save).catch(refuse);
  };
}
