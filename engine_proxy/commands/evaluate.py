"""`engine-proxy evaluate`"""

from argparse import ArgumentParser, Namespace

from adapters.support.files import errors_about
from engine_proxy.commands.options import add_methods, add_settings, read_methods, read_settings
from engine_proxy.service.log import as_json
from explain.methods import METHODS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("set", metavar="SET", help="a JSON or JSONL file of positions, with optional moves and labels")
    add("--measure", metavar="A,B", help="of auc, deletion, insertion, stability and randomisation (default: all)")
    add("--json", action="store_true", help="print the figures and the curves as JSON, in place of the table")
    add_settings(parser)
    add_methods(parser, "all five")


def run(arguments: Namespace) -> int:
    from engine_proxy.explainer import Explainer  # `--help` need not wait for NumPy.
    from engine_proxy.research.cases import read_cases
    from engine_proxy.research.measures import MEASURES, STEPS, score_methods

    measures = [name.strip() for name in arguments.measure.split(",")] if arguments.measure else MEASURES
    cases = read_cases(arguments.set)
    with Explainer(read_settings(arguments)) as reader, errors_about("position 1"):
        game = reader.board(cases[0].source).game
    with Explainer(read_settings(arguments, game)) as explainer:
        card = score_methods(explainer, cases, read_methods(arguments) or METHODS, measures)
    facts = {"evaluator": card.evaluator.name, "positions": card.positions, "steps": STEPS}
    print(as_json(facts | {"estimates": card.to_rows(), "curves": card.curves}) if arguments.json else card)
    return 0
