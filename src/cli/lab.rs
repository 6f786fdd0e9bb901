//! `selvedge fabric` and `selvedge lab`.

use std::path::PathBuf;

use indicatif::ProgressBar;
use selvedge::{Bench, Card, Cusick, Folder, LabError, parse_angle, parse_length};

use super::{Failure, Output, print, warn};

#[derive(clap::Args)]
pub struct CardArgument {
    /// A fabric card's TOML file, or the name of a bundled card.
    card: PathBuf,
}

impl CardArgument {
    /// Its warnings come at once, since a test can be long.
    pub fn load(&self) -> Result<Card, Failure> {
        let card = Card::load(&self.card).map_err(Failure::bad_input)?;
        warn(card.warnings());
        Ok(card)
    }

    /// Makes the folder for the results. It is refused if one would take the place of this card or of
    /// the `other` inputs, and an earlier summary is removed, lest it pass for that of a test that fails.
    pub fn prepare(&self, output: &Output, other: &[&PathBuf]) -> Result<(), Failure> {
        let folder = if output.force { Folder::claim(&output.out) } else { Folder::new(&output.out) };
        Ok(folder?.prepare_for_lab(
            &other.iter().copied().chain([&self.card]).map(PathBuf::as_path).collect::<Vec<_>>(),
        )?)
    }
}

#[derive(clap::Subcommand)]
pub enum Test {
    /// Drape discs of cloth over an 18 cm support, for the drape coefficient.
    Cusick {
        #[command(flatten)]
        card: CardArgument,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        options: DrapeOptions,
    },
    /// Push a strip over an edge, for the bending length.
    Cantilever(BenchArguments),
    /// Pull a strip, for its extension up to 500 gf/cm.
    Tensile(BenchArguments),
    /// Shear a square in a hinged frame, for the shear rigidity.
    Shear(BenchArguments),
}

#[derive(clap::Args)]
pub struct DrapeOptions {
    /// The specimen's diameter: 24cm, 30cm or 36cm in the standard.
    #[arg(long, value_name = "LENGTH", value_parser = parse_length, default_value = "30cm")]
    diameter: f64,
    /// The mesh's edge length away from the rim, such as 5mm; half the bending length by default.
    #[arg(long, value_name = "LENGTH", value_parser = parse_length)]
    edge: Option<f64>,
    /// The kind of mesh.
    #[arg(long, value_parser = ["irregular", "grid"], default_value = "irregular")]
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
        let test = Cusick::default()
            .diameter(self.diameter)
            .grid(self.mesh == "grid")
            .seed(self.seed)
            .specimens(self.specimens);
        self.folds.into_iter().fold(self.edge.into_iter().fold(test, Cusick::edge), Cusick::folds)
    }
}

#[derive(clap::Args)]
pub struct BenchArguments {
    #[command(flatten)]
    card: CardArgument,
    #[command(flatten)]
    output: Output,
    /// Angles from the warp to cut specimens at. A bare number is in degrees.
    /// The default is 0,45,90, or 0,90 in shear.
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
    let (bench, arguments) = match test {
        Test::Cusick { card, output, options } => {
            return output.start(|| cusick(card, output, options));
        }
        Test::Cantilever(arguments) => (Bench::Cantilever, arguments),
        Test::Tensile(arguments) => (Bench::Tensile, arguments),
        Test::Shear(arguments) => (Bench::Shear, arguments),
    };
    let card = arguments.card.load()?;
    arguments.card.prepare(&arguments.output, &[])?;
    let usual = [0.0, 45.0, 90.0]
        .into_iter()
        .filter(|&angle| bench != Bench::Shear || angle != 45.0)
        .map(f64::to_radians);
    let angles = if arguments.angle.is_empty() { usual.collect() } else { arguments.angle.clone() };
    let readings = arguments.output.start(|| Ok(bench.run(card.fabric(), &angles)?))?;
    conclude(&card, readings.write(&arguments.output.out, &card), &readings)?;
    if readings.failures().is_empty() { Ok(()) } else { Err(Failure::solve(readings.failures().join("\n"))) }
}

fn cusick(argument: &CardArgument, output: &Output, options: &DrapeOptions) -> Result<(), Failure> {
    let (card, bar) = (argument.load()?, ProgressBar::new(options.specimens as u64));
    argument.prepare(output, &[])?;
    bar.tick();
    let drape = options.test().run(card.fabric(), || bar.inc(1));
    bar.finish_and_clear();
    let drape = drape?;
    conclude(&card, drape.write(&output.out, &card), &drape)?;
    drape
        .failures()
        .next()
        .map_or(Ok(()), |error| Err(Failure::solve(format!("a specimen is missing: {error}"))))
}

/// Gives the warnings that the card has not given yet, and then the result.
pub fn conclude(
    card: &Card,
    written: Result<Vec<String>, selvedge::RunError>,
    result: impl std::fmt::Display,
) -> Result<(), Failure> {
    print(result)?;
    warn(&written.map_err(Failure::bad_input)?[card.warnings().len()..]);
    Ok(())
}
