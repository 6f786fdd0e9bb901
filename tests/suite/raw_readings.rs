//! A card from a fabric analyser's raw readings.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use approx::assert_relative_eq;
use selvedge::{Card, RawReadings, Strip};

use crate::cases::analyzer::{RECOVERY, RIGIDITIES, extension, physics};
use crate::workspace::Workspace;

#[test]
fn a_made_up_fabric_comes_back_from_its_strips_and_loops() {
    let workspace = Workspace::new();
    workspace.write("physics.json", &physics(60));
    workspace.selvedge("fit physics.json --out out", 0);
    assert!(workspace.read("out/fit.svg").contains("The bias strip of 80 mm"));
    let card = Card::load(workspace.path("out/fitted.toml")).unwrap();
    assert_eq!(card.warnings(), [""; 0]);

    let (constants, [warp, weft, bias]) = (card.fabric().constants(), RIGIDITIES);
    assert_relative_eq!(constants.thickness, 2e-4, max_relative = 1e-6);
    assert_relative_eq!(constants.bending[..], [warp, weft][..], max_relative = 0.04, epsilon = 0.0);
    assert_relative_eq!(constants.twist, bias - (warp + weft) / 4.0, max_relative = 0.1, epsilon = 0.0);
    // The loops have no width, so what friction is left would hold only a slight curve (1/m).
    assert!(constants.bending_friction[0] / warp < 3.0);

    for load in [12.0, 100.0] {
        let pulled = Strip::default()
            .size(0.08, 0.05)
            .load(load)
            .run(card.fabric(), &[0.0, FRAC_PI_2, FRAC_PI_4])
            .unwrap();
        assert_relative_eq!(
            pulled.get("extension")[..],
            [0, 1, 2].map(|index| extension(index, load))[..],
            max_relative = 0.03
        );
        assert_relative_eq!(pulled.get("recovery")[..], [RECOVERY; 3][..], max_relative = 0.03);
    }
    workspace.selvedge("fit physics.json --out other --vary shear", 2);
    workspace.selvedge("fit wool-plain --out other --drape 0.3", 2);
}

#[test]
fn a_file_that_lacks_something_is_refused_by_its_key() {
    let workspace = Workspace::new();
    for (from, to, expected) in [
        ("raw_data", "other", "`raw_data` is missing"),
        ("\"B\"", "\"C\"", "`raw_data.B` has no bias strip"),
        ("\"length\":\"8\"", "\"length\":\"long\"", "`raw_data.L.S2.length`"),
        ("[[7.84,", "[[", "`raw_data.L.S2.samplesTree` has a stroke, number 1"),
        ("\"M\"", "\"N\"", "`raw_data.M`"),
        ("\"T\"", "T", "not valid JSON"),
    ] {
        workspace.write("physics.json", &physics(4).replace(from, to));
        let error = RawReadings::load(workspace.path("physics.json")).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
