//! An obstacle's poses: the meshes of its keyframes, or a recording.

use std::sync::Arc;

use super::mesh;
use super::reader::Reader;
use crate::description::{Form, Pose, Recording};
use crate::document::{InputError, Table, Value};
use crate::geometry::mesh::Mesh;
use crate::io::formats::poses::{PoseFiles, check_topology};
use crate::numerics::math::Vec3;
use crate::units::{RATE, TIME};

impl Reader<'_> {
    /// There are none if it is rigid.
    pub fn poses(&mut self, obstacle: Table<'_>, form: &Form) -> Result<Vec<(f64, Pose)>, InputError> {
        let keys = obstacle.each("keyframes", Ok)?;
        let (keyed, recorded) = (keys.iter().find_map(|key| key.get("mesh")), obstacle.get("poses"));
        if let Some(value) = obstacle.get("rate").or(obstacle.get("delay")).filter(|_| recorded.is_none()) {
            return Err(value.error("only `poses` have this", "give each keyframe its `time`"));
        }
        match (form, keyed, recorded) {
            (_, None, None) => Ok(Vec::new()),
            (_, Some(value), Some(_)) => Err(value
                .error("the obstacle has `poses` already", "give it either those, or keyframes with meshes")),
            (Form::Mesh(rest_mesh), None, Some(source)) => self.recorded(obstacle, source, rest_mesh),
            (Form::Mesh(rest_mesh), Some(_), None) => {
                let unmoved = Pose::from(rest_mesh.positions.clone());
                let pose = |key: &Value| {
                    let time =
                        key.table(&["time", "move", "turn", "mesh"])?.require("time")?.quantity(TIME)?;
                    Ok((
                        time,
                        key.get("mesh")
                            .map_or(Ok(unmoved.clone()), |source| self.keyed(obstacle, source, rest_mesh))?,
                    ))
                };
                keys.into_iter().map(pose).collect()
            }
            (_, Some(value), _) | (_, _, Some(value)) => {
                Err(value.error("only a mesh can deform", "give the obstacle a `mesh`"))
            }
        }
    }

    fn keyed(&mut self, obstacle: Table<'_>, source: &Value, rest_mesh: &Mesh) -> Result<Pose, InputError> {
        if source.as_text().is_some() {
            let files = PoseFiles::of_meshes(
                vec![self.input(source, "a mesh file")?],
                mesh::unit(obstacle)?,
                rest_mesh,
            )?;
            return Ok(Pose::Recorded(Arc::new(files.placed(mesh::placement(obstacle)?)), 0));
        }
        let pose = self.mesh_of(obstacle, source, Vec3::x())?;
        check_topology(&pose, rest_mesh).map_err(|(problem, remedy)| source.error(problem, remedy))?;
        Ok(pose.positions.into())
    }

    fn recorded(
        &mut self,
        obstacle: Table<'_>,
        source: &Value,
        rest_mesh: &Mesh,
    ) -> Result<Vec<(f64, Pose)>, InputError> {
        // A static solve only goes through them in order.
        let rate = match obstacle.optional("rate", |rate| rate.positive(RATE))? {
            None if self.is_static => 1.0,
            rate => rate.ok_or_else(|| {
                source.error("the poses have no `rate`", "give the poses in a second, as in rate = 30")
            })?,
        };
        let delay = obstacle.optional("delay", |delay| delay.quantity(TIME))?.unwrap_or(0.0);
        let files = PoseFiles::open(&self.folder.join(source.text()?), mesh::unit(obstacle)?, rest_mesh)?;
        self.inputs.extend(files.paths().iter().cloned());
        let (count, recording): (_, Arc<dyn Recording>) =
            (files.count(), Arc::new(files.placed(mesh::placement(obstacle)?).checked(rest_mesh)?));
        let recorded =
            (0..count).map(|frame| (delay + frame as f64 / rate, Pose::Recorded(recording.clone(), frame)));
        Ok((delay > 0.0)
            .then(|| (0.0, rest_mesh.positions.clone().into()))
            .into_iter()
            .chain(recorded)
            .collect())
    }
}
