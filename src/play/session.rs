//! One scene as it is played: its solve, the hand on it, and what is plotted.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::dials::Dials;
use crate::description::{Description, Material, ModelError, Settings, Setup};
use crate::discretization::Model;
use crate::document::{InputError, Value};
use crate::numerics::math::Vec3;
use crate::solve::{Scene, Simulation, SolveError};
use crate::state::{Pull, Spot, State, Touch};

/// The time step of a scene that was static (s).
const STEP: f64 = 1.0 / 30.0;
/// The time in which the pins of a scene that was static move (s).
const MOVES: f64 = 2.0;
/// No tighter residual can be seen.
const TOLERANCE: f64 = 1e-3;
/// The hand is a spring of this share of the cloth's stiffness.
const HAND: f64 = 1.0;
/// The hand stretches by at most this share of the cloth's size. So its force is bounded, and a pull past the cloth's limit is held there.
const REACH: f64 = 0.25;
/// The hand goes toward the mouse at no more than so many of the cloth's sizes in a second.
const SPEED: f64 = 4.0;
/// The hand stretches at no more than so many of the cloth's sizes in a second.
const STRAINING: f64 = 0.5;
/// The last so many steps are plotted.
const SAMPLES: usize = 600;

/// A scene before it is built.
#[derive(Clone)]
pub struct Source {
    pub values: Value,
    /// Its file, or the name of a preset.
    pub path: PathBuf,
}

impl Source {
    pub fn build(&self) -> Result<Scene, InputError> {
        Scene::of_values(&self.values, &self.path)
    }
}

/// The time, the kinetic and the elastic energy, and the iterations.
pub type Sample = [f64; 4];

struct Grab {
    from: Vec3,
    mouse: Vec3,
}

pub struct Session {
    pub source: Source,
    /// What the source was read as.
    pub described: Arc<Description>,
    pub simulation: Simulation,
    /// The model and the dials as they were at the start.
    pub first_model: Model,
    pub first_dials: Dials,
    pub dials: Dials,
    pub samples: VecDeque<Sample>,
    /// The move and the force in each step of the hand's or a handle's last pull.
    pub last_pull: Vec<[f64; 2]>,
    is_pulling: bool,
    grab: Option<Grab>,
}

impl Session {
    pub fn new(source: Source, scene: &Scene, stop: Arc<AtomicBool>) -> Result<Self, ModelError> {
        let settings = match scene.settings.is_static() {
            true => Settings::dynamic(STEP, MOVES),
            false => scene.settings.clone(),
        };
        let settings = Settings {
            is_endless: true,
            tolerance: settings.tolerance.max(TOLERANCE),
            step_error: None,
            ..settings
        };
        let simulation = Simulation::new(&scene.model, settings.stop_on(stop))?;
        let (model, dials) = (simulation.state().model.clone(), Dials::of(&simulation.state().model.0));
        let described = scene.origin.described.clone().unwrap_or_else(|| Description::stating().into());
        Ok(Self {
            source,
            described,
            simulation,
            first_model: model,
            first_dials: dials,
            dials,
            samples: VecDeque::new(),
            last_pull: Vec::new(),
            is_pulling: false,
            grab: None,
        })
    }

    pub fn state(&self) -> &State {
        self.simulation.state()
    }

    pub fn turn(&mut self, dials: Dials) -> Result<(), ModelError> {
        let mut setup = Setup::clone(&self.first_model.0.setup);
        dials.apply(
            &self.first_dials,
            &self.first_model.0,
            &mut setup.gravity,
            setup.cloths.iter_mut().map(|cut| &mut cut.cloth),
        );
        self.simulation.change(setup)?;
        self.dials = dials;
        Ok(())
    }

    pub fn grab(&mut self, spot: Spot) {
        let (from, fabric) = (self.state().place(spot), &self.state().model.0.pieces[spot.0].fabrics[0]);
        let pull = Pull { spot, target: from, stiffness: HAND * fabric.stretch[0].min(fabric.stretch[1]) };
        self.grab = Some(Grab { from, mouse: from });
        self.is_pulling = false;
        let grip = Vec::from_iter(
            self.gripped_with(spot).map(|other| (other, self.state().place((spot.0, other)) - from)),
        );
        self.touch(|touch| (touch.pull, touch.grip) = (Some(pull), grip));
    }

