"""Many cases, on any executor. Each travels with all that its files hold, so workers need none of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from . import _native
from ._inputs import Overrides, PathLike, SceneLike, as_toml, bar, load, stated, watching
from ._stopping import batch, check, in_batch
from ._worker import alone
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
    outcomes = _once(executor, solve, cases, progress)
    # A process pool that loses a worker fails all that it had left. Those get a process each, and no more run at a
    # time than the pool had.
    lost = [index for index, outcome in enumerate(outcomes) if isinstance(outcome, BrokenProcessPool)]
    if lost:
        with ThreadPoolExecutor(getattr(executor, "_max_workers", 1)) as threads:
            retried = _once(threads, partial(alone, solve), [cases[index] for index in lost], progress)
        for index, outcome in zip(lost, retried, strict=True):
            outcomes[index] = outcome
    return outcomes


def _once(
    executor: Executor,
    solve: Callable[[Case], Outcome],
    cases: Sequence[Callable[[], Case]],
    progress: bool | None,
) -> list[Outcome | Exception]:
    outcomes: dict[int, Outcome | Exception] = {}
    pending: dict[Future[Outcome], int] = {}
    with bar(progress, len(cases), "case") as shown, batch() as name:

        def gather(most: int) -> None:
            while len(pending) > most:
                for future in wait(pending, return_when=FIRST_COMPLETED).done:
                    outcomes[pending.pop(future)] = _attempt(future.result)
                    shown.update()

        try:
            for index, case in enumerate(cases):
                try:
                    pending[executor.submit(partial(in_batch, name, solve), case())] = index
                except Exception as error:  # noqa: BLE001 - it is that case's outcome
                    outcomes[index] = error
                gather(PENDING)
            gather(0)
        finally:
            for future in pending:
                future.cancel()
    return [outcomes[index] for index in range(len(cases))]


def _attempt(work: Callable[[], Outcome]) -> Outcome | Exception:
    try:
        return work()
    except Exception as error:  # noqa: BLE001 - it is that case's outcome
        return error


def _solve_case(threads: int, description: str) -> str:
    return _native.solve_case(description, _native.Watch(threads, check))


def ensemble(
    scenes: Iterable[SceneLike], executor: Executor, *, threads: int = 1, progress: bool | None = None
) -> list[Result | Exception]:
    """Solves each scene on the executor, with so many `threads`. One that fails gives its error, and no other's."""
    cases = [partial(load, scene) for scene in scenes]
    return _each(executor, partial(run, threads=threads, progress=False), cases, progress)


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
        cases.report([(isinstance(outcome, str), str(outcome) or repr(outcome)) for outcome in outcomes], folder)

    return found(out, work)
