//! An `[[obstacle]]` table: its mesh, and its poses, which are the meshes of its keyframes or a recording.

use std::sync::Arc;

use super::mesh;
use crate::description::{Deforming, Form, Mannequin, Obstacle, Placing, Pose, Recording};
use crate::document::{InputError, Table, Value};
use crate::geometry::mesh::Mesh;
use crate::io::formats::poses::{PoseFiles, check_topology};
use crate::schema::{ByHand, Context, Keys, Stated, Unit, refuse_keys};

impl ByHand for Obstacle {
    fn by_hand(table: Table<'_>, context: &mut Context) -> Result<Self, InputError> {
        let files = Deforming::read_keys(table, Unit::NONE, context)?;
        let shaped = match table.one_of(&[Form::names(), vec!["mannequin"]].concat())? {
            ("mesh", value) => Self::mesh(mesh::mesh(value, &files.placing, context)?),
            ("mannequin", value) => {
                let made = Mannequin::read(value, Unit::NONE, context)?.mesh();
                let made = made.map_err(|error| value.error(error.problem, error.remedy))?;
                let standing = made.mapped(|at| context.up.upright() * at);
                Self::measured(mesh::placed(value, standing, &files.placing)?, context.up.axis())
            }
            _ => Self::stating(
                mesh::refuse_placing(table).and_then(|()| Form::read_keys(table, Unit::NONE, context))?,
            ),
        };
        // Poses are of the whole file, whichever groups are kept.
        let whole = shaped.form.clone();
        let shaped = match (&whole, table.get("groups")) {
            (_, None) => shaped,
            (Form::Mesh(whole), Some(names)) => Self::mesh(mesh::with_groups(whole.clone(), names)?),
            (_, Some(names)) => return Err(mesh::no_groups(names)),
        };
        let recording = table.get("poses").filter(|poses| poses.as_text().is_some());
        if recording.is_none() {
            refuse_keys(
                table,
                &["rate", "delay"],
                "only `poses` in files have this",
                "give each keyframe its `time`",
            )?;
        }
        let mut obstacle =
            shaped.amend((table, Unit::NONE), recording.map(|_| "poses").as_slice(), context)?;
        let meshes = table.each("keyframes", |key| Ok(key.get("mesh")))?;
        let keyed = meshes.iter().copied().flatten().next();
        if let Some(value) = keyed.filter(|_| table.get("poses").is_some()) {
            return Err(value.error(
                "the obstacle has `poses` already",
                "give it either those, or keyframes with meshes",
            ));
        }
        let Some(source) = keyed.or(recording) else { return Ok(obstacle) };
        let Form::Mesh(rest_mesh) = &whole else {
            return Err(source.error("only a mesh can deform", "give the obstacle a `mesh`"));
        };
        obstacle.poses = if keyed.is_some() {
            let unmoved = Pose::from(rest_mesh.positions.clone());
            let poses = obstacle.keyframes.iter().zip(meshes).map(|(key, value)| {
                let pose = value.map(|value| pose(value, &files.placing, rest_mesh, context)).transpose()?;
                Ok((key.time, pose.unwrap_or_else(|| unmoved.clone())))
            });
            poses.collect::<Result<_, InputError>>()?
        } else {
            recorded(source, &files, rest_mesh, context)?
        };
        Ok(obstacle)
    }
}

fn pose(
    source: &Value,
    placing: &Placing,
    rest_mesh: &Mesh,
    context: &mut Context,
) -> Result<Pose, InputError> {
    if source.as_text().is_some() {
        let files =
            PoseFiles::of_meshes(vec![context.input(source, "a mesh file")?], placing.metres(), rest_mesh)?;
        return Ok(Pose::Recorded(Arc::new(files.placed(placing.affine())), 0));
    }
    let pose = mesh::mesh(source, placing, context)?;
    check_topology(&pose, rest_mesh).map_err(|(problem, remedy)| source.error(problem, remedy))?;
    Ok(pose.positions.into())
}

fn recorded(
    source: &Value,
    Deforming { placing, rate, delay, .. }: &Deforming,
    rest_mesh: &Mesh,
    context: &mut Context,
) -> Result<Vec<(f64, Pose)>, InputError> {
    // A static solve only goes through them in order.
    let rate = rate.or((!context.is_motion).then_some(1.0)).ok_or_else(|| {
        source.error("the poses have no `rate`", "give the poses in a second, as in rate = 30")
    })?;
    let files = PoseFiles::open(&context.folder.join(source.text()?), placing.metres(), rest_mesh)?;
    context.inputs.extend(files.paths().iter().cloned());
    let (count, recording): (_, Arc<dyn Recording>) =
        (files.count(), Arc::new(files.placed(placing.affine()).checked(rest_mesh)?));
    let recorded =
        (0..count).map(|frame| (delay + frame as f64 / rate, Pose::Recorded(recording.clone(), frame)));
    Ok((*delay > 0.0)
        .then(|| (0.0, rest_mesh.positions.clone().into()))
        .into_iter()
        .chain(recorded)
        .collect())
}
