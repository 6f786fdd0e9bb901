//! `selvedge fabric` and `selvedge lab`.

use std::path::PathBuf;
use std::time::Instant;

use indicatif::ProgressBar;
use selvedge::{
    Bench, Card, Cusick, Fabric, Folder, LabError, Readings, RunError, RunOptions, Strip, parse_angle,
    parse_length, parse_load,
};

use super::console::{Failure, print, warn};
use super::output::Output;
use super::stop::Resume;
use super::verdict::say_verdict;

#[derive(clap::Args)]
pub struct CardArgument {
    /// A fabric card's TOML file, or the name of a bundled card.
    pub card: PathBuf,
}

impl CardArgument {
    /// Loads the card, and prints its warnings at once, since a test can be long.
    pub fn load(&self) -> Result<Card, Failure> {
        let card = Card::load(&self.card).map_err(Failure::bad_input)?;
        warn(card.warnings());
        Ok(card)
    }
}

/// What every test and fit is given.
#[derive(clap::Args)]
pub struct Setup {
    #[command(flatten)]
    pub card: CardArgument,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    resume: Resume,
}

/// A test's or a fit's result, and the solves that are kept until it is written.
pub struct Outcome<T> {
    pub result: T,
    kept: RunOptions,
}

impl Setup {
    /// Does the `work` while it holds the folder. That is refused if a result would take the place of the card or of
    /// the `other` inputs, and an earlier summary is removed, lest it pass for that of a test that fails.
    pub fn conduct<T: Send>(
        &self,
        other: &[&PathBuf],
        work: impl FnOnce(&RunOptions) -> Result<T, LabError> + Send,
    ) -> Result<Outcome<T>, Failure> {
        self.output.start(|| {
            let inputs = other.iter().copied().chain([&self.card.card]);
            let (started, folder) = (Instant::now(), Folder::take(&self.output.out)?.sparing(inputs));
            folder.prepare_for_lab()?;
            let kept = self.resume.options().keep_beside(&folder);
            match work(&kept) {
                Ok(result) => Ok(Outcome { result, kept }),
                Err(error) if error.is_stop() => {
                    folder.write_stop(started.elapsed())?;
                    Err(Failure::stopped("", &self.output.out))
                }
                Err(error) => {
                    kept.forget();
                    Err(error.into())
                }
            }
        })
    }

    /// Prints the result, the warnings and the verdict. The first `warned` warnings are the card's, and are left out.
    pub fn conclude<T: std::fmt::Display>(
        &self,
        warned: usize,
        outcome: &Outcome<T>,
        written: Result<Vec<String>, RunError>,
        is_stopped: bool,
    ) -> Result<(), Failure> {
        print(&outcome.result)?;
        warn(&written?[warned..]);
        say_verdict(&self.output.out);
        if is_stopped {
            return Err(Failure::stopped("", &self.output.out));
        }
        outcome.kept.forget();
        Ok(())
    }
}

#[derive(clap::Subcommand)]
pub enum Test {
    /// Drape discs of cloth over an 18 cm support, for the drape coefficient.
    Cusick {
        #[command(flatten)]
        setup: Setup,
        #[command(flatten)]
        options: DrapeOptions,
    },
    /// Push a strip over an edge, for the bending length.
    Cantilever(BenchArguments),
    /// Pull a strip, for its extension up to 500 gf/cm.
    Tensile(BenchArguments),
    /// Shear a square in a hinged frame, for the shear rigidity.
    Shear {
        #[command(flatten)]
        arguments: BenchArguments,
        /// Go to 8° on both sides and back, as KES does, for the loop's height too.
        #[arg(long)]
        cycle: bool,
    },
    /// Bend a square evenly to 2.5 /cm on both sides and back, as KES does, for the rigidity and the loop's height.
    Bending(BenchArguments),
    /// Pull a strip in jaws and let it back, for its extension, work and recovery. The defaults are KES's.
    Strip {
        #[command(flatten)]
        arguments: BenchArguments,
        /// The distance between the jaws.
        #[arg(long, value_name = "LENGTH", value_parser = parse_length, default_value = "5cm")]
        length: f64,
        /// The strip's width.
        #[arg(long, value_name = "LENGTH", value_parser = parse_length, default_value = "20cm")]
        width: f64,
        /// The greatest force per width.
        #[arg(long, value_name = "FORCE", value_parser = parse_load, default_value = "500gf/cm")]
        load: f64,
        /// How many times to pull it.
        #[arg(long, value_name = "N", default_value_t = 1)]
        cycles: usize,
    },
}

