//! The thread that solves: it obeys the page between steps, and keeps to the clock if it can.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use tokio::sync::{oneshot, watch};

use super::frame::{Frame, Moment, Status, spot_shown};
use super::save::scene_text;
use super::session::{Session, Source};
use crate::document::{self, InputError};
use crate::io::scene::amended;
use crate::numerics::math::{Vec3, is_finite};
use crate::solve::{Cause, Scene};

/// A bundled scene, as it is played.
pub struct Preset {
    pub name: &'static str,
    text: &'static str,
    /// The overrides that let it keep up with the clock on two cores.
    changes: &'static [&'static str],
    /// As in [`Status`].
    lesson: [&'static str; 2],
}

pub const PRESETS: [Preset; 4] = [
    Preset {
        name: "moon-flag",
        text: include_str!("../../examples/moon-flag.toml"),
        changes: &["solve.dt=25ms", "cloth.mesh.cells=[18,10]", "cloth.force.vertices=[208]"],
        lesson: [
            "A corner is pulled for 2 s and let go. A barrier keeps the yarns within their limit of extension.",
            "field",
        ],
    },
    Preset {
        name: "rubber-sheet",
        text: include_str!("../../examples/rubber-sheet.toml"),
        changes: &[],
        lesson: [
            "A corner is pulled from 1.5 s to 3 s. The springs stiffen as they stretch, so the force curves upward.",
            "springs",
        ],
    },
    Preset {
        name: "spring-cloth",
        text: include_str!("../../examples/spring-cloth.toml"),
        changes: &[
            "solve.dt=20ms",
            "cloth.mesh.cells=[14,17]",
            "cloth.pin=[{ line = [[-0.5, 0.7, 0], [0.5, 0.7, 0]] }]",
            "cloth.lattice.mass=1g",
            "cloth.tear=40%",
        ],
        lesson: [
            "Masses on springs fall over a sphere. Switch kinds of springs off, or pull hard to tear a piece out.",
            "springs",
        ],
    },
    Preset {
        name: "torn-flag",
        text: include_str!("../../examples/torn-flag.toml"),
        changes: &[
            "solve.dt=20ms",
            "cloth.mesh.edge=33mm",
            "cloth.membrane=constant-strain",
            "cloth.bending=hinge",
        ],
        lesson: [
            "The strain gathers at the notch, and the tear runs from there. Reset at quarter speed to watch it.",
            "field",
        ],
    },
];

/// The solve makes up for a slow step, unless it has fallen this far behind.
const BACKLOG: Duration = Duration::from_millis(250);
/// No step is shown for longer than this (s).
const LONGEST: f64 = 60.0;
/// The speed that is reached is measured over so long.
const WINDOW: Duration = Duration::from_secs(1);

pub fn preset(name: &str, overrides: &[&str]) -> Option<Result<Source, InputError>> {
    let Preset { text, changes, .. } = PRESETS.iter().find(|preset| preset.name == name)?;
    let root = document::parse(text, name).and_then(|root| amended(root, &[changes, overrides].concat()));
    Some(root.map(|values| Source { values, path: name.into() }))
}

/// A vertex is counted among those that the page was sent.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Grab(usize),
    Drag(Vec3),
    Release,
    Pin(usize),
    /// Only the dials that have changed, so that one page does not undo another's.
    Dials(serde_json::Map<String, serde_json::Value>),
    Speed(f64),
    Pause(bool),
    Step,
    Reset,
    /// A preset, or the scene that was given if there is none of that name.
    Load(String),
    /// A page has asked for its first frame.
    #[serde(skip)]
    Watch,
    #[serde(skip)]
    Save(oneshot::Sender<Result<String, String>>),
}

pub struct Player {
    given: Source,
    /// Ends the step that is being taken.
    interrupt: Arc<AtomicBool>,
    frames: watch::Sender<Frame>,
    status: Status,
    session: Option<Session>,
    /// The clock stands until a page is open.
    is_watched: bool,
}

impl Player {
    pub fn new(given: Source, interrupt: Arc<AtomicBool>, frames: watch::Sender<Frame>) -> Self {
        let status = Status { speed: 1.0, ..Status::default() };
        Self { given, interrupt, frames, status, session: None, is_watched: false }
    }

