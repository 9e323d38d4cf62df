"""Which network Leela Zero plays by."""

import os
import re
from pathlib import Path

from adapters.agents.networks.command_line import first_file, flag_values, is_program
from adapters.support.processes import EngineCommand


def find_network(engine: EngineCommand) -> Path | None:
    if not is_program(engine, "leelaz", "leela-zero"):
        return None
    # It also takes -gw FILE and -wFILE.
    words = [re.sub(r"^-[gqnd]*w(.*)", lambda m: f"-w={m[1]}" if m[1] else "-w", word) for word in engine.words[1:]]
    if named := flag_values(words, "-w", "--weights"):
        return engine.folder / named[-1]
    folder = engine.folder if os.name == "nt" else Path.home() / ".local/share/leela-zero"
    return first_file([folder / "best-network"])
