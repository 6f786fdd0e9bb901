//! Frames, and the last state, for other programs.

use std::fs::OpenOptions;
use std::io::Write;
use std::{fs, io};

use nalgebra::Rotation3;

use crate::description::{Export, Frames};
use crate::geometry::mesh::Mesh;
use crate::io::formats::{glb, pc2, vtu};
use crate::io::output::error::{RunError, failed};
use crate::io::output::folder::Folder;
use crate::numerics::math::bounds;
use crate::results::{ClothState, FIELDS, Field, FieldValues};
use crate::solve::Scene;
use crate::state::State;

fn frame_name(cloth: &str, frame: usize, extension: &str) -> String {
    format!("frames/{cloth}_{frame:05}.{extension}")
}

fn cache_name(cloth: &str) -> String {
    format!("{cloth}.pc2")
}

/// A point cache grows under this name until the run ends.
fn growing_name(cloth: &str) -> String {
    format!("{cloth}.pc2.unfinished")
}

/// The files that frames of these `cloths` could replace, and the point caches that the `scene` asks for.
pub fn frames_there(folder: &Folder, scene: &Scene, cloths: &[&str]) -> Vec<String> {
    let mut names = folder.list("frames/");
    names.retain(|name| cloths.iter().any(|cloth| name.starts_with(&format!("frames/{cloth}_"))));
    if scene.output.frames.contains(&Frames::Pc2) {
        names.extend(scene.model.0.pieces.iter().map(|piece| cache_name(&piece.name)));
    }
    names
}

/// One of the frames up to this step that is not in the folder, if there is one.
pub fn missing_frame(folder: &Folder, scene: &Scene, state: &State, steps: usize) -> Option<String> {
    let is_missing = |name: &String| !folder.path(name).exists();
    let of_format = |format: &Frames, cloth: &str| {
        let series = |extension| {
            (0..=steps / scene.output.every).map(|frame| frame_name(cloth, frame, extension)).find(is_missing)
        };
        match format {
            Frames::Obj => series("obj"),
            Frames::Vtu => series("vtu"),
            Frames::Pc2 => {
                Some(cache_name(cloth)).filter(|name| is_missing(name) && is_missing(&growing_name(cloth)))
            }
        }
    };
    scene
        .output
        .frames
        .iter()
        .find_map(|format| state.cloths().find_map(|cloth| of_format(format, cloth.name())))
}

pub fn write_frame(folder: &Folder, scene: &Scene, state: &State, frame: usize) -> Result<(), RunError> {
    scene.output.frames.iter().try_for_each(|format| match format {
        Frames::Obj => folder.write_meshes(state, |cloth| frame_name(cloth, frame, "obj")),
        Frames::Vtu => state
            .fine_cloths()
            .try_for_each(|cloth| write_vtu(folder, &frame_name(cloth.name(), frame, "vtu"), cloth)),
        Frames::Pc2 => state.cloths().try_for_each(|cloth| append_to_cache(folder, cloth, frame)),
    })
}

fn append_to_cache(folder: &Folder, cloth: ClothState<'_>, frame: usize) -> Result<(), RunError> {
    let path = folder.path(&growing_name(cloth.name()));
    // A run that is resumed after it had ended takes its finished cache up again.
    let is_finished = frame > 0 && !path.exists();
    if frame == 0 || is_finished {
        folder.note(&growing_name(cloth.name()))?;
    }
    if is_finished {
        fs::rename(folder.path(&cache_name(cloth.name())), &path).map_err(failed(&path))?;
    }
    // Blender leaves out an OBJ's vertices that are in no face, such as a seam's second lip, and the counts must agree.
    let (mesh, all) = (cloth.mesh(), cloth.positions());
    let mut is_kept = vec![mesh.triangles.is_empty(); all.len()];
    let trims = mesh.trims.iter().flat_map(|trims| &trims.triangles);
    mesh.triangles.iter().chain(trims).flatten().for_each(|&vertex| is_kept[vertex] = true);
    let positions: Vec<_> =
        all.iter().zip(is_kept).filter(|entry| entry.1).map(|entry| entry.0 / mesh.unit).collect();
    let file = OpenOptions::new().write(true).create(true).truncate(false).open(&path);
    file.and_then(|mut file| pc2::append(&mut file, frame, &positions)).map_err(failed(&path))
}

