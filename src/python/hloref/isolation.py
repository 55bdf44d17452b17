"""Runs a backend in a process of its own, so that a crash or a hang costs only one program."""

import contextlib
import math
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

import numpy as np

from hloref import _core
from hloref._arrays import Array
from hloref.backend_failures import BackendError, FailureKind, MissingBackendError, as_failure
from hloref.errors import InvalidError

# multiprocessing's own start methods would fork JAX's threads, or run the user's script again.
_WORKER = "import sys; sys.path[:] = sys.argv[1:]; from hloref.isolation import serve; serve()"
_WORKERS_CHANNEL = 3
_LONGEST_TIMEOUT = 10**6
_FAILURES: dict[int, FailureKind] = {1: "refused", 2: "crashed", 3: "timeout"}  # by hloref_outcome


def check_timeout(timeout: float) -> None:
    if not (isinstance(timeout, int | float) and 0 < timeout <= _LONGEST_TIMEOUT):
        raise InvalidError(f"timeout must be over 0 and at most {_LONGEST_TIMEOUT} seconds")


def _check_outcome(outcome: int, message: bytes) -> None:
    if outcome:
        raise BackendError(_FAILURES[outcome], message.decode(errors="replace"))


def run_program(program: str, case: Path, results: Path, timeout: float) -> None:
    """Runs PROGRAM CASE_DIR RESULT_DIR, and raises BackendError if it fails."""
    words = tuple(map(os.fsencode, (program, str(case.absolute()), str(results.absolute()))))
    _check_outcome(*_core.await_process(_core.start_process(words, False)[0], timeout))


class Isolated:
    """A backend that raises BackendError where `backend` crashes or takes over `timeout` seconds.

    `backend` must be importable by name. Use this in a `with` statement, which ends the process.
    """

    def __init__(self, backend: Callable[[str, list[Array]], Sequence[Any]], timeout: float = 60):
        check_timeout(timeout)
        try:
            self._pickled = pickle.dumps(backend)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InvalidError(f"the backend cannot go to another process: {error}") from error
        self._timeout = timeout
        self._worker: tuple[_core.Process, Connection] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the process and all that it has started."""
        if self._worker is not None:
            self._worker[1].close()
            self._worker = None

    def _ask(self, request: bytes, timeout: float) -> Any:
        """No local name holds the process, since a traceback would then keep it running."""
        assert self._worker is not None
        connection = self._worker[1]
        try:
            # Where the connection breaks, the next wait says how the process ended.
            with contextlib.suppress(ConnectionError):
                connection.send_bytes(request)
            while True:
                _check_outcome(*_core.await_process(self._worker[0], timeout))
                with contextlib.suppress(EOFError, OSError):
                    return connection.recv()
        except BaseException:
            self.close()
            raise

    def _start(self) -> None:
        words = sys.executable, "-c", _WORKER, *map(str, sys.path)
        process, channel = _core.start_process(tuple(map(os.fsencode, words)), True)
        self._worker = process, Connection(os.dup(channel))

    def __call__(self, text: str, inputs: list[Array]) -> list[Array]:
        if self._worker is None:
            self._start()
            if problem := self._ask(self._pickled, math.inf):
                self.close()
                raise MissingBackendError(f"another process cannot load the backend: {problem}")
        reply: list[Array] | Exception = self._ask(pickle.dumps((text, inputs)), self._timeout)
        if isinstance(reply, Exception):
            raise reply
        return reply


def _answer(backend: Any, text: str, inputs: list[Array]) -> list[Array] | Exception:
    try:
        return [np.asarray(result) for result in backend(text, inputs)]
    except MissingBackendError as error:
        return error
    except Exception as error:
        return as_failure(error)


def serve() -> None:
    """The other process. It first says why it cannot load the backend, or else sends ""."""
    connection = Connection(_WORKERS_CHANNEL)
    os.set_inheritable(_WORKERS_CHANNEL, False)
    try:
        backend = connection.recv()
    except Exception as error:
        connection.send(repr(error))
        return
    connection.send("")
    with contextlib.suppress(EOFError):
        while True:
            connection.send(_answer(backend, *connection.recv()))
