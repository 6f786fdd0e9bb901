//! Lab sheets: their conversions, and the readings that are doubted or refused.

use approx::assert_relative_eq;
use selvedge::{Card, InputError};

/// The angles of the warp and the weft.
pub const YARNS: [f64; 2] = [0.0, std::f64::consts::FRAC_PI_2];

pub const HEAD: &str = "density = \"162 g/m2\"\nthickness = \"0.44 mm\"\n";
pub const KES: &str = "[kes]\nEM = [3.02, 9.58]\nB = [0.033, 0.0164]\nG = 0.744\n";
pub const FAST: &str = "[fast]\nE100 = [1.4, 4.9]\nB = [7.6, 3.9]\nG = 33.0\n";

pub fn card(parts: &[&str]) -> Result<Card, InputError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("card.toml"), parts.concat()).unwrap();
    Card::load(folder.path().join("card.toml"))
}

/// A constant along warp and weft, as the card displays it.
pub fn shown(card: &Card, key: &str) -> [f64; 2] {
    let text = card.to_string();
    let line = text.lines().find_map(|line| line.strip_prefix(&format!("{key} = "))).unwrap();
    let numbers: Vec<f64> = line
        .split('#')
        .next()
        .unwrap()
        .split(',')
        .map(|number| number.trim_matches([' ', '[', ']']).parse().unwrap())
        .collect();
    [numbers[0], numbers[numbers.len() - 1]]
}

#[test]
fn readings_convert_by_the_instruments_formulas() {
    let stretch =
        |load: f64, ratios: [f64; 2]| ratios.map(|ratio| 2.0 * load / (ratio * (ratio * ratio - 1.0)));
    let other = "[fast]\nE100 = 1.4\nC = [17, \"1.3 cm\"]\nEB5 = 4.1\n";
    let in_centinewtons = "[kes]\nEM = \"3 %\"\nB = \"0.03 cN cm2/cm\"\nG = \"0.7 cN/(cm deg)\"\n";
    let whole =
        shown(&card(&[HEAD, "bending_friction = \"kes-fast\"\n", KES, FAST]).unwrap(), "bending_friction");
    for (parts, key, expected) in [
        (&[HEAD, KES][..], "stretch", stretch(490.33, [1.0302, 1.0958])),
        (&[HEAD, KES], "bending", [0.033 * 9.80665e-5, 0.0164 * 9.80665e-5]),
        (&[HEAD, KES], "shear", [0.744 * 56.188; 2]),
        (&[HEAD, KES, "2HB = [0.02, 0.01]\n"], "bending_friction", [0.01 * 9.80665e-3, 0.005 * 9.80665e-3]),
        (&[HEAD, KES, "B_bias = 0.02\n"], "twist", [(0.02 - 0.0494 / 4.0) * 9.80665e-5; 2]),
        (&[HEAD, in_centinewtons], "bending", [3e-6; 2]),
        (&[HEAD, in_centinewtons], "shear", [0.7 * 57.296; 2]),
        (&[HEAD, FAST], "stretch", stretch(98.07, [1.014, 1.049])),
        (&[HEAD, FAST], "bending", [7.6e-6 / 2.5, 3.9e-6 / 2.5]),
        (&[HEAD, other], "shear", [30.0; 2]),
        (&[HEAD, other], "bending", [0.017_f64, 0.013].map(|length| 0.162 * 9.80665 * length.powi(3) / 2.5)),
        (&[HEAD, KES, FAST], "shear", [33.0; 2]),
        (&[HEAD, KES, FAST], "bending_friction", whole.map(|moment| moment / 2.0)),
        (&[HEAD, KES, "[fast]\nB = [3, 1.5]\n"], "bending_friction", [0.0; 2]),
        (&[HEAD, "bending = 5e-6\n", KES, FAST], "bending_friction", [0.0; 2]),
        (&[HEAD, "shear = 50\n", KES, FAST], "shear", [50.0; 2]),
    ] {
        let card = card(parts).unwrap();
        assert_relative_eq!(shown(&card, key)[..], expected[..], max_relative = 1e-4, epsilon = 0.0);
        assert_eq!(card.warnings(), [""; 0]);
    }
}

#[test]
fn every_bundled_card_is_credited_or_marked_and_reads_back_as_displayed() {
    for (name, mark) in [
        ("polyester-twill", "Petrak"),
        ("wool-plain", "Petrak"),
        ("polyester-viscose", "Petrak"),
        ("sailcloth", "Illustrative"),
        ("moon-flag", "Illustrative"),
        ("shirting", "Illustrative"),
        ("denim", "Illustrative"),
        ("chiffon", "Illustrative"),
        ("rib", "Illustrative"),
        ("lining", "Illustrative"),
        ("interfacing", "Illustrative"),
        ("cupro", "Vizoo"),
        ("cotton-knit", "Vizoo"),
    ] {
        let bundled = Card::load(name).unwrap();
        assert!(bundled.to_string().contains(mark) && bundled.warnings().is_empty(), "{name}");
        assert_eq!(shown(&card(&[&bundled.to_string()]).unwrap(), "stretch"), shown(&bundled, "stretch"));
    }
}

#[test]
fn slips_are_doubted_and_impossible_readings_refused() {
    let text = [HEAD, KES, FAST].concat();
    for (from, to, doubted) in [
        ("0.033", "0.33", "kes.B"),
        ("[0.033, 0.0164]", "[3.3e-6, 1.6e-6]", "kes.B"),
        ("[3.02, 9.58]", "[0.0302, 0.0958]", "kes.EM"),
        ("0.744", "7.44", "kes.G"),
        ("0.744", "0.744\nB_bias = 0.2", "B_bias"),
        ("[kes]", "bending = 7.6\n[kes]", "bending rigidity"),
        ("33.0", "3.3", "fast.G"),
        ("[7.6, 3.9]", "[76, 39]", "fast.B"),
        ("[1.4, 4.9]", "[14, 4.9]", "fast.E100"),
        ("\"162 g/m2\"", "162", "density"),
        ("\"0.44 mm\"", "0.44", "thickness"),
    ] {
        let warnings = card(&[&text.replace(from, to)]).unwrap().warnings().concat();
        assert!(warnings.contains(doubted) && warnings.contains("decimal point"), "{to}: {warnings}");
    }
    for (from, to, line, expected) in [
        ("0.744", "-0.744", 6, "above zero"),
        ("0.744", "\"0.744 mm\"", 6, "force per length and angle"),
        ("EM", "EMX", 4, "did you mean `EM`"),
        ("G = 0.744", "G = 0.744\nB_bias = 0.01", 3, "twisting"),
    ] {
        let error = card(&[&text.replace(from, to)]).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(expected), "{error}");
    }
    assert!(
        card(&[HEAD, "[kes]\nEM = 3\nG = 1\n"]).unwrap_err().to_string().contains("kes.B, fast.B or fast.C")
    );
}

#[test]
fn a_yarn_is_set_by_its_name_or_its_index() {
    let workspace = crate::workspace::Workspace::new();
    let mut sagged = Vec::new();
    for set in ["stretch=[300,2e4]", "stretch.warp=300", "stretch.0=300", "stretch.weft=300"] {
        let fabric = "cloth.fabric={density=0.2,thickness=3e-4,stretch=[2e4,2e4],shear=50,bending=1e-6}";
        workspace.selvedge(&format!("run scene.toml --out out --set {fabric} --set cloth.fabric.{set}"), 0);
        sagged.push(workspace.read("out/square.obj"));
    }
    assert!(sagged[0] == sagged[1] && sagged[0] == sagged[2] && sagged[0] != sagged[3]);
}
