const $ = (id) => document.getElementById(id);
let shownView = null;
let pointer = null;

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function svgElement(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

function showView(view) {
  shownView = view;
  $("board").innerHTML = view.board;
  $("title").textContent = view.title;
  $("credit").textContent = view.credit;
  $("notes").classList.toggle("surrogate", view.surrogate);
  $("notes").replaceChildren(...view.notes.map((note) => element("p", note)));
  $("reasons").replaceChildren(...view.reasons.map((reason) => element("li", reason)));
  $("legend").replaceChildren(...view.legend.map(([key, meaning]) => {
    const item = element("li", "", { innerHTML: key });
    item.append(meaning);
    return item;
  }));
  showEvidence();
}

function showEvidence() {
  const board = $("board").firstChild, tip = $("tip");
  $("outline")?.remove();
  tip.hidden = true;
  if (!pointer || !board || document.body.classList.contains("stale")) return;
  const { left, top, cell } = shownView.grid;
  const spot = pointer.matrixTransform(board.getScreenCTM().inverse());
  const column = Math.floor((spot.x - left) / cell), row = Math.floor((spot.y - top) / cell);
  const sentence = shownView.evidence[row]?.[column];
  if (!sentence) return;
  const square = { x: left + column * cell, y: top + row * cell, width: cell, height: cell, rx: 3 };
  board.append(svgElement("rect", { id: "outline", ...square, fill: "none", stroke: "#1d1d1f", "pointer-events": "none" }));
  Object.assign(tip, { textContent: sentence, hidden: false });
  const box = $("outline").getBoundingClientRect(), room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const below = box.bottom + tip.offsetHeight + 12 < innerHeight;
  tip.style.left = `${Math.max(8, Math.min(room, box.left + (box.width - tip.offsetWidth) / 2))}px`;
  tip.style.top = `${below ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
}

function pointAt(event) {
  pointer = event && new DOMPoint(event.clientX, event.clientY);
  showEvidence();
}
$("board").onpointermove = $("board").onpointerdown = pointAt;
// A finger leaves as it lifts, and the evidence must stay to be read.
$("board").onpointerleave = (event) => event.pointerType === "touch" || pointAt(null);
addEventListener("scroll", () => pointAt(null));

function markCurrent(list, index) {
  [...list.children].forEach((button, i) => button.setAttribute("aria-current", i === index));
  const chosen = list.children[index];
  if (chosen) list.scrollTop = chosen.offsetTop - (list.clientHeight - chosen.offsetHeight) / 2;
}

// Lists the moves, and points the buttons and keys at them. `choose` takes an index.
function showMoves(entries, index, choose, mistakes = []) {
  const severalMethods = new Set(entries.map((entry) => entry.method)).size > 1;
  $("moves").replaceChildren(...entries.map((entry, i) => {
    const mistake = mistakes.includes(entry.ply);
    const label = `${entry.name}${mistake ? " ?" : ""}${severalMethods ? ` (${entry.method})` : ""}`;
    return element("button", label, { className: entry.mover + (mistake ? " mistake" : ""), onclick: () => choose(i) });
  }));
  markCurrent($("moves"), index);
  const before = (index < 0 ? entries.length : index) - 1, after = index < 0 ? -1 : index + 1;
  const stepTo = (target) => () => entries[target] && choose(target);
  Object.assign($("previous"), { onclick: stepTo(before), disabled: !entries[before] });
  Object.assign($("next"), { onclick: stepTo(after), disabled: !entries[after] });
  const targets = { ArrowLeft: before, ArrowRight: after, Home: 0, End: entries.length - 1 };
  document.onkeydown = (event) => {
    if (!(event.key in targets) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    stepTo(targets[event.key])();
  };
}
