"""An engine whose `ucinewgame` is slow, as Stockfish's is with tablebases."""

from engine_proxy import Explainer, Settings

FORK, OTHER = (
    "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - - 0 1",
    "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3",
)


def test_it_gets_few_new_games_and_repeats_its_map_whatever_came_before(faulty, tmp_path):
    tally, maps = tmp_path / "new games", []
    for earlier in ("f1b5", "d2d4"):
        with Explainer(Settings(engine=list(faulty("slow to forget")), folder=str(tmp_path), processes=2)) as explainer:
            explainer.explain(OTHER, move=earlier)
            tally.write_text("")
            maps.append(explainer.explain(FORK, move="d5c7"))
            assert 1 <= len(tally.read_text()) <= 2
    first, second = maps
    assert first.complete and first.evaluations > 100 and {"d5", "e8", "a8"} <= set(first.top(6))
    assert (first.scores, first.reasons) == (second.scores, second.reasons)
