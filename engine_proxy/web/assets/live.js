const POLL_MILLISECONDS = 200;
let state = { moves: [], current: false };
let pinned = null; // The id of the move that the user went back to.
let drawn = "";

async function get(path) {
  const reply = await fetch(path);
  if (!reply.ok) throw new Error(reply.statusText);
  return reply.json();
}

async function draw() {
  const latest = state.current ? state.moves.at(-1) : undefined;
  const entries = [...state.moves].sort((a, b) => a.id - b.id);
  if (!entries.some((entry) => entry.id === pinned)) pinned = null;
  const wanted = entries.find((entry) => entry.id === pinned) ?? latest;
  const key = JSON.stringify([state, pinned]);
  if (key === drawn) return;
  drawn = key;
  const view = wanted && await get(`moves/${wanted.id}`);
  if (key !== drawn) return;

  document.body.classList.toggle("stale", !wanted);
  if (view) showView(view); else showEvidence();
  $("history").hidden = $("steps").hidden = !entries.length;
  $("live").hidden = pinned === null;
  showMoves(entries, entries.indexOf(wanted), (i) => pin(entries[i] === latest ? null : entries[i].id));
  $("status").textContent = pinned !== null ? `Looking back at ${wanted.name}`
    : wanted ? `Live: ${wanted.name}`
    : entries.length ? "The position has changed. Waiting for its explanation."
    : "Waiting for the first explanation. Ask for one in your GUI.";
}

function disconnected() {
  drawn = "";
  $("status").textContent = "The proxy has stopped. This page resumes if it comes back.";
}

function pin(id) {
  pinned = id;
  draw().catch(disconnected);
}

async function poll() {
  try {
    const next = await get("moves");
    if (next.run !== state.run) pinned = null;
    state = next;
    await draw();
  } catch {
    disconnected();
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

$("live").onclick = () => pin(null);
poll();
