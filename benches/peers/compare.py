"""Runs selvedge and its peers in turn on the same scenes, and prints their errors and wall times."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import with_blender
import with_mujoco
import with_newton
import with_ngsolve
import with_selvedge
from hanging import Fabric, Hanging, follow
from sheet import Array, Sheet
from with_mujoco import Material, Setup

DRAPE = "benches/scenes/drape.toml"
# A peer that steps in time is given this many times selvedge's seconds.
PATIENCE = 10
# What the wool's sheet lacks, at values that are usual for a suiting.
WHOLE_SHEET = "{LT=0.65,RT=65,2HG=1.0,2HG5=2.2}"
REAL_SIZES = {
    "skirt": ["examples/long-skirt.toml"],
    "measured": ["examples/long-skirt.toml", f"cloth.fabric={{card='wool-plain',kes={WHOLE_SHEET}}}"],
    "table": ["benches/scenes/table.toml"],
    "curtain": ["examples/curtain.toml"],
    "shirt": ["examples/shirt.toml"],
    "dress": ["benches/scenes/dress.toml"],
    "jumpsuit": ["benches/scenes/jumpsuit.toml"],
    # It has ten times the area.
    "hall": ["benches/scenes/table.toml", "cloth.mesh.disc.radius=2.403", "obstacle.cylinder.radius=1.455"],
}


def show(solver: str, result: str, seconds: float) -> None:
    print(f"  {solver:<46}{result:<58}{seconds:9.3f} s", flush=True)


def cantilever() -> None:
    scene, elastica = "examples/cantilever.toml", 0.07001997

    def error(drop: float) -> str:
        return f"tip drop {100 * (drop / elastica - 1):+.3f} %"

    for name, overrides in [
        ("its own mesh", ["cloth.mesh={rectangle=[0.1,0.02]}"]),
        ("flat triangles of 3.3 mm", ["cloth.mesh.edge=3.3mm"]),
    ]:
        ours = min((with_selvedge.solve(scene, *overrides) for _ in range(3)), key=lambda result: result.seconds)
        show(f"selvedge, {name}", error(-ours.summary["probes"]["tip_y"]), ours.seconds)
    for cells, steps in [(4, 5), (5, 3), (5, 5)]:
        name = f"NGSolve, {2 * cells} triangles, {steps} load steps"
        try:
            drop, seconds = with_ngsolve.tip_drop((0.1, 0.02), 0.2 * 9.81, 2000, 196.2e-6, cells, steps)
            show(name, error(drop), seconds)
        except ArithmeticError as failure:
            show(name, str(failure), np.nan)
    # Two pinned rows make its clamp.
    sheet = with_selvedge.mesh_of(scene, "cloth.mesh={rectangle=[0.1025,0.02],cells=[41,8],origin=[-0.0025,0,0]}")
    setup = Setup(1 / 60, 10, drag=20, settles=True)
    points, seconds, _ = with_mujoco.solve(sheet, Material(0.2, 2000, 0, 196.2e-6), sheet.points[:, 0] < 1e-9, setup)
    show("MuJoCo, implicit", error(-points[sheet.points[:, 0] > 0.0999, 1].mean()), seconds)


def swing() -> None:
    scene = "benches/scenes/swing.toml"
    grid = "cloth.mesh.cells=[64,64]"
    sheet = with_selvedge.mesh_of(scene, grid)
    pinned = np.isin(np.arange(len(sheet.points)), [0, 4160])
    material = Material(0.2, 2000, 0.3, 1e-5)
    reference, seconds, _ = with_mujoco.solve(sheet, material, pinned, Setup(1 / 18000, 1, implicit=False))

    def error(points: Array) -> str:
        distance = np.linalg.norm(sheet.center(points) - sheet.center(reference))
        return f"centre {100 * distance:.1f} cm off, strain {100 * sheet.strain(points):.2f} %"

    show("MuJoCo, explicit, 18,000 steps", error(reference), seconds)
    ours = with_selvedge.solve(scene)
    center = np.array([ours.summary["probes"][f"center_{axis}"] for axis in "xyz"])
    distance = np.linalg.norm(center - sheet.center(reference))
    show(f"selvedge, {ours.summary['steps']} steps", f"centre {100 * distance:.1f} cm off", ours.seconds)
    points, seconds, _ = with_mujoco.solve(sheet, material, pinned, Setup(1 / 60, 1))
    show("MuJoCo, implicit, 60 steps", error(points), seconds)


@cache
def peers_drape() -> tuple[Sheet, Array, float]:
    """The mesh, MuJoCo's drape of it, and its seconds, which are the unit of the real sizes."""
    sheet = with_selvedge.mesh_of(DRAPE)
    pinned = np.linalg.norm(sheet.points, axis=1) < 0.09 + 1e-6
    setup = Setup(1 / 60, 10, drag=20, settles=True)
    points, seconds, _ = with_mujoco.solve(sheet, Material(0.135, 2000, 0.3, 3e-6), pinned, setup)
    return sheet, points, seconds


