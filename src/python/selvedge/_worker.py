"""One case in an interpreter of its own.

`multiprocessing` would import the user's script there again, or fork a process that has threads.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

from ._stopping import check

Case = TypeVar("Case")
Outcome = TypeVar("Outcome")

POLL = 0.05
"""The seconds between two looks at whether to stop."""

START = "import sys; sys.path[:] = sys.argv[2:]; from selvedge._worker import serve; serve(sys.argv[1])"


def alone(solve: Callable[[Case], Outcome], case: Case) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case")
        path.write_bytes(pickle.dumps((solve, case)))
        with subprocess.Popen([sys.executable, "-c", START, path, *sys.path], stdin=subprocess.DEVNULL) as worker:
            try:
                while worker.poll() is None:
                    check()
                    with suppress(subprocess.TimeoutExpired):
                        worker.wait(POLL)
            finally:
                worker.kill()
        if worker.returncode != 0:
            raise BrokenProcessPool(f"the case's own process ended with the status {worker.returncode}")
        outcome = pickle.loads(path.read_bytes())
    if isinstance(outcome, Exception):
        raise outcome
    return cast("Outcome", outcome)


def serve(name: str) -> None:
    """Replaces the case in this file with its outcome, or with its error."""
    solve, case = pickle.loads(Path(name).read_bytes())
    try:
        outcome = solve(case)
    except Exception as error:  # noqa: BLE001 - it is that case's outcome
        outcome = error
    Path(name).write_bytes(pickle.dumps(outcome))
