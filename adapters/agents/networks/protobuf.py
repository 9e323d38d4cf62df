"""Reads Protocol Buffers, with or without a schema."""

import struct
from collections import defaultdict
from typing import Any, TypeVar

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

from adapters.agents.networks.model_file import ModelError, check_parts, damaged

Parsed = TypeVar("Parsed", bound=Message)
Value = TypeVar("Value", int, bytes)


def parse(kind: type[Parsed], data: bytes) -> Parsed:
    try:
        return kind.FromString(data)
    except DecodeError as error:
        raise ModelError("the file is truncated or damaged") from error


class Fields:
    """A message whose fields are asked for by number. One that is absent is zero or empty."""

    def __init__(self, data: bytes) -> None:
        self._values: dict[int, list[Any]] = defaultdict(list)
        fields: Any = UnknownFieldSet(parse(Empty, data))
        check_parts(len(fields))
        for field in fields:
            self._values[field.field_number].append(field.data)

    def __contains__(self, number: int) -> bool:
        return bool(self._values.get(number))

    def integer(self, number: int) -> int:
        return [0, *self._all(number, int)][-1]

    def decimal(self, number: int) -> float:
        return float(struct.unpack("<f", struct.pack("<I", self.integer(number) & 0xFFFFFFFF))[0])

    def data(self, number: int) -> bytes:
        return [b"", *self._all(number, bytes)][-1]

    def text(self, number: int) -> str:
        return self.data(number).decode(errors="replace")

    def message(self, number: int) -> "Fields":
        return Fields(self.data(number))

    def messages(self, number: int) -> list["Fields"]:
        return [Fields(data) for data in self._all(number, bytes)]

    def renumbered(self, numbers: dict[int, int]) -> "Fields":
        """`numbers` gives the present number for each new one."""
        fields = Fields(b"")
        fields._values.update({new: self._values[present] for new, present in numbers.items()})
        return fields

    def _all(self, number: int, kind: type[Value]) -> list[Value]:
        if not all(isinstance(value, kind) for value in self._values[number]):
            raise damaged(f"field {number} has the wrong type")
        return self._values[number]
