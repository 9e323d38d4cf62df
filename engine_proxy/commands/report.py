"""`engine-proxy report`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from explain.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="the log of a review, a match or a proxy")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="the page (default: LOG's name with .html)")


def run(arguments: Namespace) -> int:
    from engine_proxy.web.report import write_report

    output = arguments.output or arguments.log.parent / f"{arguments.log.stem}.html"
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"cannot write {output}: the name must end in .html")
    write_report(arguments.log, output)
    print(f"Wrote {output}")
    return 0
