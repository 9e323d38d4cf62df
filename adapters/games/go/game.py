"""Go, and where its engines keep their files."""

from pathlib import Path

from adapters.games.game import Game
from adapters.games.go.history import GoHistory


def _katago_arguments(program: Path) -> list[str] | None:
    """Its releases keep the files beside the program, and conda and Homebrew under their prefix."""
    beside = program.resolve().parent
    prefixes = [beside.parent / part for part in ("var/katago", "share/katago")]
    folders = [
        beside,
        Path.home() / ".katago",
        *prefixes,
        *(p / sub for p in prefixes for sub in ("weights", "configs")),
    ]

    def matches(*patterns: str) -> list[Path]:
        return [path for pattern in patterns for folder in folders for path in sorted(folder.glob(pattern))]

    # A human-style network is meant to be loaded beside another.
    networks = [path for path in matches("default_model.*.gz", "kata*.bin.gz", "*.bin.gz") if "human" not in path.name]
    configs = matches("default_gtp.cfg", "gtp.cfg", "gtp_custom.cfg", "gtp_example.cfg")
    return ["gtp", "-model", str(networks[0]), "-config", str(configs[0])] if networks and configs else None


def _leela_zero_arguments(program: Path) -> list[str] | None:
    weights = Path.home() / ".local/share/leela-zero/best-network"
    return ["--gtp", "--weights", str(weights)] if weights.is_file() else None


GAME = Game(
    start=GoHistory(),
    protocol="gtp",
    first="black",
    opening="Q16 D4 Q3 D16 R5 C14",
    drill="K10 K11 L11 A1 J11",  # An atari, so that a ladder is read.
    reads_networks=True,
    # Pachi is left out: Debian's `pachi` is an arcade game.
    engines={"katago": _katago_arguments, "leelaz": _leela_zero_arguments, "gnugo": ["--mode", "gtp"]},
)
