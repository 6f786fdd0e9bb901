//! A static solve that starts from the equilibrium of a slightly different scene. It has that one's mesh, morphed to its own cut, and so its folds.

use super::simulation::Simulation;
use super::stored::adaptation_of;
use crate::description::Settings;
use crate::discretization::Model;
use crate::document::Record;
use crate::solve::adapting::adaptation::MeshLevel;
use crate::solve::continuation::log::{Log, Monitor};
use crate::solve::preparing::untangling::repaired;
use crate::solve::tuning::TUNING;
use crate::state::{State, model_of, morphed_model};

impl Simulation {
    /// `earlier` is what the other solve [saved](Self::save). This fails with the reason why that is no start for the `model`.
    pub(crate) fn from_earlier(
        model: &Model,
        settings: Settings,
        earlier: &Record,
    ) -> Result<Self, &'static str> {
        let is_still = model
            .0
            .setup
            .obstacles
            .iter()
            .all(|obstacle| obstacle.keyframes.len() <= 1 && obstacle.poses.is_empty());
        if !settings.is_static() || !is_still {
            return Err("it is a motion, or its obstacles move");
        }
        let stored = earlier
            .part("state")
            .filter(|state| state.number("time") == Some(1.0) && state.integer("stable").is_some());
        let stored = stored
            .filter(|state| state.integer("is_morphed").is_some())
            .ok_or("that is no equilibrium that this release has solved")?;
        for (cloth, before) in model.0.setup.cloths.iter().zip(stored.parts("cloth")) {
            let ratio = cloth
                .bending_length()
                .zip(before.number("bending_length"))
                .map_or(1.0, |(now, before)| now / before);
            (ratio.max(1.0 / ratio) <= TUNING.meshes.like_folds)
                .then_some(())
                .ok_or("its fabric would fall in other folds")?;
        }
        let morphed = morphed_model(&stored, model).and_then(|flat| model_of(&stored, &flat));
        let morphed = morphed
            .filter(|morphed| morphed.0.curving.is_some() == settings.curved_cloths(model).contains(&true));
        let morphed = morphed.ok_or("its cut or its mesh is too unlike that one's")?;
        let mut state =
            State::from_record(&stored, &morphed, true).ok_or("it has other supports, obstacles or laws")?;
        if stored.integer("contact_points") != Some(morphed.0.contact.world.point_count()) {
            state.contact.pairs = Default::default();
        }
        (state.contact.obstacles, state.stable) = (morphed.0.constraints.first_placements(), None);
        if state.has_no_path() {
            state = state.with_history_of_start();
        }
        let mut log = Log::default();
        if let Some(tangled) = morphed.tangled_at(&state.x) {
            let repair = repaired(&tangled, &settings, &mut Monitor::new(&mut log, &mut (), 1, 0.0));
            let (points, _) = repair.map_err(|_| "its body is too unlike that one's")?;
            state.move_contact_points(&points);
        }
        let (step, state) = (settings.steps(), state.relaxed().ok_or("its elements do not fit in memory")?);
        let mut simulation = Self { steps_done: step - 1, log, ..Self::at(state, settings) };
        // The mesh is the same, so the estimate of its error goes on from the last.
        if let Some(adaptation) =
            earlier.part("adaptation").and_then(|stored| adaptation_of(&stored, &morphed))
        {
            let last = adaptation.levels.last().map(|&level| MeshLevel { step: 0, iterations: 0, ..level });
            simulation.adaptation.levels.extend(last);
            simulation.adaptation.shortfall = adaptation.shortfall;
        }
        Ok(simulation)
    }
}
