"""What can go wrong. Each message is the one that the command prints."""

from __future__ import annotations

from typing import Any


class Error(Exception):
    """Any of selvedge's errors."""

    def __str__(self) -> str:
        return str(self.args[0])


class InputError(Error, ValueError):
    """A scene, a card or a mesh cannot be used. `file` and `line` say where, if that is known."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.file, self.line = file, line


class ModelError(InputError):
    """What was built in code cannot be solved as it is, or does not have what was asked of it."""


class SolveError(Error, RuntimeError):
    """A solve, a test or a study failed.

    `cause` is a name such as "Flutters". `result` holds what was reached, except after pickling.
    """

    def __init__(self, message: str, cause: str | None = None, step: int | None = None) -> None:
        super().__init__(message, cause, step)
        self.cause, self.step = cause, step
        self.result: Any = None

    def __reduce__(self) -> tuple[type[SolveError], tuple[Any, ...]]:
        return type(self), self.args


class OutputError(Error, OSError):
    """A folder cannot be written, or holds other files than results."""
