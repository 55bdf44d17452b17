"""The ways in which a backend gives no results."""

from typing import Any, Literal, TypeAlias

from hloref.errors import Error, InvalidError

FailureKind: TypeAlias = Literal["refused", "crashed", "timeout"]


class BackendError(Error):
    """A backend did not run one program. Any other exception that it raises is a refusal."""

    def __init__(self, kind: FailureKind, message: str):
        super().__init__(message)
        self.kind: FailureKind = kind

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.kind, self.message)


class MissingBackendError(InvalidError):
    """A backend cannot run any program, so the search or the grading ends."""


def as_failure(error: Exception) -> BackendError:
    """Raises `error` again if the backend is missing."""
    if isinstance(error, MissingBackendError):
        raise error
    if isinstance(error, BackendError):
        return error
    first_line = str(error).strip().replace(":\n", ": ", 1).partition("\n")[0]
    return BackendError("refused", f"{type(error).__name__}: {first_line:.400}")
