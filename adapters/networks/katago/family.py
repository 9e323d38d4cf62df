"""KataGo's entry in the table of families. Numba and `onnx` are imported only once they are needed."""

from functools import partial

from adapters.networks.family import Codec, Family, GraphMaker
from adapters.networks.katago import reader
from adapters.networks.model_file import Content


def _read_codec(content: Content) -> Codec:
    from adapters.networks.katago.codec import KataGoCodec

    return KataGoCodec(reader.read_header(content))


def _read_weights(content: Content) -> GraphMaker:
    from adapters.networks.katago.builder import build_graph

    return partial(build_graph, reader.read_network(content))


KATAGO = Family("KataGo", "go", (19, 19), reader.recognises, _read_codec, _read_weights)
