//! What a garment's mesh holds besides its triangles: trims, threads, and pieces that are their own pattern.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use nalgebra::Rotation2;

use crate::description::{Cloth, CutCloth, Direction, Lips, ModelError, Part, Rest, Seam};
use crate::element::YarnFrame;
use crate::geometry::collision::Lone;
use crate::geometry::mesh::{Mesh, Rider, Surface, Trims};
use crate::numerics::math::{Groups, Vec2, Vec3, extent};
use crate::numerics::sorting::Sorting;

/// A trim has under this share of the mesh's area, and lies within that share of the mesh's size from the cloth.
const TRIM: f64 = 0.02;
/// A trim that is longer than this share of the mesh's size, as a row of stitches is, bends with the cloth.
const RIGID: f64 = 0.1;
/// A piece is flat if it unrolls with no edge's length changed by over this share.
const FLAT: f64 = 0.01;

impl CutCloth {
    /// With the seams that its loose edges stand for, its trims set apart, and a flat pattern for its seams.
    pub(crate) fn with_mesh_read(mut self) -> Result<Self, ModelError> {
        let Some(mut mesh) = self.mesh.take() else { return Ok(self) };
        let found = take_seams(&mut mesh, &self.seams);
        self.seams.extend(found);
        mesh = with_trims_apart(mesh, &self.seams);
        // A mesh that cannot be cleaned is refused when it is built.
        if !self.seams.is_empty()
            && self.rest != Rest::Uv
            && let Ok(cleaned) = mesh.clean()
        {
            match unrolled(&self, &cleaned.surface)? {
                Ok(uvs) => {
                    let uv = |vertex: usize| uvs[cleaned.vertex_of[vertex]];
                    mesh.uvs = mesh.triangles.iter().map(|corners| corners.map(uv)).collect();
                    (self.uv_unit, self.warp) = (Some(1.0), Vec3::x());
                }
                Err(face) => Part::Key("rest").require(
                    !mesh.uvs.is_empty(),
                    format!("seams need a flat pattern, but the piece of face {face} is not flat, and has no UVs"),
                    "give the pieces as they are cut, or their pattern as UVs; or merge the lips' vertices in a mesh editor",
                )?,
            }
            self.rest = Rest::Uv;
        }
        Ok(Self { mesh: Some(mesh), ..self })
    }
}

/// Takes the seams that a mesh's threads stand for, but for those whose ends `stated` seams already have.
fn take_seams(mesh: &mut Mesh, stated: &[Seam]) -> Vec<Seam> {
    let threads = mesh.notes.as_ref().map_or(&[][..], |notes| &notes.lines);
    let Some(Ok(cleaned)) = (!threads.is_empty()).then(|| mesh.clean()) else { return Vec::new() };
    let threads = Vec::from_iter(threads.iter().map(|ends| ends.map(|end| cleaned.vertex_of[end])));
    let (seams, unused) = cleaned.surface.seams_of(&threads);
    if let Some(notes) = &mut mesh.notes {
        notes.lines.truncate(unused);
    }
    let index_of = HashMap::<_, _>::from_iter(
        (0..mesh.positions.len()).rev().map(|index| (cleaned.vertex_of[index], index)),
    );
    let listed = |lip: Vec<usize>| lip.iter().map(|vertex| index_of[vertex]).collect();
    let sewn = BTreeSet::from_iter(
        stated.iter().flat_map(vertices).filter_map(|index| cleaned.vertex_of.get(index)),
    );
    let is_new = |lips: &[Vec<usize>; 2]| {
        !lips.iter().all(|lip| sewn.contains(&lip[0]) && sewn.contains(&lip[lip.len() - 1]))
    };
    seams
        .into_iter()
        .filter(is_new)
        .map(|lips| Seam::of_vertices(lips.map(listed).into(), Direction::Same))
        .collect()
}

fn vertices(seam: &Seam) -> Vec<usize> {
    if let Lips::Vertices(lips) = &seam.lips { lips.concat() } else { Vec::new() }
}

