"""`engine-proxy study`"""

import signal
import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path

from adapters.agents.agent import Agent
from adapters.games.game import all_games, game_named
from adapters.support.files import is_file, refuse_overwriting
from engine_proxy.commands.options import add_page_settings, add_settings, read_settings
from engine_proxy.commands.sources import add_reading_options, game_files
from engine_proxy.config.locate import locate_agent
from engine_proxy.config.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="game records, or a FEN in quotes")
    add_page_settings(parser)
    add_reading_options(parser)
    add_settings(parser)


def run(arguments: Namespace) -> int:
    from adapters.games.reading import read_games  # `--help` need not wait for these.
    from engine_proxy.fronts.outlets import Outlets
    from engine_proxy.service.jobs import Evaluate
    from engine_proxy.service.service import Service
    from engine_proxy.service.worker_link import WorkerLink
    from engine_proxy.web.agenda import Staff
    from engine_proxy.web.server import Page
    from engine_proxy.web.study import MAX_GAMES, Study

    settings, outlets = read_settings(arguments), Outlets(lambda text: print("engine-proxy:", text, file=sys.stderr))
    read = partial(read_games, variant=settings.variant, encoding=settings.encoding, line=settings.line)
    files = {source: list(islice(read(source), MAX_GAMES + 1)) for source in game_files(arguments.files)}
    for source in files if settings.log else ():
        refuse_overwriting(Path(settings.log or ""), source)
    outlets.open_log(settings.log)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        service, judge = Service(WorkerLink()), _judges(arguments, settings)
        stack.callback(outlets.flush)
        stack.callback(service.close)
        staff = Staff(service, judge, lambda answer, game: outlets.log_later(answer, game.id, None))
        page = Page(settings.view_port, lambda post: Study(staff, post, read, scid=arguments.scid))
        stack.callback(page.close)
        for number, (source, records) in enumerate(files.items()):
            name = Path(source).name if is_file(source) else "Position"
            game = page.ask(partial(Study.add, name=name, records=records), changes=True).result()
            agent = judge(game.root.history.game)[0]  # An engine that is missing is refused here.
            if not number:
                service.submit(Evaluate(agent), lambda _: None)  # It loads while the browser starts.
        print(f"The study board is at {page.url}\nPress Ctrl-C to end it.", flush=True)
        if settings.browser:
            page.open_in_browser()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        while not threading.Event().wait(0.2):  # Windows delivers no signal during an endless wait.
            pass
    return 0


def _judges(arguments: Namespace, settings: Settings) -> Callable[[str], tuple[Agent, Settings]]:
    """An engine or a model that was named plays one game: the first to be opened that it may know.

    Any other game gets its stored engine, or the built-in agent.
    """
    program = Path(settings.engine[0]).name.lower() if settings.engine else ""
    known = {game.name for game in all_games() if program.startswith(tuple(game.engines))}
    own = settings.variant
    if settings.engine or settings.model:
        locate_agent(settings, own or next(all_games()).name)
    others = Namespace(**vars(arguments) | {"engine": None, "model": None, "config": None})

    @cache
    def judge(game: str) -> tuple[Agent, Settings]:
        nonlocal own
        kind = game_named(game)
        is_akin = not kind.engines and any(game_named(name).protocol == kind.protocol for name in known)
        if not own and (not known or game in known or is_akin):
            own = game
        chosen = read_settings(arguments if game == own or not (settings.engine or settings.model) else others, game)
        return locate_agent(chosen, game), chosen

    return judge
