"""What a lab test, a fit or a study found."""

from __future__ import annotations

import csv
import io
import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._inputs import PathLike
from ._notebook import framed
from .errors import SolveError


@dataclass(frozen=True)
class Findings:
    """The command's results, in memory. They pickle, and a notebook shows their report."""

    summary: dict[str, Any]
    """As in `summary.json`."""
    files: dict[str, str] = field(repr=False)
    """The text of each table, plot, card and report, by its file's name."""
    card: _native.Card | None = field(default=None, repr=False)
    """What a fit gave."""

    def table(self, name: str) -> dict[str, NDArray[Any]]:
        """The columns of a CSV file, such as "sweep.csv". An empty cell among numbers is NaN."""
        headings, *rows = csv.reader(io.StringIO(self.files[name]))
        return {heading: _column([row[index] for row in rows]) for index, heading in enumerate(headings)}

    def report(self) -> str:
        """The report, as one page of HTML."""
        return self.files["report.html"]

    def _repr_html_(self) -> str:
        return framed(self.report())

    def checked(self) -> Findings:
        """Itself, unless some of the work failed."""
        if self.summary["error"] is None:
            return self
        error = SolveError(self.summary["error"])
        error.result = self
        raise error


def _column(cells: list[str]) -> NDArray[Any]:
    try:
        return np.array([float(cell or "nan") for cell in cells])
    except ValueError:
        return np.array(cells)


def found(out: PathLike | None, work: Callable[[Path], _native.Card | None]) -> Findings:
    """Reads what the work writes into `out`, or into a folder that is then removed."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch if out is None else out)
        card = work(folder)
        texts = [path for path in sorted(folder.iterdir()) if path.suffix in (".csv", ".svg", ".toml", ".html")]
        files = {path.name: path.read_text(encoding="utf-8") for path in texts}
        return Findings(json.loads((folder / "summary.json").read_text(encoding="utf-8")), files, card)
