//! Quantities such as `"135 g/m2"`, converted to SI and checked against the expected dimension.

use std::f64::consts::PI;

/// Powers of the metre, kilogram, second and radian.
type Powers = [i32; 4];

/// A kind of quantity, with the words that error messages use for it.
#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    pub name: &'static str,
    pub example: &'static str,
    powers: Powers,
}

impl Dimension {
    /// Its SI unit, if it is one that a solve is differentiated by.
    pub fn unit(self) -> &'static str {
        let units = [
            (ANGLE, "rad"),
            (LENGTH, "m"),
            (AREA, "m2"),
            (AREAL_DENSITY, "kg/m2"),
            (FORCE, "N"),
            (STIFFNESS, "N/m"),
            (SHEAR_RIGIDITY, "N/(m rad)"),
            (RIGIDITY, "N m"),
            (PRESSURE, "Pa"),
            (MASS, "kg"),
            (SPEED, "m/s"),
            (ACCELERATION, "m/s2"),
            (DENSITY, "kg/m3"),
            (LINEAR_DENSITY, "kg/m"),
            (BEAM_RIGIDITY, "N m2"),
        ];
        units.into_iter().find(|unit| unit.0.powers == self.powers).map_or("", |unit| unit.1)
    }
}

const fn dimension(name: &'static str, example: &'static str, powers: Powers) -> Dimension {
    Dimension { name, example, powers }
}

pub const RATIO: Dimension = dimension("a pure number", "0.3", [0, 0, 0, 0]);
pub const ANGLE: Dimension = dimension("an angle", "\"30 deg\"", [0, 0, 0, 1]);
pub const LENGTH: Dimension = dimension("a length", "\"5 mm\"", [1, 0, 0, 0]);
pub const AREA: Dimension = dimension("an area", "\"5 mm2\"", [2, 0, 0, 0]);
pub const CURVATURE: Dimension = dimension("a curvature", "\"1.5 /cm\"", [-1, 0, 0, 0]);
pub const MASS: Dimension = dimension("a mass", "\"20 g\"", [0, 1, 0, 0]);
pub const TIME: Dimension = dimension("a time", "\"10 ms\"", [0, 0, 1, 0]);
pub const RATE: Dimension = dimension("a rate", "\"0.35 /s\"", [0, 0, -1, 0]);
pub const SPEED: Dimension = dimension("a speed", "\"6 m/s\"", [1, 0, -1, 0]);
pub const DENSITY: Dimension = dimension("a mass per volume", "\"1.2 kg/m3\"", [-3, 1, 0, 0]);
pub const ACCELERATION: Dimension = dimension("an acceleration", "\"9.81 m/s2\"", [1, 0, -2, 0]);
pub const LINEAR_DENSITY: Dimension = dimension("a mass per length", "\"5 g/m\"", [-1, 1, 0, 0]);
pub const AREAL_DENSITY: Dimension = dimension("a mass per area", "\"135 g/m2\"", [-2, 1, 0, 0]);
pub const FORCE: Dimension = dimension("a force", "\"30 N\"", [1, 1, -2, 0]);
pub const STIFFNESS: Dimension = dimension("a force per length", "\"20 kN/m\"", [0, 1, -2, 0]);
pub const SHEAR_RIGIDITY: Dimension =
    dimension("a force per length and angle", "\"0.7 gf/(cm deg)\"", [0, 1, -2, -1]);
pub const RIGIDITY: Dimension = dimension("a bending rigidity", "\"7.6 uN m\"", [2, 1, -2, 0]);
pub const BEAM_RIGIDITY: Dimension = dimension("a beam's rigidity", "\"5 N m2\"", [3, 1, -2, 0]);
pub const PRESSURE: Dimension = dimension("a pressure", "\"3.5 GPa\"", [-1, 1, -2, 0]);
pub const DAMPING: Dimension = dimension("a force per speed", "\"0.01 N s/m\"", [0, 1, -1, 0]);

pub const STANDARD_GRAVITY: f64 = 9.80665;
const INCH: f64 = 0.0254;
const KNOT: f64 = 1852.0 / 3600.0;
const POUND: f64 = 0.453_592_37;

/// Units that take an SI prefix.
const METRIC: &[(&str, f64, Dimension)] = &[
    ("m", 1.0, LENGTH),
    ("g", 1e-3, MASS),
    ("s", 1.0, TIME),
    ("N", 1.0, FORCE),
    ("gf", 1e-3 * STANDARD_GRAVITY, FORCE),
    ("J", 1.0, RIGIDITY),
    ("Ns", 1.0, dimension("", "", [1, 1, -1, 0])),
    ("Pa", 1.0, PRESSURE),
];