    /// A lone node of a lattice has no area, and would tear away unseen. So the hand takes three by three.
    fn gripped_with(&self, (cloth, vertex): Spot) -> impl Iterator<Item = usize> {
        let model = &self.state().model.0;
        let is_lattice = matches!(model.setup.cloths[cloth].material, Material::Lattice(_));
        let patches = model.pieces[cloth].mesh.cells.filter(|_| is_lattice).map(|[across, up]| {
            let near = |place: usize, cells: usize| {
                let first = place.saturating_sub(1).min(cells.saturating_sub(2));
                first..=(first + 2).min(cells)
            };
            let columns = near(vertex % (across + 1), across);
            near(vertex / (across + 1), up)
                .flat_map(move |row| columns.clone().map(move |column| column + row * (across + 1)))
        });
        patches.into_iter().flatten().filter(move |&other| other != vertex)
    }

    pub fn drag(&mut self, mouse: Vec3) {
        if let Some(grab) = &mut self.grab {
            grab.mouse = mouse;
        }
    }

    pub fn release(&mut self) {
        self.grab = None;
        self.touch(|touch| touch.pull = None);
    }

    /// Pins a vertex that is free, and frees one that is held.
    pub fn pin(&mut self, spot: Spot) {
        let is_free = self.state().unknowns_of(spot).all(|unknown| self.state().space.free[unknown]);
        self.touch(|touch| touch.pins.extend([(spot, is_free)]));
    }

    fn touch(&mut self, change: impl FnOnce(&mut Touch)) {
        let mut touch = Touch::clone(&self.state().touch);
        change(&mut touch);
        self.simulation.touch(touch);
    }

    /// Where the hand holds, and where the mouse is.
    pub fn hand(&self) -> Option<[Vec3; 2]> {
        Some([self.state().place(self.state().touch.pull?.spot), self.grab.as_ref()?.mouse])
    }

    pub fn step(&mut self) -> Result<(), SolveError> {
        self.follow_mouse();
        let mut iterations = 0.0;
        self.simulation.step(|_| iterations += 1.0)?;
        self.simulation.drop_trace();
        self.record_sample(iterations);
        self.record_pull();
        Ok(())
    }

    fn follow_mouse(&mut self) {
        if let Some(([at, mouse], pull)) = self.hand().zip(self.state().touch.pull) {
            let (size, dt) = (self.state().space.length, self.simulation.settings.timing.dt);
            let target = pull.target + (mouse - pull.target).cap_magnitude(SPEED * size * dt);
            let reach =
                ((pull.target - at).norm() + STRAINING * size * dt).max(SPEED * size * dt).min(REACH * size);
            self.touch(|touch| {
                touch.pull = Some(Pull { target: at + (target - at).cap_magnitude(reach), ..pull })
            });
        }
    }

    fn record_sample(&mut self, iterations: f64) {
        let energies = self.state().energies();
        let elastic =
            energies.terms().filter(|term| !["gravity", "force"].contains(&term.0)).map(|term| term.1).sum();
        self.samples.push_back([self.state().time(), energies.kinetic(), elastic, iterations]);
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES));
    }

    fn record_pull(&mut self) {
        let [extension, force] = self.pulling();
        if force > 0.0 {
            if !self.is_pulling {
                self.last_pull.clear();
            }
            // A pull that is held for long is thinned, so that its start stays.
            if self.last_pull.len() == SAMPLES {
                self.last_pull = self.last_pull.iter().copied().step_by(2).collect();
            }
            self.last_pull.push([extension, force]);
        }
        self.is_pulling = force > 0.0;
    }

    /// How far the hand, or else the handle that pulls hardest, has moved the cloth; and with what force.
    fn pulling(&self) -> [f64; 2] {
        let state = self.state();
        if let Some((grab, pull)) = self.grab.as_ref().zip(state.touch.pull) {
            let at = state.place(pull.spot);
            return [(at - grab.from).norm(), pull.stiffness * (pull.target - at).norm()];
        }
        let handles = state.supports().skip(state.model.0.constraints.supports.len());
        let pulls = handles.map(|handle| [handle.displacement().norm(), handle.force().norm()]);
        pulls.max_by(|a, b| a[1].total_cmp(&b[1])).unwrap_or_default()
    }
}
