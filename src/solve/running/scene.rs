//! A scene that is built: a model, how to solve it, and what to follow.

use std::sync::Arc;

use serde_json::json;

use super::options::RunOptions;
use crate::description::{
    BUDGETS, Description, Frames, ModelError, Origin, Output, Part, Probe, Settings, Setup, digest,
};
use crate::discretization::Model;
use crate::results::{Reading, check_probes};
use crate::solve::continuation::log::{Log, Monitor};
use crate::solve::preparing::untangling::{Tangled, untangle};
use crate::solve::stepping::simulation::Simulation;
use crate::state::State;

pub(super) const AFRESH: &str = "the scene is solved afresh, and not from the earlier result";

/// A model, how to solve it, and what to follow and write.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) model: Model,
    pub(crate) settings: Settings,
    pub(crate) probes: Vec<Probe>,
    pub(crate) output: Output,
    pub(crate) warnings: Vec<String>,
    pub(crate) origin: Origin,
    pub(crate) options: RunOptions,
    /// The iterations and the time that untangling its start took.
    pub(crate) untangling: Log,
}

impl Description {
    /// Checks the description, and builds its model.
    pub fn build(self) -> Result<Scene, ModelError> {
        let described = Some(Arc::new(self.clone()));
        let Self { name, cloths, obstacles, gravity, settings, probes, output, files, warnings, .. } = self;
        output.check()?;
        let setup = Setup::new(cloths, obstacles, gravity, |demand| demand.check(settings.factorizes()))?;
        let scene = Scene::new(Model::first(setup)?, settings)?;
        Part::Key("output").require(
            !(output.frames.contains(&Frames::Pc2) && scene.model.0.can_split()),
            "PC2 cannot follow a sheet that gains vertices by tearing",
            "write \"obj\" or \"vtu\" frames",
        )?;
        check_probes(&probes, &State::start(&scene.model, scene.settings.is_static()))?;
        let probes = if probes.is_empty() { scene.probes } else { probes };
        let files = files.into_iter().map(|(path, fingerprint)| (path.into(), fingerprint)).collect();
        let warnings = [scene.warnings, warnings].concat();
        Ok(Scene {
            probes,
            output,
            warnings,
            origin: Origin { name, files, described, ..Origin::default() },
            ..scene
        })
    }
}

impl Scene {
    /// A scene that writes no frames. It fails if the settings are out of range, a static model is free to fall, or a start cannot be untangled.
    pub fn new(model: Model, settings: Settings) -> Result<Self, ModelError> {
        Simulation::check(&model, &settings)?;
        let mut untangling = Log::default();
        let model = match untangle(&model, &settings, &mut Monitor::new(&mut untangling, &mut (), 1, 0.0)) {
            Ok(untangled) => untangled,
            Err(Tangled::Refused(error)) => return Err(error),
            // The solve meets that again, and reports it.
            Err(Tangled::Interrupted(_)) => model,
        };
        Ok(Self {
            warnings: model.warnings().to_vec(),
            probes: Probe::defaults(model.0.lifting.is_some()),
            model,
            settings,
            output: Output::default(),
            origin: Origin::default(),
            options: RunOptions::default(),
            untangling,
        })
    }

    /// Sets how a [run](Self::run) or a study of it into a folder starts, and how that is stopped.
    #[must_use]
    pub fn options(self, options: RunOptions) -> Self {
        Self { options, ..self }
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What was repaired or ignored in the scene and its meshes.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The name and the SI value of each quantity that the scene's probes follow, in a state of this scene.
    pub fn quantities(&self, state: &State) -> Vec<(String, f64)> {
        self.readings(state).into_iter().map(|reading| (reading.name, reading.value)).collect()
    }

    /// A scene's own title or, if its name only says that it is one, that of its cloths.
    pub(crate) fn title(&self) -> String {
        let name = &self.origin.name;
        if !["", "scene"].contains(&name.as_str()) {
            return name.clone();
        }
        let cloths = Vec::from_iter(self.model.0.pieces.iter().map(|piece| piece.name.as_str())).join(", ");
        let obstacles = Vec::from_iter(
            self.model.0.setup.obstacles.iter().filter_map(|obstacle| obstacle.name.as_deref()),
        );
        if obstacles.is_empty() { cloths } else { format!("{cloths}, with {}", obstacles.join(", ")) }
    }

    pub(crate) fn readings(&self, state: &State) -> Vec<Reading> {
        self.probes.iter().filter_map(|probe| probe.read(state)).flatten().collect()
    }

    /// Starts the solve, for a caller that takes the steps itself.
    pub fn simulation(&self) -> Simulation {
        let mut simulation = self.placed();
        simulation.prepare(&mut ());
        simulation
    }

    /// Its solve, with the start yet to be prepared.
    pub(crate) fn placed(&self) -> Simulation {
        Simulation::placed(&self.model, self.settings.clone()).after_work(self.untangling.clone())
    }

    /// Its solve from the earlier one of the `options`, if they have one. If that is no start for it, it gains a warning and starts afresh.
    pub(crate) fn begin(&mut self, options: &RunOptions) -> Simulation {
        let Some(earlier) = &options.earlier else { return self.placed() };
        Simulation::from_earlier(&self.model, self.settings.clone(), earlier).unwrap_or_else(|reason| {
            self.warnings.push(format!("{AFRESH}: {reason}"));
            self.placed()
        })
    }

    /// Tells what its user stated from any other scene, so that a checkpoint is only resumed by its own. Comments, the layout of the text, the
    /// folder that it lies in, its budget and what the engine has derived do not count.
    pub(crate) fn identity(&self) -> u64 {
        let described = || {
            let (Setup { cloths, obstacles, gravity, .. }, mut settings) =
                (&*self.model.0.setup, json!(self.settings));
            BUDGETS.iter().for_each(|key| settings[key] = serde_json::Value::Null);
            let cloths = Vec::from_iter(cloths.iter().map(|cut| &cut.cloth));
            digest(&json!([cloths, obstacles, gravity, settings, self.probes, self.output]))
        };
        digest(&json!([self.origin.digest.unwrap_or_else(described), self.origin.level]))
    }

    /// The same scene, stopped by the flag of these `options` if they have one, and else by that of its settings.
    pub(crate) fn stopped_by(&self, options: &RunOptions) -> Self {
        let mut scene = self.clone();
        if let Some(flag) = &options.stop {
            scene.settings = scene.settings.stop_on(flag.clone());
        }
        scene
    }

    /// Tells its results from any other scene's, so its budget and its cards' derived values count too.
    pub(crate) fn fingerprint(&self) -> u64 {
        digest(&json!([self.identity(), self.settings, self.origin.cards]))
    }
}
