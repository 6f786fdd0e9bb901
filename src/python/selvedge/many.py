"""Many cases, on any executor. Each travels with all that its files hold, so workers need none of them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from . import _native
from ._inputs import Overrides, PathLike, SceneLike, as_toml, bar, load, stated, watching
from .errors import ModelError
from .findings import Findings, found
from .result import Result, run

Case = TypeVar("Case")
Outcome = TypeVar("Outcome")

PENDING = 1000
"""No more cases than this are held in memory, waiting for a worker."""


def _each(
    executor: Executor,
    solve: Callable[[Case], Outcome],
    cases: Sequence[Callable[[], Case]],
    progress: bool | None,
) -> list[Outcome | Exception]:
    """In order, each case's outcome or what kept it from having one."""
    outcomes: dict[int, Outcome | Exception] = {}
    pending: dict[Future[Outcome], int] = {}
    with bar(progress, len(cases), "case") as shown:

        def gather(most: int) -> None:
            while len(pending) > most:
                for future in wait(pending, return_when=FIRST_COMPLETED).done:
                    outcomes[pending.pop(future)] = _attempt(future.result)
                    shown.update()

        try:
            for index, case in enumerate(cases):
                try:
                    pending[executor.submit(solve, case())] = index
                except Exception as error:  # noqa: BLE001 - it is that case's outcome
                    outcomes[index] = error
                gather(PENDING)
            gather(0)
        finally:
            for future in pending:
                future.cancel()

    # A process pool that loses a worker fails all that it had left. Those get a process each.
    def alone(index: int) -> Outcome:
        with ProcessPoolExecutor(1, get_context("spawn")) as own:
            return own.submit(solve, cases[index]()).result()

    lost = [index for index, outcome in outcomes.items() if isinstance(outcome, BrokenProcessPool)]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        outcomes.update(zip(lost, threads.map(lambda index: _attempt(partial(alone, index)), lost), strict=True))
    return [outcomes[index] for index in range(len(cases))]


def _attempt(work: Callable[[], Outcome]) -> Outcome | Exception:
    try:
        return work()
    except Exception as error:  # noqa: BLE001 - it is that case's outcome
        return error


def _solve_case(threads: int, description: str) -> str:
    return _native.solve_case(description, _native.Watch(threads, None))


def ensemble(
    scenes: Iterable[SceneLike], executor: Executor, *, threads: int = 1, progress: bool | None = None
) -> list[Result | Exception]:
    """Solves each scene on the executor, with so many `threads`. One that fails gives its error, and no other's."""
    return _each(
        executor, partial(run, threads=threads, progress=False), [partial(load, own) for own in scenes], progress
    )


def sweep(
    scene: PathLike | Mapping[str, Any],
    vary: Mapping[str, Iterable[Any]] | None = None,
    out: PathLike | None = None,
    *,
    seeds: int | None = None,
    set: Overrides = None,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Findings:
    """Solves every combination of the values that `vary` gives some keys, each with so many `seeds`.

    The table "sweep.csv" has a row for each case, those that failed included. On an executor each case has one thread
    unless it is given more `threads`, and only its outcome is kept.
    """
    if isinstance(scene, _native.Scene) or any(isinstance(values, str) for values in (vary or {}).values()):
        raise ModelError("a sweep varies the keys of a file or a dict\n  help: give each key a list of values")
    varied = [(key, [as_toml(value) for value in values]) for key, values in (vary or {}).items()]
    cases = _native.Cases(stated(scene, set), varied, seeds)

    def work(folder: Path) -> None:
        if executor is None:
            with watching(threads or 0, progress) as watch:
                return cases.run(folder, watch)
        descriptions = [partial(cases.description, index) for index in range(len(cases))]
        outcomes = _each(executor, partial(_solve_case, threads or 1), descriptions, progress)
        cases.report([(isinstance(own, str), str(own) or repr(own)) for own in outcomes], folder)

    return found(out, work)
