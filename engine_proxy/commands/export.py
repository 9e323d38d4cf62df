"""`engine-proxy export`"""

import pkgutil
import re
import runpy
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from explain.errors import InputError

_MODULE = re.compile(r"(.+\.py|[\w.]{2,}):([A-Za-z_]\w*)")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="NETWORK|FILE.py:NAME", help="a network file, or a PyTorch module, its class or its factory")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the .onnx file to write")
    add("--name", help="what explanations call the agent")
    add("--size", type=_size, metavar="N|WxH", help="the Go board (default: 19 for a network, any for a module)")
    add("--encoding", metavar="NAME", help="the inputs and the order of moves: alphago-zero, katago, lc0, ...")
    add = parser.add_argument_group("for a PyTorch module").add_argument
    add(
        "--heads",
        metavar="LIST",
        help="what forward returns, in order, such as policy,value; also q, wdl, lead, ownership",
    )
    add("--temperature", type=float, metavar="T", help="the policy of a q head is softmax(q / T)")
    add("--weights", type=Path, metavar="FILE", help="a saved state_dict to load into the module")


def run(arguments: Namespace) -> int:
    output = arguments.output
    if arguments.engine:
        raise InputError("export takes a network file, not an engine's command")
    if output.suffix != ".onnx":
        raise InputError(f"cannot write {output}: the name must end in .onnx")
    if output.resolve() == Path(arguments.source).resolve():
        raise InputError(f"cannot write {output}: it is the source")
    if match := _MODULE.fullmatch(arguments.source):
        _export_module(match[1], match[2], arguments)
    elif arguments.source.endswith(".py"):
        raise InputError(f"name the module in the file, as in {arguments.source}:Net")
    elif arguments.heads or arguments.weights or arguments.temperature is not None:
        raise InputError("--heads, --temperature and --weights are for a PyTorch module, given as FILE.py:NAME")
    else:
        from adapters.agents.networks.export import export_network

        source = Path(arguments.source)
        export_network(source, output, size=arguments.size, name=arguments.name, encoding=arguments.encoding)
    print(f"Wrote {output}")
    return 0


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([0-9]{1,3})(?:x([0-9]{1,3}))?", text)):
        raise ArgumentTypeError(f"{text!r} is not a size such as 19 or 9x13")
    return int(match[1]), int(match[2] or match[1])


def _export_module(place: str, name: str, arguments: Namespace) -> None:
    if not (arguments.encoding and arguments.heads):
        raise InputError("a PyTorch module needs --encoding and --heads (see engine-proxy export --help)")
    if find_spec("torch") is None:
        raise InputError("exporting a module needs PyTorch: install engine-proxy again with its extra, [torch]")
    from adapters.agents.networks.torch_export import export_module, load_weights

    module = _make_module(place, name)
    if arguments.weights:
        load_weights(module, arguments.weights)
    export_module(
        module,
        arguments.output,
        encoding=arguments.encoding,
        heads=arguments.heads.replace(",", " ").split(),
        name=arguments.name,
        temperature=arguments.temperature,
        size=arguments.size,
    )


def _make_module(place: str, name: str) -> Any:
    """Runs the user's code, which imports its neighbours as it would under `python`."""
    import torch

    is_file = place.endswith(".py")
    sys.path.insert(0, str(Path(place).resolve().parent if is_file else Path.cwd()))
    try:
        names = runpy.run_path(place) if is_file else vars(pkgutil.resolve_name(place))
        found = names.get(name)
        module = found() if callable(found) and not isinstance(found, torch.nn.Module) else found
    except Exception as error:  # It may raise anything.
        raise InputError(f"{place}:{name} failed: {type(error).__name__}: {error}") from error
    if not isinstance(module, torch.nn.Module):
        raise InputError(f"{place} defines no {name}" if found is None else f"{place}:{name} gives no torch.nn.Module")
    return module
