"""A sheet of triangles, and what is measured on it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Array = NDArray[np.float64]


@dataclass
class Sheet:
    points: Array
    triangles: NDArray[np.int64]

    @staticmethod
    def load(path: Path) -> "Sheet":
        lines = [line.split() for line in path.read_text().splitlines()]
        points = [words[1:] for words in lines if words[0] == "v"]
        faces = [[int(word.split("/")[0]) - 1 for word in words[1:]] for words in lines if words[0] == "f"]
        return Sheet(np.array(points, float), np.array(faces))

    def save(self, path: Path) -> None:
        with path.open("w") as file:
            np.savetxt(file, self.points, "v %.17g %.17g %.17g")
            np.savetxt(file, self.triangles + 1, "f %d %d %d")

    @staticmethod
    def pattern(path: Path) -> Array:
        """The UVs at each triangle's corners."""
        lines = [line.split() for line in path.read_text().splitlines()]
        uvs = np.array([words[1:3] for words in lines if words[0] == "vt"], float)
        return uvs[[[int(word.split("/")[1]) - 1 for word in words[1:]] for words in lines if words[0] == "f"]]

    def distance(self, a: Array, b: Array) -> float:
        """The root mean square by area."""
        return float(np.sqrt(np.average(((a - b) ** 2).sum(axis=1), weights=self.areas())))

    def areas(self) -> Array:
        """A third of each vertex's triangles."""
        a, b, c = self.points[self.triangles].transpose(1, 0, 2)
        thirds = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 6
        return np.bincount(self.triangles.ravel(), np.repeat(thirds, 3)).astype(float)

    def center(self, moved: Array) -> Array:
        return np.array(np.average(moved, axis=0, weights=self.areas()))

    def strain(self, moved: Array) -> float:
        """The 99th percentile over the edges."""
        ends = self.triangles.ravel(), np.roll(self.triangles, 1, axis=1).ravel()
        now, rest = (np.linalg.norm(at[ends[0]] - at[ends[1]], axis=1) for at in (moved, self.points))
        return float(np.percentile(np.abs(now / rest - 1), 99))

    def drape_coefficient(self, moved: Array, support: float, radius: float) -> float:
        pixels = 4000
        image = Image.new("1", (pixels, pixels))
        draw = ImageDraw.Draw(image)
        for corners in (moved[:, [0, 2]] / radius + 1)[self.triangles] * pixels / 2:
            draw.polygon(corners.ravel().tolist(), fill=1)
        area = np.asarray(image).mean() * 4 * radius**2
        return float((area / np.pi - support**2) / (radius**2 - support**2))
