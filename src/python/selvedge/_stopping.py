"""Ctrl-C reaches only the main thread. Cases on other threads learn of it here."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Case = TypeVar("Case")
Outcome = TypeVar("Outcome")

_abandoned: set[str] = set()
_current = threading.local()


@contextmanager
def batch() -> Iterator[str]:
    """The name of a batch of cases. If an exception leaves the block, those that run in this process stop."""
    name = uuid.uuid4().hex
    try:
        yield name
    except BaseException:
        _abandoned.add(name)
        raise


def in_batch(name: str, solve: Callable[[Case], Outcome], case: Case) -> Outcome:
    _current.batch = name
    try:
        return solve(case)
    finally:
        del _current.batch


def check(*_progress: object) -> None:
    """Raises if this thread works for a batch that was abandoned. A solve calls it while it waits."""
    if getattr(_current, "batch", None) in _abandoned:
        raise KeyboardInterrupt
