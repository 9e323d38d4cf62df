"""What the chess coach says, with Stockfish and with a network."""

import json
import random
import re
from contextlib import closing
from pathlib import Path

import chess
import pytest

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_driver
from adapters.games.chess.coach import COACH
from adapters.games.chess.coaching.inquiry import Inquiry
from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.tactics import confirmed, geometry
from adapters.games.chess.history import ChessHistory
from adapters.games.chess.material import passed
from adapters.games.coach import Lesson
from adapters.support.processes import EngineCommand
from benchmarks import themes
from engine_proxy import Explainer, Settings
from explain.analysis import Analysis, Option, Scale, human_chance
from tests.support.lessons import lesson_of

SCHOLAR = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"
ROYAL_FORK = "3r1rk1/1p2q1pp/5p2/8/1P1n4/6Q1/PPBB1PPP/R4RK1 b - - 0 20"


@pytest.fixture(scope="module")
def engine(stockfish):
    with closing(open_driver(Agent("chess", EngineCommand((stockfish,), Path.cwd())))) as driver:
        yield driver


@pytest.fixture(scope="module")
def maia(shared):
    with closing(open_driver(Agent("chess", model=shared / "models/maia-1900.pb.gz", device="cpu"))) as driver:
        yield driver


def told(driver, fen, move, versus=None):
    return COACH.tell(lesson_of(driver, ChessHistory(fen), move, versus))


def story(driver, fen, move, versus=None):
    return " ".join(told(driver, fen, move, versus)["story"])


def story_after(driver, moves, versus=None):
    """Of the last of some moves from the start."""
    board = chess.Board()
    *earlier, move = (board.push_san(san).uci() for san in moves.split())
    return " ".join(COACH.tell(lesson_of(driver, ChessHistory(moves=tuple(earlier)), move, versus))["story"])


@pytest.mark.parametrize(
    ("number", "said", "unsaid"),
    [
        (0, r"^It forces mate in 2.*1\.\.\.Qxd1\+ 2\.Qxd1 Rxd1#", "fork"),
        (1, r"wins (the queen|a rook).*30\.Qxb2 Rd1#.*deflection", "threatens"),
        (2, r"18\.\.\.Qxg4 19\.Rxe8\+.*queen on d7 away from guarding e8", "fork"),
        (5, "takes the opposition", "threat"),
        (6, "builds a bridge", "open d-file"),
        (7, r"1\.c8=Q lets Black draw by stalemate", "edge"),
        (8, r"loses a piece for a pawn to 6\.\.\.Nxd5 7\.Bxd8 Bb4\+", "discovered"),
        (9, r"4\.\.\.Qg5", "It wins"),
        (10, r"queen on h4 hanging: 4\.Nxh4", "threatens"),
        (11, r"stops the threat of mate with 4\.Qxf7#", "wins"),
        (13, r"^It forces mate in 3: 16\.\.\.Qxf2\+ 17\.Rxf2 Re1\+ 18\.Rf1", "pin"),
        (14, "^It forks the king and the queen on g3", "skewer"),
        (16, "trades the bishop for the knight on f3", "Qxf3"),
        (17, r"7\.Qb3", "stops the threat"),
        (23, "^$", "threat"),
        (24, "^It pins the queen on e5 to the king", "hanging"),
        (25, "^It pins the queen on f2 to the king", "hanging"),
        (26, "knight on f6, which is pinned|pinned knight on f6", "fork"),
        (27, "traps the bishop on b3", "fork"),
        (28, "^It is stalemate", "threat"),
        (29, "perpetual check", "wins"),
        (30, r"^It forces mate in 4: 29\.a7\+ .*#", "so on"),
        (31, r"luft.*1\.\.\.Rd1\+", "wins"),
        (32, "underpromotes to a knight with check", "queen on"),
    ],
)
def test_what_release_0_1_0_got_wrong_or_left_out(engine, shared, number, said, unsaid):
    case = json.loads((shared / "data/chess-faults.jsonl").read_text(encoding="utf-8").splitlines()[number])
    text = story(engine, case["fen"], case["move"], case["versus"])
    assert re.search(said, text) and unsaid not in text


