//! The scale and the place of meshes, wrapped shapes, and scenes with z up.

use approx::{assert_abs_diff_eq, assert_relative_eq};

use crate::common::*;

const TRIANGLE: (&str, &str) = ("t.obj", "v 0 0 0\nv 10 0 0\nv 0 0 10\nf 1 2 3\n");

#[test]
fn a_mesh_file_is_scaled_then_turned_then_moved() {
    let cloth = "gravity = [0, 0, 0]\n[[cloth]]\nmesh = 't.obj'\nunit = 'cm'\nfabric = 'shirting'\nscale = [2, 1, 3]\nturn = [0, '90 deg', 0]\nmove = [0, 1, 0]\n";
    let at = positions(scene_with(cloth, &[TRIANGLE]).unwrap().simulation().state());
    assert_abs_diff_eq!(
        at[..],
        [up(1.0), Vec3::new(0.0, 1.0, -0.2), Vec3::new(0.3, 1.0, 0.0)][..],
        epsilon = 1e-12
    );
    let crossing = |height: f64| {
        let obstacle = format!(
            "[[obstacle]]\nmesh = 't.obj'\nscale = 0.01\nturn = ['-90 deg', 0, 0]\nmove = [0, {height}, -0.05]"
        );
        scene_with(&(cloth.to_owned() + &obstacle), &[TRIANGLE]).is_err()
    };
    assert_eq!([0.85, 0.95, 1.05].map(crossing), [false, true, false]);
    let error = scene_with("obstacle = [{ box = [[0, 0, 0], [1, 1, 1]], scale = 2 }]", &[]).unwrap_err();
    assert!(error.to_string().contains("only a mesh"), "{error}");
}

#[test]
fn a_wrapped_shape_lies_on_a_cylinder_behind_it() {
    let scene = "gravity = [0, 0, 0]\n[[cloth]]\nfabric = 'shirting'\nrest = 'uv'\n\
        mesh = { rectangle = [0.2, 0.1], edge = 0.02, axes = [[1, 0, 0], [0, 1, 0]], wrap = 0.05 }";
    for at in positions(scene_of(scene).simulation().state()) {
        assert_relative_eq!(at.x.hypot(at.z + 0.05), 0.05, max_relative = 1e-9);
    }
}

/// With z up, `[x, y, z]` is at `[x, −z, y]`.
#[test]
fn a_scene_with_z_up_gives_the_same_drape_and_the_same_picture() {
    let run = |axis: &str, place: &str| {
        let scene = format!(
            "up = '{axis}'\n[[cloth]]\nfabric = 'sailcloth'\nrest = 'unbent'\nwarp = [{place}]\npin = [{{ sphere = {{ center = [{place}], radius = 0.0501 }} }}]\n\
            mesh = {{ revolve = [[0.06, 0], [0.05, 0.1]], edge = 0.03 }}"
        );
        let out = tempfile::tempdir().unwrap();
        let at = positions(scene_of(&scene).run(&out, |_| ()).unwrap().state());
        let file = std::io::BufReader::new(std::fs::File::open(out.path().join("preview.png")).unwrap());
        let mut pixels = vec![0; 960 * 640 * 3];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
        (at, pixels)
    };
    let ((usual, picture), (turned, other)) = (run("y", "0, 0.1, 0"), run("z", "0, 0, 0.1"));
    assert!(
        farthest_apart(&usual, &Vec::from_iter(turned.iter().map(|at| Vec3::new(at.x, at.z, -at.y)))) < 1e-7
    );
    assert!(picture.iter().zip(&other).filter(|(a, b)| a.abs_diff(**b) > 8).count() < picture.len() / 1000);
}
