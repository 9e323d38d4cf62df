import json

from adapters.games.clobber.history import ClobberHistory
from adapters.records.formats import Format, Heading


def annotate(text, notes):
    return json.dumps(json.loads(text) | {"notes": {ply: note.sentences for ply, note in notes.items()}}) + "\n"


def parse(text):
    return ClobberHistory.from_stored(json.loads(text)["history"])


def heading(text):
    return Heading(*json.loads(text)["heading"])


FORMATS = [Format(".clobber", iter, parse, '"history"', ".clobber", annotate, heading)]
