"""The cloths at one moment, as arrays in SI units."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

if TYPE_CHECKING:
    from scipy.sparse import csc_array

Floats: TypeAlias = NDArray[np.float64]

FIELDS = tuple(_native.State.field_names())


def columns(named: Iterable[tuple[str, Sequence[float]]]) -> dict[str, Floats]:
    return {name: np.array(values, dtype=np.float64) for name, values in named}


class ClothState:
    """One cloth. Each name of `FIELDS`, such as `stress`, is also an attribute."""

    def __init__(self, state: _native.State, name: str, is_fine: bool = False) -> None:
        self._state, self._is_fine = state, is_fine
        self.name = name
        self.triangles: NDArray[np.int64] = np.frombuffer(state.triangles(name, is_fine), np.int64).reshape(-1, 3)
        """m × 3 indices of vertices, from zero."""

    @property
    def positions(self) -> Floats:
        """n × 3, in metres whatever the unit of the mesh's file."""
        return self.field("position")

    @property
    def fine(self) -> ClothState:
        """The same cloth on the surface that was solved, which is finer if its mesh adapted."""
        return ClothState(self._state, self.name, True)

    @property
    def fields(self) -> dict[str, Floats]:
        """Every field that it has."""
        return {name: values for name in FIELDS if (values := self.field(name)).size}

    def field(self, name: str) -> Floats:
        """A row for each vertex, or for each triangle if it is a history. It is empty if the cloth has none."""
        data, width = self._state.field(self.name, self._is_fine, name)
        values = np.frombuffer(data, np.float64)
        return values.reshape(-1, width) if width > 1 else values

    def __getattr__(self, name: str) -> Floats:
        if name not in FIELDS:
            raise AttributeError(f"a cloth has no {name!r}; its fields are {', '.join(FIELDS)}")
        return self.field(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *FIELDS]

    def __repr__(self) -> str:
        return f"<cloth {self.name!r} of {len(self.triangles)} triangles>"


class State:
    """Every cloth at one moment."""

    def __init__(self, state: _native.State) -> None:
        self._state = state

    @property
    def time(self) -> float:
        """In seconds, or the share of the loads in a static solve."""
        return self._state.time()

    @property
    def cloths(self) -> list[ClothState]:
        """In the scene's order."""
        return [self.cloth(name) for name in self._state.cloths()]

    def cloth(self, name: str | None = None) -> ClothState:
        """The cloth of that name, or else the first."""
        return ClothState(self._state, self._state.cloths()[0] if name is None else name)

    @property
    def energies(self) -> dict[str, float]:
        """Each energy and each entry of the ledger (J)."""
        return dict(self._state.energies())

    @property
    def forces(self) -> dict[str, Floats]:
        """The force of each support and obstacle on the cloths (N)."""
        return columns(self._state.forces())

    def mass_matrix(self) -> csc_array:
        """The diagonal matrix of the masses (kg), in the order of the Hessian."""
        from scipy.sparse import csc_array

        masses = np.frombuffer(self._state.masses(), np.float64)
        places = np.arange(len(masses) + 1)
        return csc_array((masses, places[:-1], places))

    def hessian(self) -> csc_array:
        """That of the potential, without supports or contact: each cloth's x, y and z by vertex, then its elements'."""
        from scipy.sparse import csc_array

        values, rows, starts = self._state.hessian()
        offsets = np.frombuffer(starts, np.int64)
        size = len(offsets) - 1
        return csc_array((np.frombuffer(values, np.float64), np.frombuffer(rows, np.int64), offsets), (size, size))
