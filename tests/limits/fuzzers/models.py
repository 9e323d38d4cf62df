"""Small networks of every family, damaged in their bytes or their structure, then read, built and run."""

import copy
import gzip
import os
import re
import shutil

import onnx

from adapters.agents.networks.export import export_network
from adapters.agents.networks.families import NetworkFile
from adapters.games.chess.position import ChessPosition
from adapters.support.cache import cache_folder
from tests.networks.test_onnx_files import as_katago_writes, as_lc0_writes, stated, value_model
from tests.support import greedy_models, katago_files, lc0_files, leela_zero_files
from tests.support.go_games import game
from tests.support.networks import evaluate

NUMBERS = (0, 1, 2, 3, 4, 5, 7, 8, 9, 17, 64, 255, 1000, 10**5, 10**9, 2**31, 2**62)
WORDS = (*(str(number).encode() for number in NUMBERS), b"-1", b"nan", b"3e38", b"1e99", b"1e-45", b"\xd9\xa3", b"")
CHESS, GO, SQUARE_GO = [ChessPosition.from_fen("4k3/8/8/8/8/8/4P3/R3K3 w Q - 0 1")], (7, 6), (5, 5)


def prepare(folder):
    samples = list(_samples(folder))

    def case(dice):
        content, spoil, size = dice.choice(dice.choice(samples))
        data = spoil(dice, content) if dice.random() < 0.7 else _bytes(dice, spoil(dice, content))
        if dice.random() < 0.1:
            data = dice.choice([bytes, lambda packed: _bytes(dice, packed)])(gzip.compress(data, 1, mtime=0))
        (path := folder / "fuzzed").write_bytes(data)
        if "ENGINE_PROXY_CACHE" in os.environ:
            shutil.rmtree(cache_folder() / "networks", ignore_errors=True)
        evaluate(path, [game(size=size).position()] if size else CHESS, profile="rank_5k")

    return case


def _samples(folder):
    """For each family: the content, what spoils it, and the size of its Go board."""
    transformer = {"blocks": ("attention", "ffn", ("attention",)), "rms_norm": "board"}
    yield [
        (katago_files.write_network(folder / name, version, shape, options=options).read_bytes(), _words, GO)
        for name, version, shape, options in [
            ("old.txt", 8, katago_files.Shape(blocks=("gpool",)), [0] * 8),
            ("human.bin", 15, katago_files.SMALL, [1] + [0] * 7),
            ("fixed.bin", 17, katago_files.Shape(**transformer), [0] * 8),
            ("learned.bin", 17, katago_files.Shape(**transformer, rotation="learned"), [0] * 8),
        ]
    ]
    yield [(leela_zero_files.write_network(folder / "lz", side=5, blocks=1).read_bytes(), _lines, SQUARE_GO)]
    lc0 = lc0_files.write_network(folder / "lc0.pb", lc0_files.DESIGNS["se"])
    wrapper = {1: as_lc0_writes(lc0, "ipwv").SerializeToString(), 2: 1, 3: b"i", 5: b"w", 6: b"p"}
    messages = [lc0_files.network_message(design) for design in lc0_files.DESIGNS.values()]
    yield [(message, _message, None) for message in (*messages, lc0_files.outer_message({1: 1, 3: 5}) | {11: wrapper})]
    katago = as_katago_writes(folder / "old.txt", 1, masked=True)
    onnx.helper.set_model_props(katago, stated())
    export_network(folder / "lz", folder / "ours.onnx")
    assert NetworkFile(folder / "ours.onnx").family.name == "ONNX"
    models = [
        (value_model(), GO),
        (katago, GO),
        (as_lc0_writes(lc0), None),
        (onnx.load(folder / "ours.onnx"), SQUARE_GO),
    ]
    odd = greedy_models.computed_shape(), greedy_models.doubling_functions(2), greedy_models.hidden_in_a_branch(3)
    models += [(onnx.load_from_string(content), GO) for content in odd]
    yield [(model, _model, size) for model, size in models]


def _bytes(dice, data):
    at = dice.choice([dice.randrange(len(data) + 1), dice.randrange(300), max(0, len(data) - dice.randrange(300))])
    middle = dice.choice([dice.randbytes(1), dice.randbytes(4), b"\xff" * 4, b"\x7f" * 4, b""])
    return data[:at] + middle + data[at + dice.choice([len(middle), len(middle), 0, 1, len(data)]) :]


def _words(dice, data):
    """Names and sizes stand on lines of their own."""
    for _ in range(dice.randint(1, 2)):
        found = list(re.finditer(rb"(?m)^[\w.-]{1,40}$", data))
        word = dice.choice(found)
        data = data[: word.start()] + dice.choice([dice.choice(WORDS), dice.choice(found)[0]]) + data[word.end() :]
    return data


def _lines(dice, data):
    lines = data.split(b"\n")
    at = dice.randrange(len(lines))
    words = lines[at].split()
    words[dice.randrange(len(words))] = dice.choice(WORDS)
    lines[at : at + 1] = dice.choice([[], [lines[at]] * 2, [dice.choice(lines)], *[[b" ".join(words)]] * 3])
    return b"\n".join(lines)


def _message(dice, message):
    def fields(part):
        for number, value in part.items():
            yield part, number
            for child in value if isinstance(value, list) else [value]:
                yield from fields(child) if isinstance(child, dict) else ()

    places = list(fields(message := copy.deepcopy(message)))
    for _ in range(dice.randint(1, 2)):
        (part, number), (other, other_number) = dice.choice(places[: dice.choice([16, None])]), dice.choice(places)
        value = part[number]
        shorter = value[: dice.choice([0, 2, 3, len(value) // 2])] if isinstance(value, bytes | list) else 3e38
        part[number] = dice.choice([[], shorter, dice.choice(NUMBERS), copy.deepcopy(other[other_number])])
    return lc0_files.encoded(message)


def _model(dice, model):
    def fields(part):
        for field, value in part.ListFields():
            yield part, field, value
            if field.message_type:
                for child in [value] if hasattr(value, "ListFields") else value:
                    yield from fields(child)

    def changed(value):
        if isinstance(value, str):
            return dice.choice([dice.choice(texts), dice.choice(WORDS).decode()])
        if isinstance(value, bytes):
            number = dice.choice([*NUMBERS, -1]).to_bytes(8, "little", signed=True)
            return dice.choice([number + value[8:], value[:-8] + number, value[:-4]])
        return type(value)(dice.choice([*NUMBERS, -1]))

    places = list(fields(model := copy.deepcopy(model)))
    texts = [value for _, _, value in places if isinstance(value, str)]
    for part, field, value in dice.sample(places, dice.randint(1, 2)):
        try:
            if isinstance(value, str | bytes | int | float):
                setattr(part, field.name, changed(value))
            elif hasattr(value, "ListFields") or not value:
                part.ClearField(field.name)
            elif field.message_type or dice.random() < 0.2:
                del value[dice.randrange(len(value))]
            else:
                value[dice.randrange(len(value))] = changed(value[0])
        except ValueError:  # Out of the field's range.
            part.ClearField(field.name)
    return model.SerializeToString()
