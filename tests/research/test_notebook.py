"""The example notebook, run by a real Jupyter kernel."""

import importlib.util

from tests.conftest import required
from tests.support.resources import ROOT


def test_it_draws_both_games_and_scores_the_new_method(stockfish):
    required(importlib.util.find_spec("nbclient") and importlib.util.find_spec("pandas"), "nbclient, with pandas,")
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(ROOT / "examples/compare_methods.ipynb", 4)
    checks = (
        "assert card.estimates['margin_drop']['auc'].value > 0.7 and {*pairs[0][:2]} == {'c4', 'g5'}, (card, pairs)"
    )
    notebook.cells.append(nbformat.v4.new_code_cell(checks))
    NotebookClient(notebook, timeout=200, resources={"metadata": {"path": ROOT / "examples"}}).execute()
    shown = [kind for cell in notebook.cells for output in cell.get("outputs", ()) for kind in output.get("data", ())]
    assert (shown.count("image/svg+xml"), shown.count("text/markdown")) == (3, 2)
