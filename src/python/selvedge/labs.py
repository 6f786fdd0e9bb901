"""Virtual test rigs, and fitting a card to real ones."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

from . import _inputs, _native
from ._inputs import CardLike, PathLike, watching
from .findings import Findings, found


def lab(
    test: str | _native.Cusick | _native.Strip,
    card: CardLike,
    out: PathLike | None = None,
    *,
    angles: Sequence[float] = (0, math.pi / 2),
    threads: int = 0,
    progress: bool | None = None,
) -> Findings:
    """Puts a fabric through a `Cusick` or a `Strip` test, or one that is named.

    The names are "cantilever", "tensile", "shear", "shear-cycle" and "bending-cycle". All tests but the drape cut a
    specimen at each of the `angles` to the warp (rad).
    """
    loaded = _inputs.card(card)

    def work(folder: Path) -> None:
        with watching(threads, progress) as watch:
            if isinstance(test, _native.Cusick):
                test._run(loaded, folder, watch)
            elif isinstance(test, _native.Strip):
                test._run(loaded, angles, folder, watch)
            else:
                _native.bench(test, loaded, angles, folder, watch)

    return found(out, work).checked()


def fit(
    measurements: _native.Fit,
    card: CardLike,
    out: PathLike | None = None,
    *,
    threads: int = 0,
    progress: bool | None = None,
) -> Findings:
    """Adjusts a card to the measurements. The findings have the fitted `card`."""
    loaded = _inputs.card(card)
    with watching(threads, progress) as watch:
        return found(out, lambda folder: measurements._run(loaded, folder, watch)).checked()


def fit_readings(
    path: PathLike, out: PathLike | None = None, *, threads: int = 0, progress: bool | None = None
) -> Findings:
    """Makes a card of the raw readings in a U3M physics file."""
    with watching(threads, progress) as watch:
        return found(out, lambda folder: _native.fit_readings(path, folder, watch)).checked()