def drape() -> None:
    sheet, points, seconds = peers_drape()
    show("MuJoCo, implicit", f"coefficient {sheet.drape_coefficient(points, 0.09, 0.15):.3f}", seconds)
    with tempfile.TemporaryDirectory() as folder:
        sheet.save(path := Path(folder, "disc.obj"))
        for name, overrides in [("the same mesh file", [f"cloth.mesh='{path}'"]), ("the same triangles", [])]:
            ours = with_selvedge.solve(DRAPE, *overrides)
            coefficient = sheet.drape_coefficient(ours.points, 0.09, 0.15)
            show(f"selvedge, {name}", f"coefficient {coefficient:.3f}, stable: {ours.summary['stable']}", ours.seconds)


def race(ours: with_selvedge.Result, error: Callable[[Array], float], peers: dict[str, Iterator[Array]]) -> None:
    enough = error(ours.points)
    show("selvedge", f"{enough:.3g} off", ours.seconds)
    for name, frames in peers.items():
        last, seconds = follow(frames, error, enough, PATIENCE * ours.seconds)
        show(name, f"{last:.3g} off", seconds)


def woven() -> None:
    """The error is that of the drape coefficient."""
    scene = "benches/scenes/woven.toml"
    ours, sheet = with_selvedge.solve(scene), with_selvedge.mesh_of(scene, "cloth.mesh.edge=5mm")
    x, _, z = sheet.points.T
    overhang = (np.hypot(x, z) - 0.09) / 0.06
    waves = 1e-3 * np.maximum(overhang, 0) ** 2 * np.cos(8 * np.arctan2(z, x))
    start, flat = Sheet(np.column_stack([x, waves, z]), sheet.triangles), np.column_stack([x, z])[sheet.triangles]
    disc = Hanging(start, flat, Fabric(0.162, 3e-4, (8000, 8000), (2.5e-6, 2.5e-6), 42), overhang < 1e-5, [])

    def error(points: Array) -> float:
        mesh = ours.sheet if points is ours.points else sheet
        return abs(mesh.drape_coefficient(points, 0.09, 0.15) - 0.329)

    peers = {
        "Newton, Style3D": with_newton.style3d(disc.softened(100), substeps=40, iterations=2, drag=20),
        "Newton, VBD": with_newton.vbd(disc.softened(1000), substeps=60, iterations=1, drag=20),
        "Blender": with_blender.cloth_modifier(disc.softened(800), substeps=30, drag=20),
    }
    race(ours, error, peers)


def garment() -> None:
    """The error is the distance from a fine solve (mm)."""
    scene = "benches/scenes/shirt.toml"
    start, flat, body = with_selvedge.sewn(scene)
    fine = with_selvedge.solve(scene, "solve.shape_error=2mm")
    shirting = Fabric(0.135, 3e-4, (4e3, 8e3), (5e-6, 8e-6), 40)
    shirt = Hanging(start, flat, shirting, np.zeros(len(start.points), bool), body, friction=0.5).softened(100)

    def error(points: Array) -> float:
        return 1e3 * start.distance(points, fine.points)

    show("selvedge, fine", f"estimate {1e3 * fine.summary['shape_error']:.2g}", fine.seconds)
    show("the sewn start", f"{error(start.points):.3g} off", 0)
    peers = {
        "Newton, Style3D": with_newton.style3d(shirt, substeps=20, iterations=2, drag=5),
        "Newton, VBD": with_newton.vbd(shirt, substeps=20, iterations=2, drag=30),
        "Blender": with_blender.cloth_modifier(shirt, substeps=20, drag=40),
    }
    race(with_selvedge.solve(scene), error, peers)


