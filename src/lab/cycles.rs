//! KES's cycles in shear and in bending: out, over to the other side, and out again. The last two strokes make the loop that is read.

use super::LabError;
use super::readings::Cut;
use super::rig::{Rig, frame_force, in_frame, reactions, vertices};
use crate::description::require;
use crate::geometry::mesh::{Mesh, Shape};
use crate::numerics::math::Vec3;
use crate::state::State;

/// How far a cycle goes to each side, and in how many moves from the middle.
struct Stroke {
    greatest: f64,
    moves: i32,
}

/// In angles of shear (rad).
const SHEARING: Stroke = Stroke { greatest: 8_f64.to_radians(), moves: 32 };
/// In curvatures (1/m).
const BENDING: Stroke = Stroke { greatest: 250.0, moves: 25 };
const FRAME_SIDE: f64 = 0.1;
const ARC_LENGTH: f64 = 0.01;
const ARC_CELLS: usize = 12;

/// The forces at the settings from `−moves` to `moves`.
struct Loop {
    falling: Vec<f64>,
    rising: Vec<f64>,
    greatest: f64,
    /// The ledger's loss in the loop, per area.
    loss: f64,
    curve: Vec<(f64, f64)>,
    state: State,
}

impl Loop {
    /// The rising and the falling stroke's force at a setting that both stop at.
    fn at(&self, setting: f64) -> [f64; 2] {
        let index = ((setting / self.greatest + 1.0) / 2.0 * (self.rising.len() - 1) as f64).round() as usize;
        [self.rising[index], self.falling[index]]
    }

    fn slope(&self, from: f64, to: f64) -> f64 {
        (self.at(to)[0] - self.at(from)[0]) / (to - from)
    }

    fn height(&self, setting: f64) -> f64 {
        self.at(setting)[0] - self.at(setting)[1]
    }

    fn cut(self, angle: f64, mut values: Vec<(&'static str, f64, &'static str)>) -> Cut {
        values.push(("loss", self.loss, "J/m2"));
        Cut { angle, values, curve: self.curve, state: self.state }
    }
}

impl Rig<'_> {
    /// Every vertex is carried to its `place` at each setting, and the `force` is read there.
    fn cycle(
        &mut self,
        (mesh, area): (&Mesh, f64),
        Stroke { greatest, moves }: Stroke,
        place: impl Fn(f64, Vec3) -> Vec3,
        force: impl Fn(f64, &State) -> f64,
    ) -> Result<Loop, LabError> {
        let steps = (0..moves).chain((1 - moves..=moves).rev()).chain(-moves..=moves);
        let lost = |state: &State| {
            ["law_loss", "bending_loss"].iter().filter_map(|name| state.energies().entry(name)).sum::<f64>()
        };
        let handles = (0..mesh.positions.len()).map(|vertex| vertices([vertex]));
        let (rows, state) = self.log.drive(self.cloth(mesh.clone()), handles, 0.0, |driver| {
            let row = |step: i32| {
                let setting = greatest * f64::from(step) / f64::from(moves);
                let state = driver.move_to(mesh.positions.iter().map(|&rest| place(setting, rest) - rest))?;
                Ok([setting, force(setting, state), lost(state)])
            };
            steps.map(row).collect::<Result<Vec<_>, LabError>>()
        })?;
        let (forces, moves) = (Vec::from_iter(rows.iter().map(|row| row[1])), moves as usize);
        Ok(Loop {
            falling: forces[moves..=3 * moves].iter().rev().copied().collect(),
            rising: forces[3 * moves..].into(),
            greatest,
            loss: (rows[5 * moves][2] - rows[moves][2]) / area,
            curve: rows.iter().map(|row| (row[0], row[1])).collect(),
            state,
        })
    }

    pub fn shear_cycle(&mut self) -> Result<Cut, LabError> {
        let side = FRAME_SIDE;
        let mesh = Shape::cells([side; 2], [2; 2]).mesh()?;
        let cycle = self.cycle(
            (&mesh, side * side),
            SHEARING,
            |angle, rest| rest + in_frame(angle, rest.z)[0],
            |angle, state| frame_force(state, &mesh, side, angle),
        )?;
        let [low, high, far] = [0.5, 2.5, 5.0].map(f64::to_radians);
        let values = vec![
            ("shear_rigidity", cycle.slope(low, high), "N/m"),
            ("hysteresis", cycle.height(low), "N/m"),
            ("hysteresis_5", cycle.height(far), "N/m"),
        ];
        Ok(cycle.cut(self.angle, values))
    }

    /// The strip lies on an arc, with its cells' lengths kept. The moment is that of the reactions on one half, about the middle.
    pub fn bending_cycle(&mut self) -> Result<Cut, LabError> {
        require(self.fabric.bends(), "a fabric with no bending rigidity has no moment", "give `bending`")?;
        let (length, cells) = (ARC_LENGTH, ARC_CELLS);
        let (mesh, cell) = (Shape::cells([length; 2], [cells; 2]).mesh()?, length / cells as f64);
        let place = |curvature: f64, rest: Vec3| {
            let (along, turn) = (rest.x - length / 2.0, curvature * cell);
            let radius = cell / 2.0 / (turn / 2.0).sin();
            let (sin, cos) = (curvature * along).sin_cos();
            if turn == 0.0 {
                rest
            } else {
                Vec3::new(length / 2.0 + radius * sin, radius * (1.0 - cos), rest.z)
            }
        };
        let moment = |curvature: f64, state: &State| {
            let half =
                mesh.positions.iter().zip(reactions(state)).filter(|entry| entry.0.x > (length + cell) / 2.0);
            half.map(|(&rest, force)| (place(curvature, rest) - Vec3::x() * length / 2.0).cross(&force).z)
                .sum::<f64>()
                / length
        };
        // Half a cell at each end is straight.
        let cycle = self.cycle((&mesh, (length - cell) * length), BENDING, place, moment)?;
        let values = vec![
            ("bending_rigidity", cycle.slope(50.0, 150.0), "N m"),
            ("hysteresis", cycle.height(100.0), "N m/m"),
        ];
        Ok(cycle.cut(self.angle, values))
    }
}
