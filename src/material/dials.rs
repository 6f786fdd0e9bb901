//! The entries of KES's and FAST's sheets.

use crate::units;
use crate::units::{
    AREA, AREAL_DENSITY, Dimension, FORCE, LENGTH, RATIO, RIGIDITY, SHEAR_RIGIDITY, STIFFNESS,
};

/// One kind of reading.
pub struct Dial {
    /// The key, and then its other spellings.
    pub names: &'static [&'static str],
    pub unit: &'static str,
    pub dimension: Dimension,
    /// What woven and knitted cloth reads, in that unit, with a wide margin. A reading that no law uses is not judged.
    pub usual: Option<[f64; 2]>,
    pub may_be_zero: bool,
    pub most: f64,
}

impl Dial {
    /// The SI value of its unit.
    pub fn factor(&self) -> f64 {
        units::factor(self.unit, self.dimension).expect("a dial's unit is of its dimension")
    }

    const fn or_zero(self) -> Self {
        Self { may_be_zero: true, ..self }
    }
}

const fn listed(names: &'static [&'static str], unit: &'static str, dimension: Dimension) -> Dial {
    Dial { names, unit, dimension, usual: None, may_be_zero: false, most: f64::INFINITY }
}

const fn dial(
    names: &'static [&'static str],
    unit: &'static str,
    dimension: Dimension,
    usual: [f64; 2],
) -> Dial {
    Dial { usual: Some(usual), ..listed(names, unit, dimension) }
}

const KES_BENDING: Dial = dial(&["B"], "gf cm2/cm", RIGIDITY, [0.001, 3.0]);
const FAST_BENDING: Dial = dial(&["B"], "uN m", RIGIDITY, [0.2, 500.0]);

pub const KES: &[Dial] = &[
    dial(&["EM", "EMT"], "%", RATIO, [0.4, 100.0]),
    dial(&["load", "Fm", "Fmax", "max_load"], "gf/cm", STIFFNESS, [10.0, 1000.0]),
    Dial { most: MOST_LINEARITY, ..dial(&["LT"], "", RATIO, [0.2, 1.2]) },
    dial(&["WT"], "gf cm/cm2", STIFFNESS, [0.2, 200.0]),
    Dial { most: 100.0, ..dial(&["RT"], "%", RATIO, [15.0, 100.0]) },
    KES_BENDING,
    Dial { names: &["B_bias"], ..KES_BENDING },
    dial(&["2HB"], "gf cm/cm", FORCE, [0.0003, 3.0]).or_zero(),
    dial(&["G"], "gf/(cm deg)", SHEAR_RIGIDITY, [0.1, 15.0]),
    dial(&["2HG", "2HG0.5"], "gf/cm", STIFFNESS, [0.01, 30.0]).or_zero(),
    dial(&["2HG5"], "gf/cm", STIFFNESS, [0.03, 50.0]).or_zero(),
    dial(&["W", "weight"], "mg/cm2", AREAL_DENSITY, [1.0, 150.0]),
    dial(&["T0", "To", "T"], "mm", LENGTH, [0.03, 10.0]),
    listed(&["2HG3"], "gf/cm", STIFFNESS),
    listed(&["TM"], "mm", LENGTH),
    listed(&["LC"], "", RATIO),
    listed(&["WC"], "gf cm/cm2", STIFFNESS),
    listed(&["RC"], "%", RATIO),
    listed(&["EMC", "C"], "%", RATIO),
    listed(&["MIU"], "", RATIO),
    listed(&["MMD"], "", RATIO),
    listed(&["SMD"], "um", LENGTH),
];

/// The greatest `LT` of KES that is believed. A curve with more is all but flat at its end.
pub const MOST_LINEARITY: f64 = 1.5;

pub const FAST: &[Dial] = &[
    dial(&["E5"], "%", RATIO, [0.01, 30.0]).or_zero(),
    dial(&["E20"], "%", RATIO, [0.02, 60.0]).or_zero(),
    dial(&["E100"], "%", RATIO, [0.1, 80.0]),
    FAST_BENDING,
    Dial { names: &["B_bias"], ..FAST_BENDING },
    dial(&["C"], "mm", LENGTH, [4.0, 80.0]),
    dial(&["G"], "N/m", STIFFNESS, [5.0, 1300.0]),
    dial(&["EB5"], "%", RATIO, [0.09, 25.0]),
    dial(&["W", "weight"], "g/m2", AREAL_DENSITY, [10.0, 1500.0]),
    dial(&["T2"], "mm", LENGTH, [0.03, 10.0]),
    listed(&["T100"], "mm", LENGTH),
    listed(&["ST"], "mm", LENGTH),
    listed(&["T2R"], "mm", LENGTH),
    listed(&["T100R"], "mm", LENGTH),
    listed(&["STR"], "mm", LENGTH),
    listed(&["F"], "mm2", AREA),
    listed(&["RS"], "%", RATIO),
    listed(&["HE"], "%", RATIO),
];