const PREFIXES: &[(&str, f64)] = &[
    ("", 1.0),
    ("G", 1e9),
    ("M", 1e6),
    ("k", 1e3),
    ("da", 10.0),
    ("d", 0.1),
    ("c", 1e-2),
    ("m", 1e-3),
    ("u", 1e-6),
    ("\u{b5}", 1e-6),
    ("\u{3bc}", 1e-6),
    ("n", 1e-9),
];

const OTHER: &[(&str, f64, Dimension)] = &[
    ("%", 0.01, RATIO),
    ("rad", 1.0, ANGLE),
    ("deg", PI / 180.0, ANGLE),
    ("degree", PI / 180.0, ANGLE),
    ("degrees", PI / 180.0, ANGLE),
    ("°", PI / 180.0, ANGLE),
    ("in", INCH, LENGTH),
    ("inch", INCH, LENGTH),
    ("inches", INCH, LENGTH),
    ("ft", 12.0 * INCH, LENGTH),
    ("yd", 36.0 * INCH, LENGTH),
    ("min", 60.0, TIME),
    ("knot", KNOT, SPEED),
    ("knots", KNOT, SPEED),
    ("kt", KNOT, SPEED),
    ("oz", POUND / 16.0, MASS),
    ("lb", POUND, MASS),
    ("lbf", POUND * STANDARD_GRAVITY, FORCE),
    ("psi", POUND * STANDARD_GRAVITY / (INCH * INCH), PRESSURE),
    ("gsm", 1e-3, AREAL_DENSITY),
];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum UnitError {
    #[error("\"{0}\" does not start with a finite number")]
    NoNumber(String),
    #[error("\"{0}\" has a comma, which could be a decimal mark or a thousands separator")]
    Comma(String),
    #[error("\"{0}\" is not a known unit")]
    Unknown(String),
    #[error("\"{unit}\" is not the unit of {expected}")]
    WrongDimension { unit: String, expected: &'static str },
}

/// The SI value of a number followed by a unit. A number alone is already SI.
pub fn quantity(text: &str, dimension: Dimension) -> Result<f64, UnitError> {
    let text = text.trim().replace('\u{2212}', "-");
    if text.contains(',') {
        return Err(UnitError::Comma(text));
    }
    let numeric = text.find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c));
    let (number, unit) = text.split_at(numeric.unwrap_or(text.len()));
    let no_number = || UnitError::NoNumber(text.clone());
    let number: f64 = number.parse().map_err(|_| no_number())?;
    let value = if unit.is_empty() { number } else { number * factor(unit, dimension)? };
    value.is_finite().then_some(value).ok_or_else(no_number)
}

/// The SI value of one `unit`. Everything after a slash divides, as in `gf/(cm deg)`.
pub fn factor(unit: &str, dimension: Dimension) -> Result<f64, UnitError> {
    let mut factor = 1.0;
    let mut powers = [0; 4];
    // The 1 of "1/s" is a placeholder; anywhere else a stray digit is a mistyped number.
    let placeholder = unit.trim_start().strip_prefix('1').filter(|rest| rest.trim_start().starts_with('/'));
    for (index, side) in placeholder.unwrap_or(unit).split('/').enumerate() {
        // A strip's force is given for its width, as in "N/5cm".
        let digits = side.trim_start_matches([' ', '(']);
        let (width, rest) =
            digits.split_at(digits.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(0));
        let width = width.parse::<f64>().ok().filter(|&width| index > 0 && width > 0.0);
        factor /= width.unwrap_or(1.0);
        let words = if width.is_some() { rest } else { side }
            .split(|c: char| c.is_whitespace() || "*·⋅.()".contains(c));
        for word in words.filter(|word| !word.is_empty()) {
            let parts = raised_unit(word).map(|unit| vec![unit]).or_else(|| moment(word));
            for (size, base, exponent) in parts.ok_or_else(|| UnitError::Unknown(word.into()))? {
                let exponent = if index == 0 { exponent } else { -exponent };
                factor *= size.powi(exponent);
                powers.iter_mut().zip(base).for_each(|(power, base)| *power += base * exponent);
            }
        }
    }
    if powers != dimension.powers {
        return Err(UnitError::WrongDimension { unit: unit.trim().into(), expected: dimension.name });
    }
    Ok(factor)
}