#[derive(clap::Args)]
pub struct DrapeOptions {
    /// The specimen's diameter: 24cm, 30cm or 36cm in the standard.
    #[arg(long, value_name = "LENGTH", value_parser = parse_length, default_value = "30cm")]
    diameter: f64,
    /// Use flat triangles of this edge length away from the rim, such as 5mm. By default the mesh adapts.
    #[arg(long, value_name = "LENGTH", value_parser = parse_length)]
    edge: Option<f64>,
    /// The kind of mesh.
    #[arg(long, value_parser = ["irregular", "grid"], ignore_case = true, default_value = "irregular")]
    mesh: String,
    /// The seed of the first specimen's imperfection and mesh.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many specimens to drape.
    #[arg(long, value_name = "N", default_value_t = 4)]
    specimens: usize,
    /// Start every specimen from this many folds.
    #[arg(long, value_name = "N")]
    folds: Option<usize>,
}

impl DrapeOptions {
    pub fn test(&self) -> Cusick {
        let mut test = Cusick::default()
            .diameter(self.diameter)
            .grid(self.mesh.eq_ignore_ascii_case("grid"))
            .seed(self.seed)
            .specimens(self.specimens);
        if let Some(edge) = self.edge {
            test = test.edge(edge);
        }
        if let Some(folds) = self.folds {
            test = test.folds(folds);
        }
        test
    }
}

#[derive(clap::Args)]
pub struct BenchArguments {
    #[command(flatten)]
    setup: Setup,
    /// Angles from the warp to cut specimens at. A bare number is in degrees.
    /// The default is 0,45,90, or 0,90 in shear and bending.
    #[arg(long, value_parser = parse_angle, value_delimiter = ',',  allow_hyphen_values = true)]
    angle: Vec<f64>,
}

impl From<LabError> for Failure {
    fn from(error: LabError) -> Self {
        if matches!(error, LabError::Setup(_)) { Self::bad_input(error) } else { Self::solve(error) }
    }
}

pub fn fabric(card: &CardArgument) -> Result<(), Failure> {
    print(card.load()?)
}

pub fn run(test: &Test) -> Result<(), Failure> {
    let (with_bias, yarns) = (&[0.0, 45.0, 90.0][..], &[0.0, 90.0][..]);
    let (bench, arguments, usual) = match *test {
        Test::Cusick { ref setup, ref options } => return cusick(setup, options),
        Test::Strip { ref arguments, length, width, load, cycles } => {
            let strip = Strip::default().size(length, width).load(load).cycles(cycles);
            return at_angles(arguments, with_bias, |kept, fabric, angles| {
                strip.clone().options(kept.clone()).run(fabric, angles)
            });
        }
        Test::Cantilever(ref arguments) => (Bench::Cantilever, arguments, with_bias),
        Test::Tensile(ref arguments) => (Bench::Tensile, arguments, with_bias),
        Test::Shear { ref arguments, cycle } => {
            (if cycle { Bench::ShearCycle } else { Bench::Shear }, arguments, yarns)
        }
        Test::Bending(ref arguments) => (Bench::BendingCycle, arguments, yarns),
    };
    at_angles(arguments, usual, |kept, fabric, angles| bench.options(kept.clone()).run(fabric, angles))
}

/// The `usual` angles are in degrees.
fn at_angles(
    arguments: &BenchArguments,
    usual: &[f64],
    test: impl FnOnce(&RunOptions, &Fabric, &[f64]) -> Result<Readings, LabError> + Send,
) -> Result<(), Failure> {
    let (setup, card) = (&arguments.setup, arguments.setup.card.load()?);
    let usual = usual.iter().map(|degrees| degrees.to_radians());
    let angles = if arguments.angle.is_empty() { usual.collect() } else { arguments.angle.clone() };
    let outcome = setup.conduct(&[], |kept| test(kept, card.fabric(), &angles))?;
    let readings = &outcome.result;
    setup.conclude(
        card.warnings().len(),
        &outcome,
        readings.write(&setup.output.out, &card),
        readings.is_stopped(),
    )?;
    if readings.failures().is_empty() { Ok(()) } else { Err(Failure::solve(readings.failures().join("\n"))) }
}

fn cusick(setup: &Setup, options: &DrapeOptions) -> Result<(), Failure> {
    let (card, bar) = (setup.card.load()?, ProgressBar::new(options.specimens as u64));
    bar.tick();
    let outcome =
        setup.conduct(&[], |kept| options.test().options(kept.clone()).run(card.fabric(), || bar.inc(1)));
    bar.finish_and_clear();
    let outcome = outcome?;
    let (drape, out) = (&outcome.result, &setup.output.out);
    let [low, high] = drape.range(&card);
    print(format_args!("{:<19}{low:.3} to {high:.3}\n", "drape range"))?;
    setup.conclude(
        card.warnings().len(),
        &outcome,
        drape.write(out, &card),
        drape.failures().any(LabError::is_stop),
    )?;
    drape
        .failures()
        .next()
        .map_or(Ok(()), |error| Err(Failure::solve(format!("a specimen is missing: {error}"))))
}
