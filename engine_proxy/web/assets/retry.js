// Try again: the position before a mistake, with nothing that gives the answer away.
function retry(node) {
  settle({ node, ahead: false, task: new Retrying(node), follows: false });
  render();
}

class Retrying {
  constructor(node) {
    Object.assign(this, { node, move: null, trial: null, hasHint: false });
  }

  get detail() {
    return detailOf(this.node);
  }

  // The best move is known at once. Any other is graded by the agent, if there is one.
  get grade() {
    if (this.move === this.detail?.best) return "best";
    return this.move === this.node.move ? this.node.grade ?? "mistake" : this.trial?.grade;
  }

  get isSolved() {
    return ["best", "good"].includes(this.grade);
  }

  kept() {
    return { name: "retry" };
  }

  facts() {
    return [this.move, this.grade, this.hasHint, this.trial?.id, this.trial?.error, this.trial?.isExplained];
  }

  scene() {
    const { node, move, detail } = this, path = pointsOf(move), position = parentOf(node);
    const own = detail?.lines.find(({ plies }) => plies[0][0] === move)?.plies[0][2];
    const board = this.trial?.board ?? (own ? changed(node.before, own) : null);
    if (board && (this.isSolved || !this.grade)) return { board, last: path, tone: this.isSolved ? "solved" : "trying" };
    const edited = this.hasHint ? pointsOf(detail.best).slice(0, 1).flatMap((index) => this.around(index)) : [];
    return { board: node.before, last: move ? [] : pointsOf(position.move), edited, legal: detail?.tries, from: { toMove: node.mover }, tone: "trying" };
  }

  // Where a move has only one point, a hint must not be the answer: it marks that part of the board.
  around(index) {
    const { width, points, slides } = state.game.look, side = slides ? 1 : 3;
    const block = (each) => [Math.floor(each % width / side), Math.floor(each / width / side)].join();
    return points.map((_, each) => each).filter((each) => block(each) === block(index));
  }

  async play(move) {
    Object.assign(this, { move, trial: null });
    render();
    if (!state.isServed || move === this.node.move) return;
    try {
      const trial = await playOnServer(parentOf(this.node), move, true);
      if (this.move === move) this.trial = trial;
      render();
    } catch (error) {
      refuse(error);
    }
  }

  reveal() {
    const { node, detail } = this, line = detail.lines.findIndex(({ plies }) => plies[0][0] === detail.best);
    go(node);
    if (line >= 0) showLine({ board: node.before, lines: detail.lines }, line, 1, detail.lines[line].plies.length, true);
  }

  feedback() {
    const { move, grade } = this, name = this.detail.tries[move] || move;
    if (move === this.node.move) return `${name} is the move of the game. Find a better one.`;
    if (grade === "best") return `Yes! ${name} is the best move.`;
    if (grade === "good") return `Yes! ${name} is a good move too.`;
    if (grade) return `${name} is ${grade === "inaccuracy" ? "an" : "a"} ${grade}. Try another move.`;
    if (this.trial?.error) return `${name} cannot be graded: ${this.trial.error}`;
    const cannotGrade = !state.isServed || this.trial?.isExplained;
    return cannotGrade ? `${name} is not the stored answer, and has no grade here. Try another move.` : `Grading ${name}\u2026`;
  }

  words() {
    const { node, isSolved, detail } = this, { worst, nodes } = state.game, next = nodes[worst[worst.indexOf(node.id) + 1]];
    const pass = Object.keys(detail?.tries ?? {}).find((move) => !pointsOf(move).length);
    const why = () => (this.trial ? playOnServer(parentOf(node), this.move).then(go, refuse) : this.reveal());
    return [
      h("h2", { id: "title" }, stoneOf(node.mover), "Try again"),
      note(`${sideName(node.mover)} played ${labelOf(node)} here. Find a better move on the board.`, "verdict"),
      this.move && detail && h("p", { id: "feedback", className: `verdict ${this.grade ?? ""}` }, this.feedback()),
      detail && row(
        isSolved ? button("answer", "See why", why, { className: "main" }) : [
          button("hint", "Hint", () => {
            Object.assign(this, { hasHint: true, move: null, trial: null });
            render();
          }),
          button("answer", "Show the answer", () => this.reveal()),
          pass && button("pass", capital(pass), () => this.play(pass)),
        ],
        next && button("onward", "Next mistake", () => retry(next)),
        button("leave", "Back to the game", leave),
      ),
    ];
  }
}
