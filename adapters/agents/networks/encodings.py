"""The encodings that a network may name. Importing the table loads the rules of no game."""

from adapters.agents.networks.encoding import Encoding
from adapters.agents.networks.katago.encoding import KATAGO_ENCODINGS
from adapters.agents.networks.lc0.encoding import LC0_ENCODINGS
from adapters.agents.networks.leela_zero.encoding import AlphaGoZeroEncoding, LeelaZeroEncoding
from adapters.agents.networks.nogo_encoding import NoGoEncoding
from adapters.agents.networks.xiangqi_encoding import XiangqiEncoding

ENCODINGS: dict[str, Encoding] = {
    "alphago-zero": AlphaGoZeroEncoding(),
    "leela-zero": LeelaZeroEncoding(),
    "nogo": NoGoEncoding(),
    "xiangqi": XiangqiEncoding(),
    **KATAGO_ENCODINGS,
    **LC0_ENCODINGS,
}