@pytest.mark.parametrize(
    ("fen", "move", "said", "unsaid"),
    [
        ("r3k2r/pppq1ppp/3p4/3Pp2n/2P1PBb1/P4N2/2P1BPPP/R2Q1RK1 w kq - 1 14", "h3", "loses a piece", "a knight"),
        ("r1b1k2r/5pp1/p2p3p/qppPp1b1/P3n3/1P3NQ1/2PNBPPP/R3K2R w KQkq - 0 17", "Rd1", "the queen", "defends"),
        ("r3k1r1/pbpp1pbp/1p2p2p/2Q5/2P1P3/2P4N/PP3PPP/RN3RK1 b q - 0 13", "b5", "bxc5 .*queen", "a pawn"),
        ("r3kbnr/ppp1pppp/8/3n4/3P4/2PBB3/Pq3PPP/R2QK1NR w KQkq - 0 13", "Ne2", "knight", "Qa4"),
        ("r2qr1k1/3b1pbp/p2p2p1/1ppP3n/P3P3/2N2P2/1P2N1PP/R1BQ1RK1 w - - 0 15", "axb5", "trades", "a-file"),
        ("rnr5/1p1bkp1p/p2p1n1q/2pPp1p1/4P1P1/2N4P/PPPNQPB1/1K1R3R w - c6 0 18", "dxc6", "en passant", "trades"),
        ("4k1r1/Q1p2p2/3pp2p/1r4p1/8/6P1/P2R1P1P/5RK1 b - - 0 26", "Rc5", "rook", "defends"),
        ("r3k2r/ppq2p2/3b1pp1/n3p3/B1QP4/2P5/PP3PPP/R1B1K2R b KQkq - 4 16", "Nc6", "blocks", "pawn"),
        ("r2q1rk1/ppp1nppp/5n2/3Pp1N1/8/3BP3/PPP3PP/3RQRK1 w - - 1 15", "Qh4", "threatens mate in 5", "winning"),
        ("r2k2nr/ppp2ppp/8/4P3/1bBnpBb1/2N2P2/PPP3PP/3RK1NR b K - 0 9", "Bf5", "loses a knight", "hanging"),
        ("1qr3k1/1p3ppp/p3p3/8/1bnPNP2/4P3/P5PP/R1BQ2K1 w - - 0 26", "Nd2", "worse follows", "a pawn to"),
    ],
)
def test_the_largest_matter_is_told_and_no_false_merit(engine, fen, move, said, unsaid):
    text = story(engine, fen, move)
    assert re.search(said, text) and unsaid not in text


@pytest.mark.parametrize("driver", ["engine", "maia"])
def test_a_mate_is_told_with_its_length_and_a_mistake_with_what_punishes_it(request, driver):
    driver = request.getfixturevalue(driver)
    assert story(driver, "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1", "Rd8") == "It is mate in 1, a back-rank mate."
    assert story(driver, SCHOLAR, "Nf6") == "It ignores the threat, and lets White mate with 4.Qxf7#."


@pytest.mark.parametrize("driver", ["engine", "maia"])
def test_a_threat_is_a_move_that_the_opponent_can_play(request, driver):
    driver = request.getfixturevalue(driver)
    assert told(driver, SCHOLAR, "g6")["threats"] == ["f7"]
    assert told(driver, "rnb1kbnr/ppp1pppp/8/q7/8/P1N5/1PPP1PPP/R1BQKBNR w KQkq - 0 5", "b4")["threats"] == []


def test_a_motif_starts_with_the_man_that_acts_and_names_its_ply(engine):
    own = told(engine, ROYAL_FORK, "Ne2")["motifs"][0]
    assert (own["name"], own["points"], own["move"], own["ply"]) == ("fork", ["e2", "g1", "g3"], "d4e2", 0)
    allowed = told(engine, "3r1rk1/1p2q1pp/5p2/8/1P1n4/3Q4/PPBB1PPP/R4RK1 w - - 0 20", "Qg3")["motifs"][0]
    assert (allowed["name"], allowed["move"], allowed["ply"]) == ("fork", "d4e2", 1)


@pytest.mark.parametrize(
    ("fen", "moves", "is_the_point"),
    [
        ("6k1/pp4pp/4q3/8/8/1P6/P3BPPP/3R1K2 w - - 0 1", "e2c4 e6c4 b3c4", True),
        # White takes the queen with this move, so the pin of the knight that it also makes is beside the point.
        ("4k3/pp3ppp/2n5/1q6/8/8/PP3PPP/2R2BK1 w - - 0 1", "f1b5 a7a6 b5c6", False),
    ],
)
def test_a_pin_is_named_only_if_lifting_it_spoils_the_move(engine, fen, moves, is_the_point):
    lesson = lesson_of(engine, ChessHistory(fen), moves[:4])
    line = Line(chess.Board(fen), moves.split(), lesson.analysis.move.lead)
    pins = [trick for trick in geometry(line, 0, 3) if trick.shape.name == "pin"]
    assert pins and bool(confirmed(Inquiry(lesson), line, 3, pins)) == is_the_point