/// A trim is a small part that is joined to nothing, lies on the cloth, and is in a group that no large part is in.
fn with_trims_apart(mesh: Mesh, seams: &[Seam]) -> Mesh {
    if mesh.groups.is_empty() {
        return mesh;
    }
    let (mut joined, twins) = (Groups::new(mesh.positions.len()), mesh.first_copies());
    for corners in &mesh.triangles {
        corners
            .iter()
            .flat_map(|&vertex| [vertex, twins[vertex]])
            .for_each(|vertex| joined.join(corners[0], vertex));
    }
    for seam in seams {
        let sewn = Vec::from_iter(vertices(seam).into_iter().filter(|&vertex| vertex < mesh.positions.len()));
        sewn.iter().for_each(|&vertex| joined.join(sewn[0], vertex));
    }
    let mut parts = BTreeMap::<_, Vec<usize>>::new();
    (0..mesh.triangles.len()).for_each(|triangle| {
        parts.entry(joined.leader(mesh.triangles[triangle][0])).or_default().push(triangle)
    });
    let area = |part: &Vec<usize>| {
        let corners =
            part.iter().map(|&triangle| mesh.triangles[triangle].map(|vertex| mesh.positions[vertex]));
        corners.map(|[a, b, c]| (b - a).cross(&(c - a)).norm()).sum::<f64>()
    };
    let whole: f64 = parts.values().map(area).sum();
    let (mut small, large): (Vec<_>, Vec<_>) =
        parts.into_values().partition(|part| area(part) < TRIM * whole);
    let of_cloth = BTreeSet::from_iter(large.iter().flatten().map(|&triangle| mesh.faces[triangle]));
    let trim_groups = mesh.groups.values().filter(|faces| faces.iter().all(|face| !of_cloth.contains(face)));
    let apart = BTreeSet::from_iter(trim_groups.flatten());
    small.retain(|part| apart.contains(&mesh.faces[part[0]]));
    if small.is_empty() || large.is_empty() {
        return mesh;
    }

    let (cloth, size) =
        (Lone::new(&mesh.clone().with_faces(|face| of_cloth.contains(&face))), extent(&mesh.positions));
    let (mut riders, mut triangles) = (Vec::new(), Vec::new());
    for part in small {
        let vertices = BTreeSet::from_iter(part.iter().flat_map(|&triangle| mesh.triangles[triangle]));
        let points = Vec::from_iter(vertices.iter().map(|&vertex| mesh.positions[vertex]));
        let Some(near) = points.iter().find_map(|&point| cloth.nearest(point, TRIM * size)) else { continue };
        let middle =
            (extent(&points) < RIGID * size).then(|| points.iter().sum::<Vec3>() / points.len() as f64);
        let host =
            |vertex: usize| cloth.nearest(middle.unwrap_or(mesh.positions[vertex]), size).unwrap_or(near);
        riders.extend(vertices.iter().map(|&vertex| Rider::new(vertex, host(vertex), &mesh.positions)));
        triangles.extend(part);
    }
    let faces = BTreeSet::from_iter(triangles.iter().map(|&triangle| mesh.faces[triangle]));
    let Mesh { triangles, faces: numbers, uvs, .. } = mesh.clone().with_faces(|face| faces.contains(&face));
    let trims = Trims { triangles, faces: numbers, uvs, riders };
    Mesh { trims: Some(Arc::new(trims)), ..mesh.with_faces(|face| !faces.contains(&face)) }
}

/// Each vertex's place once its piece is unrolled with the warp along x; or a face at which that cannot be done.
fn unrolled(cloth: &Cloth, surface: &Surface) -> Result<Result<Vec<Vec2>, usize>, ModelError> {
    let (mut uvs, mut seeds) =
        (vec![None; surface.positions.len()], Vec::from_iter(0..surface.triangles.len()));
    let tilt = |&triangle: &usize| surface.area_vector(triangle).normalize().dot(&cloth.warp).abs();
    seeds.order_by(|a, b| tilt(a).total_cmp(&tilt(b)));
    let any_frame = |triangle: usize| {
        let corners = surface.corners(triangle);
        YarnFrame::new(corners, corners[1] - corners[0])
    };
    let flat = |YarnFrame { sides, .. }: YarnFrame| [Vec2::zeros(), sides[2], -sides[1]];
    let (mut is_laid, mut right) = (vec![false; seeds.len()], 0.0_f64);
    for seed in seeds {
        if std::mem::replace(&mut is_laid[seed], true) {
            continue;
        }
        let is_isotropic = cloth.material.fabric().is_some_and(|fabric| fabric.is_isotropic());
        let frame =
            YarnFrame::new(surface.corners(seed), cloth.warp).or(any_frame(seed).filter(|_| is_isotropic));
        let frame = frame.ok_or_else(|| {
            let problem = format!(
                "the warp {:?} has no direction in the plane of face {}",
                cloth.warp.as_slice(),
                surface.faces[seed]
            );
            Part::Key("warp").error(problem, "set `warp` to a direction that is normal to no piece")
        })?;
        let (mut pending, mut piece) = (VecDeque::from([(seed, flat(frame))]), Vec::new());
        while let Some((triangle, corners)) = pending.pop_front() {
            for (vertex, uv) in surface.triangles[triangle].into_iter().zip(corners) {
                if uvs[vertex].is_none() {
                    uvs[vertex] = Some(uv);
                    piece.push(vertex);
                }
            }
            let place = |vertex: usize| {
                corners[surface.triangles[triangle].iter().take_while(|&&other| other != vertex).count()]
            };
            for wing in surface.sides[triangle].iter().flat_map(|&edge| surface.edges[edge].wings()) {
                let Some(unturned) = any_frame(wing.triangle).map(flat).filter(|_| !is_laid[wing.triangle])
                else {
                    continue;
                };
                let ([from, to], first) = (surface.ends(wing).map(place), unturned[(wing.corner + 1) % 3]);
                let turn =
                    Rotation2::rotation_between(&(unturned[(wing.corner + 2) % 3] - first), &(to - from));
                is_laid[wing.triangle] = true;
                pending.push_back((wing.triangle, unturned.map(|at| from + turn * (at - first))));
            }
        }
        // The pieces lie side by side, so that the UVs can be drawn.
        let xs = || piece.iter().filter_map(|&vertex| uvs[vertex]).map(|uv| uv.x);
        let (low, high) = (xs().fold(0.0, f64::min), xs().fold(0.0, f64::max));
        piece.iter().for_each(|&vertex| uvs[vertex] = uvs[vertex].map(|uv| uv + Vec2::x() * (right - low)));
        right += 1.1 * (high - low);
    }
    let uvs = Vec::from_iter(uvs.into_iter().map(Option::unwrap_or_default));
    let strained = surface.edges.iter().find(|edge| {
        ((uvs[edge.ends[1]] - uvs[edge.ends[0]]).norm() / surface.along(edge).norm() - 1.0).abs() > FLAT
    });
    Ok(strained.map_or(Ok(uvs), |edge| Err(surface.faces[edge.first.triangle])))
}
