"""A cloth that is to come to rest, as it is given to peers that step in time, and how their frames are judged."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sheet import Array, Sheet

FRAME = 1 / 60


@dataclass
class Fabric:
    density: float
    thickness: float
    # Both are along the pattern's u and v.
    stretch: tuple[float, float]
    bending: tuple[float, float]
    shear: float


@dataclass
class Hanging:
    start: Sheet
    # Each triangle's corners in the flat pattern.
    flat: Array
    fabric: Fabric
    pinned: NDArray[np.bool_]
    # With any, the cloth also meets itself.
    body: list[Sheet]
    friction: float = 0.0

    def softened(self, most: float) -> "Hanging":
        """With yarns no stiffer than this, as the users of these solvers have them."""
        u, v = self.fabric.stretch
        fabric = replace(self.fabric, stretch=(min(u, most), min(v, most)), shear=min(self.fabric.shear, most / 2))
        return replace(self, fabric=fabric)

    def flat_areas(self) -> Array:
        return np.array(np.abs(np.linalg.det(self.flat[:, 1:] - self.flat[:, :1])) / 2)

    def masses(self) -> Array:
        return np.bincount(self.start.triangles.ravel(), np.repeat(self.flat_areas(), 3)) * self.fabric.density / 3

    def edge(self) -> float:
        return float(np.linalg.norm(self.flat - np.roll(self.flat, 1, axis=1), axis=2).mean())

    def hinge(self) -> float:
        """The stiffness k of hinges that store k θ²/2, for equilateral triangles to have the mean rigidity."""
        return float(2 / np.sqrt(3) * np.mean(self.fabric.bending))


def is_at_rest(frames: list[Array]) -> bool:
    """Whether nothing has moved 0.1 mm in ten frames."""
    return len(frames) > 10 and bool(np.abs(frames[-1] - frames[-11]).max() < 1e-4)


def follow(
    frames: Iterator[Array], error: Callable[[Array], float], enough: float, patience: float
) -> tuple[float, float]:
    """The last frame's error, and the seconds since which it has been small `enough`, or else those of the whole run.

    That ends once the cloth is at rest. The first frame is not timed, since it compiles the solver.
    """
    seen, seconds = [next(frames)], [0.0]
    while seconds[-1] < patience and not is_at_rest(seen):
        started = time.perf_counter()
        seen.append(next(frames))
        seconds.append(seconds[-1] + time.perf_counter() - started)
        if not np.isfinite(seen[-1]).all():
            raise ArithmeticError("it went unstable")
    since = len(seen) - 1
    while since > 0 and error(seen[since]) <= enough and error(seen[since - 1]) <= enough:
        since -= 1
    return error(seen[-1]), seconds[since]
