"""A cloth in Blender, as its users sew one: flat panels for the rest shape, joined by sewing springs."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import bpy
import numpy as np
from hanging import Hanging
from sheet import Array

# Its gravity is a thousandth of the scene's for each frame squared, so this is its unit of force in SI.
FORCE = 1e-3
FRAMES = 100_000


def added(points: Array, edges: Any, triangles: Any) -> Any:
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(points.tolist(), edges, triangles.tolist())
    thing = bpy.data.objects.new("thing", mesh)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def cloth_modifier(cloth: Hanging, substeps: int, drag: float) -> Iterator[Array]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, fabric, edge = bpy.context.scene, cloth.fabric, cloth.edge()
    scene.gravity, scene.frame_end = (0, -9.81, 0), FRAMES
    for part in cloth.body:
        surface = added(part.points, [], part.triangles)
        surface.modifiers.new("body", "COLLISION")
        surface.collision.thickness_outer, surface.collision.cloth_friction = 1e-3, 80 * cloth.friction

    corners = np.column_stack([cloth.start.triangles.ravel(), cloth.flat.reshape(-1, 2)])
    copies, corner_of = np.unique(corners, axis=0, return_inverse=True)
    vertex_of = copies[:, 0].astype(int)
    seams = [(copy, copy + 1) for copy in np.flatnonzero(np.diff(vertex_of) == 0).tolist()]
    thing = added(cloth.start.points[vertex_of], seams, corner_of.reshape(-1, 3))
    thing.shape_key_add(name="start")
    flat = thing.shape_key_add(name="flat")
    flat.data.foreach_set("co", np.column_stack([copies[:, 1:], np.zeros(len(copies))]).ravel())
    flat.value = 0
    thing.vertex_groups.new(name="pinned").add(np.flatnonzero(cloth.pinned[vertex_of]).tolist(), 1, "REPLACE")

    modifier = thing.modifiers.new("cloth", "CLOTH")
    modifier.point_cache.frame_end = FRAMES
    settings, contact = modifier.settings, modifier.collision_settings
    settings.quality, settings.rest_shape_key, settings.vertex_group_mass = substeps, flat, "pinned"
    settings.use_sewing_springs, settings.sewing_force_max = True, 0
    settings.mass = cloth.masses().sum() / len(copies)
    # Springs on equilateral triangles have the modulus 2k/√3, and it divides k by their mean length.
    springs = FORCE * np.sqrt(3) / 2 * np.mean(fabric.stretch) * edge
    settings.tension_stiffness = settings.compression_stiffness = springs
    settings.tension_damping = settings.compression_damping = settings.bending_damping = settings.shear_damping = 0
    # A hinge pushes each far corner with a thirtieth of its stiffness, times its length and its angle.
    settings.bending_stiffness = FORCE * 30 * cloth.hinge() / (np.sqrt(3) / 2 * edge**2)
    # Its air pulls each vertex with a hundredth of this, times the move in a frame.
    settings.air_damping = 100 * settings.mass * drag * np.sqrt(FORCE)
    contact.use_collision = contact.use_self_collision = bool(cloth.body)
    contact.distance_min = contact.self_distance_min = 1e-3

    points, first_copies = np.zeros((len(copies), 3)), np.unique(vertex_of, return_index=True)[1]
    for frame in count(1):
        scene.frame_set(frame)
        thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices.foreach_get("co", points.ravel())
        yield points[first_copies]