/// The SI value of a heading's unit, which may have been put in capitals or in lower case. `MPA` could be two units, and is none.
pub fn factor_in_any_case(unit: &str, dimension: Dimension) -> Result<f64, UnitError> {
    factor(unit, dimension).or_else(|error| {
        let letters: Vec<_> =
            unit.match_indices(|c: char| c.is_ascii_alphabetic()).map(|found| found.0).collect();
        // Of a metre's prefixes, only the small ones are in use.
        let spellings = (0..1_u32 << letters.len().min(8)).map(|capitals| {
            let mut spelling = unit.to_ascii_lowercase();
            for (bit, &at) in letters.iter().take(8).enumerate() {
                spelling[at..][..(capitals >> bit & 1) as usize].make_ascii_uppercase();
            }
            spelling
        });
        let mut factors = spellings
            .filter(|spelling| !spelling.contains("Mm"))
            .filter_map(|spelling| factor(&spelling, dimension).ok());
        factors.next().filter(|&first| factors.all(|other| other == first)).ok_or(error)
    })
}

/// Whether `text` is a unit, of any dimension.
pub fn is_unit(text: &str) -> bool {
    !text.is_empty() && !matches!(factor(text, RATIO), Err(UnitError::Unknown(_)))
}

/// A force and a length with no space between, as in `Nm2` or `gfcm`. The exponent is the length's.
fn moment(word: &str) -> Option<Vec<(f64, Powers, i32)>> {
    let (force, length) = word.split_at(word.find(['N', 'f'])? + 1);
    let (force, length) = (raised_unit(force)?, raised_unit(length)?);
    (force.1 == FORCE.powers && length.1 == LENGTH.powers).then(|| vec![force, length])
}

/// Splits a word such as `cm2`, `cm^2` or `s⁻¹` into the unit's size, its powers and the exponent.
fn raised_unit(word: &str) -> Option<(f64, Powers, i32)> {
    let word = word.replace('¹', "1").replace('²', "2").replace('³', "3").replace('⁻', "-");
    let symbol = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '^');
    let exponent: i8 = match &word[symbol.len()..] {
        "" => 1,
        digits => digits.trim_start_matches('^').parse().ok()?,
    };
    let other = OTHER.iter().find(|unit| unit.0 == symbol).map(|unit| (unit.1, unit.2));
    let (size, dimension) = other.or_else(|| {
        PREFIXES.iter().find_map(|(prefix, scale)| {
            let base = symbol.strip_prefix(prefix)?;
            METRIC.iter().find(|unit| unit.0 == base).map(|unit| (scale * unit.1, unit.2))
        })
    })?;
    Some((size, dimension.powers, exponent.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    #[test]
    fn usual_spellings_convert() {
        for (text, dimension, si) in [
            ("135 g/m2", AREAL_DENSITY, 0.135),
            ("135 g/m²", AREAL_DENSITY, 0.135),
            ("135 g m^-2", AREAL_DENSITY, 0.135),
            ("1 oz/yd2", AREAL_DENSITY, 0.033_905_747),
            ("5mm", LENGTH, 0.005),
            ("-2.5e1 µm", LENGTH, -25e-6),
            ("1 gf cm2/cm", RIGIDITY, 9.80665e-5),
            ("0.05e-4 Nm2/m", RIGIDITY, 5e-6),
            ("2 cNcm²/cm", RIGIDITY, 2e-4),
            ("7.6 uNm", RIGIDITY, 7.6e-6),
            ("8 J/m2", STIFFNESS, 8.0),
            ("7.6 uN·m", RIGIDITY, 7.6e-6),
            ("500 gf/cm", STIFFNESS, 490.3325),
            ("10 N/5cm", STIFFNESS, 200.0),
            ("10 N/(2.5 cm)", STIFFNESS, 400.0),
            ("3500 N/mm2", PRESSURE, 3.5e9),
            ("0.35/s", RATE, 0.35),
            ("0.35 1/s", RATE, 0.35),
            ("2 N s/m", DAMPING, 2.0),
            ("180 deg", ANGLE, PI),
            ("155 %", RATIO, 1.55),
            ("0.25", TIME, 0.25),
        ] {
            assert_relative_eq!(quantity(text, dimension).unwrap(), si, max_relative = 1e-7);
        }
    }

    #[test]
    fn doubtful_quantities_are_refused() {
        assert!(matches!(quantity("5 kg", LENGTH), Err(UnitError::WrongDimension { .. })));
        assert!(matches!(quantity("1,5 mm", LENGTH), Err(UnitError::Comma(_))));
        for text in ["5 furlong", "1 500 mm", "2 1 mm"] {
            assert!(matches!(quantity(text, LENGTH), Err(UnitError::Unknown(_))), "{text}");
        }
        for text in ["mm", "nan m", "1e999 m", "1e308 km", ""] {
            assert!(matches!(quantity(text, LENGTH), Err(UnitError::NoNumber(_))), "{text}");
        }
    }
}
