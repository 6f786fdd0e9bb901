//! CSV tables as people save them.

use crate::workspace::Workspace;

fn curve(text: &str) -> Result<Vec<(f64, f64)>, String> {
    let workspace = Workspace::new();
    workspace.write("a.csv", text);
    selvedge::read_tensile_curve(workspace.path("a.csv")).map_err(|error| error.to_string())
}

#[test]
fn every_form_of_a_table_gives_the_same_curve() {
    for text in [
        "extension,force\n0.02,40\n0.05,120",
        "extension (%),force (N/5cm)\n2,2\n5,6",
        "EXTENSION (%),FORCE (N/CM)\n2,0.4\n5,1.2",
        "extension,force\n%,N/50mm\n2,2\n5,6",
        "extension,force\n2%,40\n5 %,120",
        "\"extension\n(%)\",force,\"note; any\"\n2,40,a\n5,120,\"b;\nc\"",
        "# extension,force\n2.0e-02,4.0e+01\n5.0e-02,1.2e+02",
        "# extension force\n2.0e-02 4.0e+01\n# a pause\n5.0e-02 1.2e+02",
    ] {
        let read = curve(text).unwrap();
        let is_near = |(at, to): (&(f64, f64), (f64, f64))| (at.0 - to.0).abs() + (at.1 - to.1).abs() < 1e-12;
        assert!(
            read.len() == 2 && read.iter().zip([(0.02, 40.0), (0.05, 120.0)]).all(is_near),
            "{text}: {read:?}"
        );
    }
}

#[test]
fn a_spreadsheets_error_is_refused_by_line() {
    for cell in ["#DIV/0!", "#N/A", "#VALUE!", "####", "n/a"] {
        let said = curve(&format!("extension,force\n0.01,20\n{cell},40\n0.05,120")).unwrap_err();
        assert!(said.contains(cell) && said.contains(":3"), "{said}");
    }
}

#[test]
fn decimal_commas_are_read_unless_they_could_part_thousands() {
    let workspace = Workspace::new();
    let read = |rows: &str| {
        workspace.write("a.csv", &format!("extension;force;note\n{rows}"));
        selvedge::read_tensile_curve(workspace.path("a.csv")).ok()
    };
    assert_eq!(read("0,5;1,250;\n1;2,75;a.b"), Some(vec![(0.5, 1.25), (1.0, 2.75)]));
    assert_eq!([read("1;1,250"), read("0.5;1,25")], [None, None]);
}
