"""A cloth in NVIDIA's Newton, on the CPU, where Warp runs its kernels on one thread."""

from collections.abc import Iterator
from typing import Any

import newton
import numpy as np
import warp as wp
from hanging import FRAME, Hanging
from sheet import Array

wp.config.log_level = wp.LOG_WARNING
# Contact with the body is a penalty, at which a vertex's own weight sinks it this far (m).
SINKING = 1e-5


def style3d(cloth: Hanging, substeps: int, iterations: int, drag: float) -> Iterator[Array]:
    builder, fabric = newton.ModelBuilder(up_axis=newton.Axis.Y), cloth.fabric
    newton.solvers.SolverStyle3D.register_custom_attributes(builder)
    # It takes panels that are anticlockwise, and a mirror image has the same yarns.
    flat = cloth.flat.copy()
    flat[np.linalg.det(flat[:, 1:] - flat[:, :1]) < 0, :, 0] *= -1
    # An equilateral hinge stores 3 √3 k θ²/2. The third stiffness is for the bias, where the others hardly count.
    bending = np.array([*fabric.bending, np.mean(fabric.bending)]) * 2 / 9
    newton.solvers.style3d.add_cloth_mesh(
        builder,
        **placed(cloth),
        panel_verts=flat.reshape(-1, 2).tolist(),
        panel_indices=list(range(flat.size // 2)),
        tri_aniso_ke=wp.vec3(*fabric.stretch, fabric.shear),
        edge_aniso_ke=wp.vec3(*bending),
    )
    model = finished(builder, cloth)
    solver = newton.solvers.SolverStyle3D(model, config=newton.solvers.SolverStyle3D.Config(iterations=iterations))
    if not cloth.body:
        solver.collision = None
    return frames(model, solver, substeps, drag)


def vbd(cloth: Hanging, substeps: int, iterations: int, drag: float) -> Iterator[Array]:
    builder, fabric = newton.ModelBuilder(up_axis=newton.Axis.Y), cloth.fabric
    # Its membrane is isotropic, and has the modulus 2μ if λ is zero.
    shear, hinges = float(np.mean(fabric.stretch)) / 2, cloth.hinge() / cloth.edge()
    builder.add_cloth_mesh(**placed(cloth), tri_ke=shear, tri_ka=0, tri_kd=0, edge_ke=hinges, edge_kd=0)
    sides = (cloth.flat[:, 1:] - cloth.flat[:, :1]).transpose(0, 2, 1)
    builder.tri_poses, builder.tri_areas = np.linalg.inv(sides).tolist(), cloth.flat_areas().tolist()
    builder.edge_rest_angle = [0.0] * len(builder.edge_rest_angle)
    builder.color(include_bending=True)
    model = finished(builder, cloth)
    solver = newton.solvers.SolverVBD(
        model,
        iterations=iterations,
        particle_enable_self_contact=bool(cloth.body),
        particle_self_contact_margin=0.002,
        particle_self_contact_gap=0.0015,
    )
    return frames(model, solver, substeps, drag)


def placed(cloth: Hanging) -> dict[str, Any]:
    still = {"pos": wp.vec3(), "rot": wp.quat_identity(), "vel": wp.vec3(), "scale": 1.0}
    mesh = {"vertices": cloth.start.points.tolist(), "indices": cloth.start.triangles.ravel().tolist()}
    return still | mesh | {"density": cloth.fabric.density, "particle_radius": max(cloth.fabric.thickness / 2, 1e-3)}


def finished(builder: Any, cloth: Hanging) -> Any:
    masses = cloth.masses()
    stiffness = 9.81 * masses.mean() / SINKING
    builder.particle_mass = np.where(cloth.pinned, 0, masses).tolist()
    for part in cloth.body:
        surface = newton.ModelBuilder.ShapeConfig(ke=stiffness, kd=0, mu=cloth.friction)
        builder.add_shape_mesh(-1, mesh=newton.Mesh(part.points, part.triangles.ravel()), cfg=surface)
    model = builder.finalize()
    model.soft_contact_ke, model.soft_contact_kd, model.soft_contact_mu = stiffness, 0, cloth.friction
    return model


def frames(model: Any, solver: Any, substeps: int, drag: float) -> Iterator[Array]:
    now, then, control, pipeline = model.state(), model.state(), model.control(), newton.CollisionPipeline(model)
    contacts = pipeline.contacts()
    while True:
        pipeline.collide(now, contacts)
        for _ in range(substeps):
            now.clear_forces()
            solver.step(now, then, control, contacts, FRAME / substeps)
            now, then = then, now
            now.particle_qd.numpy()[:] /= 1 + drag * FRAME / substeps
        yield now.particle_q.numpy().astype(float)
