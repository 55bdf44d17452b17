"""The exceptions. There is one class for each exit code of the hloref command."""


class Error(Exception):
    """Any failure. `line` is the line of the program that it is about, if there is one."""

    def __init__(self, message: str, line: int | None = None, diagnostic: str | None = None):
        super().__init__(diagnostic or message)
        self.message = message
        self.line = line


class CheckError(Error, AssertionError):
    """A check op or a comparison failed."""


class InvalidError(Error, ValueError):
    """The program, an input or an option is wrong."""


class UnsupportedError(Error):
    """The program is valid, but uses something that hloref cannot run."""


class LimitError(Error):
    """The run passed a limit: memory, steps, rank, nesting or call depth."""


BY_STATUS = {1: CheckError, 2: InvalidError, 3: UnsupportedError, 4: LimitError}


# A handler may fail on another thread than the run's, and only its text passes through C.
_causes: list[tuple[str, BaseException]] = []


def hold_cause(failure: BaseException) -> str:
    """Keeps a handler's exception for the error that it leads to, and gives its text."""
    text = f"{type(failure).__name__}: {failure}".encode(errors="backslashreplace").decode()
    _causes[:] = [("".join(max(c, " ") for c in text[:60]), failure)]
    return text


def from_status(status: int, message: bytes, line: int, diagnostic: bytes | None) -> BaseException:
    """Translates an error of the C library. Its text may quote any bytes of a program."""
    shown = (diagnostic or b"").decode(errors="backslashreplace").rstrip("\n")
    error = BY_STATUS[status](message.decode(errors="backslashreplace"), line or None, shown)
    for text, cause in _causes[:]:
        if text in error.message:
            _causes.clear()
            if not isinstance(cause, Exception):  # such as Ctrl-C
                return cause
            error.__cause__ = cause
    return error