    /// Plays the `scene`, until nothing can send it commands.
    pub fn play(mut self, scene: Scene, commands: &Receiver<Command>) {
        self.load(self.given.clone(), Ok(scene));
        let (mut due, mut window) = (Instant::now(), (Instant::now(), 0.0));
        loop {
            let is_idle = self.status.is_paused || self.session.is_none() || !self.is_watched;
            let wait = if is_idle { WINDOW } else { due.saturating_duration_since(Instant::now()) };
            match commands.recv_timeout(wait) {
                Ok(first) => {
                    let mut all = Vec::from_iter([first].into_iter().chain(commands.try_iter()));
                    // A slider sends many values while a heavy step is taken, and each would be a new model.
                    all.dedup_by(|later, earlier| {
                        let (Command::Dials(later), Command::Dials(earlier)) = (later, earlier) else {
                            return false;
                        };
                        earlier.append(later);
                        true
                    });
                    all.into_iter().for_each(|command| self.obey(command));
                    self.show();
                }
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if is_idle || self.status.is_paused {
                (due, window) = (Instant::now(), (Instant::now(), 0.0));
            } else if Instant::now() >= due {
                let dt = self.step();
                due = (due + Duration::from_secs_f64((dt / self.status.speed).min(LONGEST)))
                    .max(Instant::now() - BACKLOG);
                window.1 += dt;
                if window.0.elapsed() >= WINDOW {
                    self.status.reached = window.1 / window.0.elapsed().as_secs_f64();
                    window = (Instant::now(), 0.0);
                }
                self.show();
            }
        }
    }

    /// Takes a step, and returns its length (s).
    fn step(&mut self) -> f64 {
        let Some(session) = &mut self.session else { return 0.0 };
        if let Some(error) = session.step().err().filter(|error| error.cause() != Cause::Stopped) {
            (self.status.is_paused, self.status.error) = (true, Some(error.to_string()));
            session.release();
        }
        session.simulation.settings.timing.dt
    }

    fn load(&mut self, source: Source, scene: Result<Scene, InputError>) {
        self.interrupt.store(false, Ordering::Relaxed);
        (self.status.is_preparing, self.status.error) = (true, None);
        self.show();
        let started = scene.map_err(|error| error.to_string()).and_then(|scene| {
            let session =
                Session::new(source, &scene, self.interrupt.clone()).map_err(|error| error.to_string())?;
            Ok((session, scene.title()))
        });
        match started {
            Ok((session, title)) => {
                self.status.source = session.source.path.to_string_lossy().into();
                let preset = PRESETS
                    .iter()
                    .find(|preset| preset.name == self.status.source && !session.source.path.exists());
                self.status.lesson = preset.map(|preset| preset.lesson);
                (self.session, self.status.title) = (Some(session), title);
                (self.status.stage, self.status.reached) = (self.status.stage + 1, self.status.speed);
            }
            Err(error) => (self.status.is_paused, self.status.error) = (true, Some(error)),
        }
        self.status.is_preparing = false;
        self.show();
    }

    fn obey(&mut self, command: Command) {
        match (command, &mut self.session) {
            (Command::Load(name), _) => {
                let other = preset(&name, &[]).filter(|_| self.given.path.as_os_str() != name.as_str());
                let source = other.and_then(Result::ok).unwrap_or(self.given.clone());
                self.status.is_paused = false;
                self.load(source.clone(), source.build());
            }
            (Command::Reset, session) => {
                let source = session.as_ref().map_or(&self.given, |playing| &playing.source).clone();
                self.status.is_paused &= self.status.error.is_none();
                self.load(source.clone(), source.build());
            }
            (Command::Speed(speed), _) => {
                (self.status.speed, self.status.reached) = (speed.clamp(0.01, 1.0), 1.0)
            }
            (Command::Pause(is_paused), _) => (self.status.is_paused, self.status.error) = (is_paused, None),
            (Command::Step, _) => {
                (self.status.is_paused, self.status.error) = (true, None);
                self.step();
            }
            (Command::Watch, _) => self.is_watched = true,
            (_, None) => {}
            (Command::Grab(vertex), Some(playing)) => {
                if let Some(spot) = spot_shown(playing.state(), vertex) {
                    playing.grab(spot);
                }
            }
            (Command::Pin(vertex), Some(playing)) => {
                if let Some(spot) = spot_shown(playing.state(), vertex) {
                    playing.pin(spot);
                }
            }
            (Command::Drag(mouse), Some(playing)) if is_finite(&mouse) => playing.drag(mouse),
            (Command::Drag(_), _) => {}
            (Command::Release, Some(playing)) => playing.release(),
            (Command::Dials(values), Some(playing)) => {
                let refusal = playing.dials.turned(values).and_then(|dials| playing.turn(dials).err());
                self.status.error = refusal.map(|error| error.to_string())
            }
            (Command::Save(reply), Some(playing)) => drop(reply.send(scene_text(playing))),
        }
    }

    fn show(&self) {
        let (status, moment) = (self.status.clone(), self.session.as_ref().map(Moment::of));
        self.frames.send_modify(|frame| *frame = Frame { number: frame.number + 1, status, moment });
    }
}