fn write_vtu(folder: &Folder, name: &str, cloth: ClothState<'_>) -> Result<(), RunError> {
    let vectors =
        [("displacement", Field::Displacement), ("velocity", Field::Velocity), ("reaction", Field::Reaction)];
    let mut fields: Vec<vtu::Field> =
        vectors.map(|(name, field)| (name, 3, cloth.field(field).values)).into();
    for (field, names) in [
        (Field::Stress, &["n1", "n2", "n12"][..]),
        (Field::Extension, &["warp_strain", "weft_strain"]),
        (Field::PrincipalStress, &["n_major", "n_minor"]),
        (Field::PrincipalDirections, &["major_direction", "minor_direction"]),
        (Field::AirPressure, &["air_pressure"]),
        (Field::Wrinkling, &["wrinkling"]),
    ] {
        let FieldValues { width, values } = cloth.field(field);
        let each = width / names.len();
        let part = |index: usize| {
            values.chunks(width).flat_map(|row| &row[index * each..][..each]).copied().collect()
        };
        fields.extend(
            names.iter().enumerate().filter(|_| each > 0).map(|(index, &name)| (name, each, part(index))),
        );
    }
    fields.extend(FIELDS.iter().zip(cloth.fields()).map(|(field, values)| (field.0, 1, values)));
    folder.write(name, |out| vtu::write(out, &cloth.positions(), cloth.mesh().triangles(), &fields))
}

/// Ends the series of frames, and writes the last state, which is that after `steps`.
pub fn finish(folder: &Folder, scene: &Scene, state: &State, steps: usize) -> Result<(), RunError> {
    for name in state.cloths().map(|cloth| cloth.name()) {
        if scene.output.frames.contains(&Frames::Vtu) {
            let frames = (0..=steps)
                .step_by(scene.output.every)
                .enumerate()
                .map(|(frame, step)| (scene.settings.time(step), frame_name(name, frame, "vtu")));
            folder.write(&format!("{name}.pvd"), |out| vtu::write_series(out, frames))?;
        }
        let growing = folder.path(&growing_name(name));
        if growing.exists() {
            folder.note(&cache_name(name))?;
            fs::rename(&growing, folder.path(&cache_name(name))).map_err(failed(&growing))?;
        }
    }
    scene.output.exports.iter().try_for_each(|format| match format {
        Export::Vtu => state
            .fine_cloths()
            .try_for_each(|cloth| write_vtu(folder, &format!("{}.vtu", cloth.name()), cloth)),
        Export::Glb => {
            folder.write("scene.glb", |out| glb::write(out, &meshes(state, scene.output.up.upright())))
        }
        Export::Hessian => folder.write("hessian.mtx", |out| write_hessian(out, state)),
    })
}

/// In Matrix Market's format.
fn write_hessian(out: &mut dyn Write, state: &State) -> io::Result<()> {
    let lower = state.hessian().lower_triangle();
    writeln!(out, "%%MatrixMarket matrix coordinate real symmetric")?;
    writeln!(out, "{0} {0} {1}", lower.nrows(), lower.nnz())?;
    lower
        .triplet_iter()
        .try_for_each(|(row, column, value)| writeln!(out, "{} {} {value:e}", row + 1, column + 1))
}

/// The cloths and the obstacles where they are, with y up as glTF has it.
fn meshes(state: &State, upright: Rotation3<f64>) -> Vec<(&str, Mesh)> {
    let mut meshes: Vec<_> = state
        .fine_cloths()
        .map(|cloth| (cloth.name(), Mesh { positions: cloth.positions(), ..cloth.mesh().clone() }))
        .collect();
    let near = bounds(&meshes.iter().flat_map(|mesh| bounds(&mesh.1.positions)).collect::<Vec<_>>());
    let outlines = state.model.0.placed_outlines(near, &state.contact.obstacles);
    meshes.extend(
        state.obstacles().zip(outlines).filter_map(|(obstacle, mesh)| Some((obstacle.name(), mesh?))),
    );
    meshes.into_iter().map(|(name, mesh)| (name, mesh.mapped(|at| upright.inverse() * at))).collect()
}