def cusick() -> None:
    ours = with_selvedge.command("lab", "cusick", "wool-plain")
    result = f"{ours.seconds / peers_drape()[2]:.1f} drapes, coefficient {ours.summary['drape_coefficient']:.3f}"
    show("selvedge, four specimens", result, ours.seconds)


def real_size(scene: str, *overrides: str) -> None:
    ours = with_selvedge.solve(scene, *overrides)
    summary = ours.summary
    result = f"{ours.seconds / peers_drape()[2]:.1f} drapes, {ours.gigabytes:.2f} GB, stable: {summary['stable']}"
    size = f"{summary['unknowns']} unknowns, {summary['newton_iterations']} iterations"
    show(size, f"{result}, error {1e3 * summary['shape_error']:.1f} mm", ours.seconds)
    for stage in summary["stages"]:
        if stage["wall_seconds"] > 0.01 * ours.seconds:
            work = f"{stage['unknowns']} unknowns, {stage['newton_iterations']} iterations"
            show(f"  {stage['name']}", work, stage["wall_seconds"])
    for warning in summary["warnings"]:
        print(f"    {warning}")


def warm() -> None:
    """Each change starts from the shirt's own result."""
    scene, corner = "examples/shirt.toml", "cloth.reshape.front.corner"
    with tempfile.TemporaryDirectory() as folder:
        first = with_selvedge.solve(scene, keep=Path(folder))
        show("afresh", f"{first.summary['newton_iterations']} iterations", first.seconds)
        for name, overrides in [
            ("a heavier fabric", ["cloth.fabric.density=150 g/m2"]),
            ("a rounder hem", ["cloth.reshape.front.round.0=1cm"]),
            ("a wider hem", [f"{corner}.0.x=-1cm", f"{corner}.1.x=1cm"]),
            ("a larger bust", ["obstacle.mannequin.bust=96cm"]),
        ]:
            ours = with_selvedge.solve(scene, *overrides, start=Path(folder))
            result = f"{ours.summary['newton_iterations']} iterations, {ours.seconds / first.seconds:.2f} of the time"
            show(name, result, ours.seconds)


def sphere() -> None:
    scene = "benches/scenes/sphere.toml"
    sheet, ours = with_selvedge.mesh_of(scene), with_selvedge.solve(scene)
    duration = ours.summary["time"]
    show("selvedge", f"to {duration} s, centre at y = {sheet.center(ours.points)[1]:.3f} m", ours.seconds)
    ball = '<geom type="sphere" size="0.25" friction="0.4"/>'
    material, pinned = Material(0.2, 2000, 0.3, 1e-4), np.zeros(len(sheet.points), bool)
    for steps in (10, 60):
        setup = Setup(duration / steps, duration, drag=10, obstacles=ball, patience=2 * ours.seconds)
        points, seconds, reached = with_mujoco.solve(sheet, material, pinned, setup)
        show(
            f"MuJoCo, IPC, {steps} steps", f"to {reached:.2f} s, centre at y = {sheet.center(points)[1]:.3f} m", seconds
        )


def flag() -> None:
    ours = with_selvedge.solve("examples/moon-flag.toml", "output.frames=[]")
    show("selvedge", f"4 s in {ours.summary['newton_iterations']} iterations", ours.seconds)


def scaling() -> None:
    for cells, threads in [(99, 1), (99, None), (315, None)]:
        ours = with_selvedge.solve("benches/scenes/hung.toml", f"cloth.mesh.cells=[{cells},{cells}]", threads=threads)
        result = f"{ours.summary['newton_iterations']} iterations, {ours.gigabytes:.2f} GB"
        show(f"selvedge, {len(ours.points)} vertices, {threads or 'all'} threads", result, ours.seconds)


CASES: dict[str, Callable[[], None]] = {
    case.__name__: case for case in (cantilever, swing, drape, woven, garment, cusick, warm, sphere, flag, scaling)
}
CASES |= {name: partial(real_size, *scene) for name, scene in REAL_SIZES.items()}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(CASES):
        sys.exit(f"there is no case {unknown.pop()}; there are {', '.join(CASES)}")
    for name in sys.argv[1:] or CASES:
        print(name)
        CASES[name]()
