// What if? The player changes the board, and the agent says what it would play. A report has only the map's own edits.
function suppose(index = null, kept = {}) {
  const { node } = subject();
  if (!state.isServed && !viewOf(node)?.points) return refuse(new Error("This move has no map, so no other board was tried."));
  const task = new Supposing(node, kept.isBefore ?? Boolean(node.move));
  settle({ task, follows: false, node, ahead: subject().ahead });
  if (index !== null) task.touch(index); else if (kept.board) task.change(kept.board, kept.toMove); else render();
}

class Supposing {
  constructor(node, isBefore) {
    Object.assign(this, { node, isBefore, tool: null, past: [], asked: null, queue: Promise.resolve(), pending: 0 });
    this.origin = isBefore ? { board: node.before, toMove: node.mover } : { board: node.board, toMove: node.toMove };
    Object.assign(this, this.origin);
    if (state.isServed) this.carry = (from, to) => this.change(changed(this.board, { [from]: ".", [to]: this.board[from] }));
  }

  get answer() {
    return this.asked?.answer ?? (link.answer.number === this.asked?.number && this.asked?.number ? link.answer : null);
  }

  kept() {
    return { name: "suppose", isBefore: this.isBefore, board: this.board, toMove: this.toMove };
  }

  facts() {
    return [this.kept(), this.tool, this.asked, Boolean(this.answer), this.past.length];
  }

  scene() {
    const edited = differences(this.origin.board, this.board), isBare = !edited.length && this.toMove === this.origin.toMove;
    const ghosts = edited.filter((index) => this.board[index] === ".").map((index) => [index, this.origin.board[index]]);
    const view = this.isBefore && isBare && state.showsMap ? viewOf(this.node) : null;
    return { board: this.board, edited, ghosts, tone: "supposed", hand: this.tool, under: view?.under, over: view?.over ?? this.answer?.mark, points: view?.points };
  }

  touch(index) {
    const isEdited = this.board[index] !== this.origin.board[index];
    if (!state.isServed) return this.showStored(isEdited ? null : index);
    if (this.tool) return this.change(changed(this.board, { [index]: this.board[index] === this.tool ? "." : this.tool }));
    if (!isEdited) return this.change(null, this.toMove, state.game.look.points[index]);
    const last = this.past.at(-1); // One click may have changed several points, and the next undoes them all.
    return this.change(last && last.board[index] !== this.board[index] ? last.board : changed(this.board, { [index]: this.origin.board[index] }));
  }

  showStored(index) {
    const view = viewOf(this.node), [told, changes, condition, outcome, best] = view.points[index] ?? [];
    this.board = changed(this.origin.board, changes ?? {});
    const sentences = [outcome, told].filter(Boolean).map((text) => ({ parts: [text], points: [] }));
    this.asked = told ? { condition, answer: { sentences, lines: [], mark: view.marks[best] } } : null;
    render();
  }

  // Without a `board`, it is the one that the earlier clicks lead to, which the server may have yet to tell.
  change(board, toMove = this.toMove, point = null, isUndone = false) {
    if (!isUndone) this.past.push({ board: this.board, toMove: this.toMove });
    Object.assign(this, { board: board ?? this.board, toMove, asked: { condition: "" }, pending: this.pending + 1 });
    render();
    this.queue = this.queue.then(async () => {
      while (link.telling) await link.telling;
      const asked = state.task === this && await ask("suppose", { game: state.game.id, node: this.node.id, isBefore: this.isBefore, board: board ?? this.board, toMove, point });
      if (asked && point) this.board = asked.board;
      if (asked && this.pending === 1) this.asked = asked.condition || asked.error ? asked : null;
    }).catch(refuse).finally(() => {
      this.pending -= 1;
      render();
    });
  }

  undo() {
    const last = this.past.pop();
    if (last) this.change(last.board, last.toMove, null, true);
  }

  async adopt() {
    const { board, toMove, isBefore } = this;
    await openGame((await ask("adopt", { game: state.game.id, node: this.node.id, isBefore, board, toMove })).game);
  }

  words() {
    const { node, asked, answer } = this, error = asked?.error || answer?.error;
    const source = { board: this.board, lines: answer?.lines ?? [] };
    const was = this.isBefore ? node.was ?? parentOf(node) : node;
    return [
      h("h2", { id: "title" }, "What if\u2026", h("small", {}, node.move ? `${this.isBefore ? "before" : "after"} ${node.name}` : "")),
      h("div", { className: "outcome" },
        !asked && note(state.isServed ? "Click a stone or piece to take it away, or an empty point to block it. Drag one to move it." : "Click a point to see what was tried there."),
        asked?.condition && note(`${asked.condition}:`, "verdict"),
        error && note(`${capital(error)}.`, "warning"),
        asked && !answer && !error && note("Thinking", "note working"),
        answer?.sentences && sentenceList(answer.sentences, source),
        answer?.isLegal === false && this.isBefore && note(`${node.name} is no longer possible.`, "verdict"),
        answer && standing(answer) && h("p", { id: "shift" }, h("b", {}, standing(answer)), standing(was) && ` (in the game: ${standing(was).replace(/^\w+ /, "")})`),
        lineRows(source)),
      state.isServed && this.palette(),
      row(
        button("leave", "Back to the game", leave, { className: "main" }),
        state.isServed && [
          button("undo", "Undo", () => this.undo(), { "aria-disabled": !this.past.length }),
          button("turn", "Pass the turn", () => this.change(this.board, other(this.toMove))),
          node.move && button("when", `Ask ${this.isBefore ? "after" : "before"} ${node.name}`, () => suppose(null, { isBefore: !this.isBefore })),
          SETUP.mode === "study" && asked && !error && button("adopt", "Play on from here", () => this.adopt().catch(refuse)),
        ],
      ),
    ];
  }

  palette() {
    const { men, cell } = state.game.look;
    const tool = (man, label, content) => button(`tool-${man}`, content, () => {
      this.tool = man;
      render();
    }, { "aria-pressed": this.tool === man, "aria-label": label, title: label });
    const picture = (drawing) => Object.assign(svg("svg", { viewBox: `${-cell / 2} ${-cell / 2} ${cell} ${cell}` }), { innerHTML: drawing });
    return h("div", { id: "palette", role: "group", "aria-label": "What a click puts on the board" },
      tool(null, "Switch: take away, block or put back", "Switch"), tool(".", "Erase", "Erase"),
      ["white", "black"].map((colour, side) => menOf(colour).map((man) => {
        const choice = tool(man, `Add a ${men[man].name}`, picture(men[man].drawing));
        choice.style.gridRow = side + 1;
        return choice;
      })));
  }
}