@pytest.mark.parametrize(
    ("moves", "said"),
    [
        ("e4", "centre"),
        ("e4 e5 Nf3 Nc6", r"defends the pawn on e5 against 3\.Nxe5 and develops the knight"),
        ("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O", "king out of the centre"),
        ("e4 e5 Nf3 Nc6 Bb5 a6 Ba4", "moves the bishop out of reach of the pawn on a6"),
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", r"trades the attacked bishop for the knight on c6.*doubled c-pawns"),
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6", "^It takes back the bishop"),
        ("d4 Nf6 c4 g6", "fianchetto the bishop on g7"),
        ("d4 d5 c4 e6 Nc3 Nf6 Bg5", "pins the knight on f6 to the queen"),
    ],
)
def test_opening_moves_win_nothing_and_have_a_purpose(engine, moves, said):
    text = story_after(engine, moves)
    assert re.search(said, text) and not re.search("It (wins|loses)|hanging", text)


def test_a_comparison_tells_what_both_moves_do_from_what_only_one_does(engine):
    assert story_after(engine, "e4 e5 Nf3 d6", versus="Nc6") == (
        "Like 2...Nc6, it defends the pawn on e5 against 3.Nxe5. Unlike 2...Nc6, it opens a line for the bishop on c8. "
        "By contrast, 2...Nc6 develops the knight with an eye on d4."
    )


def test_having_to_move_can_be_the_point(engine):
    assert "zugzwang" in story(engine, "8/8/4K3/3p4/2kP4/8/8/8 w - - 0 1", "Ke5")


def test_the_themes_of_real_puzzles_are_told(engine, shared):
    cases = [(puzzle, themes.said(engine, puzzle)) for puzzle in themes.puzzles()[:50]]
    tags = [theme in themes.told_themes(text) for p, text in cases for theme in set(p["themes"]) & set(themes.THEMES)]
    assert len(tags) > 25 and sum(tags) >= 0.7 * len(tags)
    assert all(themes.tells_the_mate(puzzle, text) for puzzle, text in cases if "mate" in puzzle["themes"])


def random_option(board, moves, dice):
    board, line = board.copy(), []
    while moves and len(line) < dice.choice([1, 2, 5, 14, 14]):
        captures = [move for move in moves if board.is_capture(move)]
        move = dice.choice(captures if captures and dice.random() < 0.6 else moves)
        line.append(board.uci(move))
        board.push(move)
        moves = list(board.legal_moves)
    lead = dice.gauss(0, 3)
    return Option(tuple(line), lead, human_chance(lead), lead, dice.choice([None] * 9 + [2, -2]))


@pytest.mark.parametrize("seed", range(4))
def test_any_lines_and_missing_answers_give_whole_sentences_and_real_moves(seed):
    dice = random.Random(seed)

    def search(requests):
        def answer(request):
            board = request.position.board
            names = request.moves and [request.position.move_name(move) for move in request.moves]
            return random_option(board, [m for m in board.legal_moves if not names or board.uci(m) in names], dice)

        return [answer(request) if dice.random() < 0.8 else None for request in requests]

    board = chess.Board.from_chess960_pos(dice.randrange(960)) if seed % 2 else chess.Board()
    history = ChessHistory(board.fen(), chess960=board.chess960)
    while len(legal := list(board.legal_moves)) and board.ply() < 160:
        dice.shuffle(legal)
        move, other, versus = (
            random_option(board, legal[index : index + 1], dice) if index < len(legal) else None for index in range(3)
        )
        analysis = Analysis(move, other, Scale("pawns"), 3, versus if dice.random() < 0.3 else None)
        found = COACH.tell(Lesson(history, history.position(), analysis, None, search, None, dice.random() < 0.9))
        for sentence in found["story"]:
            assert re.fullmatch(r"[A-Z0-9][ -~]+\.", sentence) and not re.search(r'[{}"]|  | [,.:]|None', sentence)
        assert len(found["story"]) <= 5
        assert all(motif["ply"] or motif["move"] == move.line[0] for motif in found["motifs"])
        assert set(found["threats"]) <= {chess.square_name(threat.to_square) for threat in passed(board).legal_moves}
        history = history.then(move.line[0])
        board.push_uci(move.line[0])


def test_the_story_stands_between_the_verdict_and_the_map(stockfish):
    with Explainer(Settings(engine=[stockfish])) as explainer:
        found = explainer.explain(ROYAL_FORK, move="Ne2")
    assert found.reasons[0].startswith("20...Ne2+ is") and found.reasons[1].startswith("It forks the king")
