"""What a program prints, probes or writes to its outfeed, and the notes on a run."""

import sys
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from hloref._arrays import Array


class Message(NamedTuple):
    """One tensor that a program has put out. `label` is a probe's id or a trace's tag."""

    op: str
    line: int
    label: str
    value: Array


Listener: TypeAlias = Callable[[Message], object]


def _print(message: Message) -> None:
    if message.op != "interpreter.probe":
        print(f"line {message.line}: {message.op}: {message.value!r}", file=sys.stderr)


class Hearer:
    """What a context tells. Without a listener it prints what the command does."""

    def __init__(self, listener: Listener | None = None):
        self._listener = _print if listener is None else listener

    def hear_tensor(self, op: str, line: int, label: bytes, value: Array) -> None:
        self._listener(Message(op, line, label.decode(errors="surrogateescape"), value))

    def hear_note(self, line: int, note: str) -> None:
        print(f"line {line}: note: {note}", file=sys.stderr)
