"""A progress bar on standard error, shown only in a terminal or a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from adapters.support.first_use import FIRST_USE


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the work done and the total."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # By default the time left is judged from the last 30 seconds, in which a long step may not even end.
    with Progress(console=Console(stderr=True), transient=True, speed_estimate_period=86_400) as bar:
        task = bar.add_task(description, total=None)
        compiling = bar.add_task("Compiling, only this once", total=None, visible=False)
        FIRST_USE.on_compiling = lambda has_begun: bar.update(compiling, visible=has_begun)
        try:
            yield lambda done, total: bar.update(task, completed=done, total=total)
        finally:
            FIRST_USE.on_compiling = None
