//! A mesh file gives a shape, on which the engine lays its own mesh.

use std::fmt::Write;

use approx::assert_relative_eq;
use selvedge::{Mesh, Shape};

use crate::common::*;
use crate::workspace::Workspace;

/// A strip of 100 mm × 20 mm with `Γ = 10`.
const STRIP: &str = "[[cloth]]
    mesh = 'cloth.obj'
    fabric = { density = 0.2, thickness = 3e-4, stretch = 2e5, shear = 5e3, bending = 1.962e-4 }
    pin = [{ line = [[0, 0, 0], [0, 0, 1]], clamp = true }]\n";

fn with_file(mesh: &Mesh, scene: &str) -> Workspace {
    let (workspace, mut text) = (Workspace::new(), String::new());
    mesh.positions().iter().for_each(|at| writeln!(text, "v {} {} {}", at.x, at.y, at.z).unwrap());
    mesh.triangles().iter().for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1).unwrap());
    workspace.write("cloth.obj", &text);
    workspace.write("scene.toml", scene);
    workspace
}

fn solved(workspace: &Workspace, more: &str) -> Mesh {
    workspace.selvedge(&format!("run scene.toml --out out --force{more}"), 0);
    workspace.mesh("out/cloth.obj")
}

/// The tip's drop is that of the heavy elastica, 0.7002 of the length.
#[test]
fn two_triangles_and_thousands_bend_alike_and_keep_their_vertices() {
    let corners = [[0.0, 0.0], [0.1, 0.0], [0.1, 0.02], [0.0, 0.02]].map(|[x, z]| Vec3::new(x, 0.0, z));
    let coarse = Mesh::new(corners.to_vec(), vec![[0, 1, 2], [0, 2, 3]]).unwrap();
    for given in [coarse, Shape::rectangle([0.1, 0.02], 0.001).mesh().unwrap()] {
        let workspace = with_file(&given, STRIP);
        let (bent, summary) = (solved(&workspace, ""), workspace.summary());
        assert_eq!(bent.triangles(), given.triangles());
        assert!(
            summary["unknowns"].as_u64().unwrap() < 6000 && summary["shape_error"].is_number(),
            "{summary}"
        );
        for (rest, at) in given.positions().iter().zip(bent.positions()) {
            assert!(rest.x > 0.0 || (at - rest).norm() < 1e-15, "{at}");
            assert!(rest.x < 0.1 || (at.y + 0.07002).abs() < 1e-4, "{at}");
        }
    }
}

#[test]
fn a_file_keeps_its_triangles_when_it_is_told_to() {
    let workspace = with_file(&Shape::rectangle([0.1, 0.02], 0.01).mesh().unwrap(), STRIP);
    for key in ["remesh=false", "bending=\"hinge\""] {
        solved(&workspace, &format!(" --set cloth.{key}"));
        assert!(!workspace.path("out/cloth_fine.obj").exists());
    }
}

/// The box ends between two rows of vertices, and leaves 80 mm of the strip free, with `Γ = 0.0512`.
#[test]
fn a_box_holds_what_is_in_it_whatever_the_triangles() {
    let scene = STRIP
        .replace("line = [[0, 0, 0], [0, 0, 1]], clamp = true", "box = [[-1, -1, -1], [0.02, 1, 1]]")
        .replace("1.962e-4", "1.962e-2");
    let workspace = with_file(&Shape::rectangle([0.1, 0.02], 0.0125).mesh().unwrap(), &scene);
    let drop = solved(&workspace, "").positions().iter().map(|at| -at.y).fold(0.0, f64::max);
    assert_relative_eq!(drop, 0.08 * 0.0512 / 8.0, max_relative = 2e-3);
}

#[test]
fn the_files_vertices_are_clear_of_what_the_cloth_lies_on() {
    let scene = "[[cloth]]\nmesh = 'cloth.obj'\nfabric = 'shirting'
        [[obstacle]]\nsphere = { center = [0, -0.031, 0], radius = 0.03 }\nfriction = 0.5";
    let draped = solved(&with_file(&square(0.08, 30, up(0.0)), scene), "");
    let gaps = mapped(&draped, |at| at - up(-0.031)).into_iter().map(|from| from.norm() - 0.03);
    let least = gaps.fold(f64::MAX, f64::min);
    assert!(0.0 < least && least < 5e-4, "{least}");
}

#[test]
fn a_motion_resumes_on_the_mesh_that_was_laid() {
    let scene = format!("solve = {{ mode = 'dynamic', dt = 0.01, duration = 0.1 }}\n{STRIP}");
    let workspace = with_file(&Shape::rectangle([0.1, 0.02], 0.004).mesh().unwrap(), &scene);
    let (whole, iterations) = workspace.run_for("whole", usize::MAX);
    assert!(workspace.run_for("out", iterations / 2).0.is_err());
    let (resumed, more) = workspace.run_for("out", usize::MAX);
    assert!(more < iterations);
    assert!(farthest_apart(&positions(whole.unwrap().state()), &positions(resumed.unwrap().state())) < 1e-9);
}
