//! The poses of a body in files: a numbered sequence of meshes, or a point cache. They are checked once, and then read as they are needed.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nalgebra::Affine3;

use super::pc2;
use crate::description::{Form, Obstacle, Pose, Recording};
use crate::document::InputError;
use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Vec3, fingerprint};

const REMEDY: &str = "export every pose from the obstacle's own mesh, keeping the order of its vertices";

/// A first pose that is so many times larger or smaller than the mesh is not of it.
const UNLIKE: f64 = 3.0;

/// Why poses are refused, and the remedy.
type Mismatch = (String, &'static str);

#[derive(Debug)]
pub struct PoseFiles {
    paths: Vec<PathBuf>,
    /// The cache's layout, if the one path is a cache.
    cache: Option<pc2::Layout>,
    /// The fingerprint of each pose's points, when it was checked.
    fingerprints: Vec<u64>,
    unit: f64,
    placement: Affine3<f64>,
}

/// Whether a `pose` has the faces of the `rest_mesh`. Polygons may be cut in other ways, so most edges in common will do.
pub fn check_topology(pose: &Mesh, rest_mesh: &Mesh) -> Result<(), Mismatch> {
    check_count(pose.positions.len(), rest_mesh)?;
    let is_alike = pose.triangles == rest_mesh.triangles || {
        let known = HashSet::<_>::from_iter(edges(rest_mesh));
        pose.triangles.len() == rest_mesh.triangles.len()
            && 2 * edges(pose).filter(|edge| known.contains(edge)).count() >= 3 * pose.triangles.len()
    };
    is_alike
        .then_some(())
        .ok_or(("its faces join other vertices than those of the obstacle's mesh".into(), REMEDY))
}

/// Each triangle's three edges, with the lower vertex first.
fn edges(mesh: &Mesh) -> impl Iterator<Item = [usize; 2]> {
    let sides = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    sides.map(|[a, b]| [a.min(b), a.max(b)])
}

fn check_count(vertices: usize, rest_mesh: &Mesh) -> Result<(), Mismatch> {
    let expected = rest_mesh.positions.len();
    if vertices != expected {
        return Err((format!("it has {vertices} vertices, and the obstacle's mesh has {expected}"), REMEDY));
    }
    Ok(())
}

fn refusal(path: &Path, (problem, remedy): Mismatch) -> InputError {
    InputError::new(path.display(), None, problem, remedy)
}

impl PoseFiles {
    /// Opens the poses of the `rest_mesh`. `path` is that of a cache, or has a run of `#` in its name where the meshes' numbers are.
    pub fn open(path: &Path, unit: f64, rest_mesh: &Mesh) -> Result<Self, InputError> {
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pc2")) {
            return Self::of_meshes(sequence(path).map_err(|fault| refusal(path, fault))?, unit, rest_mesh);
        }
        let layout = pc2::Layout::of(path)?;
        check_count(layout.vertices, rest_mesh).map_err(|fault| refusal(path, fault))?;
        let frames =
            (0..layout.frames).map(|frame| layout.read(path, frame).map(|points| fingerprint_of(&points)));
        let fingerprints = frames.collect::<Result<_, _>>()?;
        Ok(Self {
            paths: vec![path.into()],
            cache: Some(layout),
            fingerprints,
            unit,
            placement: Affine3::identity(),
        })
    }

    pub fn of_meshes(paths: Vec<PathBuf>, unit: f64, rest_mesh: &Mesh) -> Result<Self, InputError> {
        let mut fingerprints = Vec::new();
        for path in &paths {
            let pose = Mesh::load(path, unit)?;
            check_topology(&pose, rest_mesh).map_err(|fault| refusal(path, fault))?;
            fingerprints.push(fingerprint_of(&pose.positions));
        }
        Ok(Self { paths, cache: None, fingerprints, unit, placement: Affine3::identity() })
    }

    pub fn placed(self, placement: Affine3<f64>) -> Self {
        Self { placement, ..self }
    }

    /// A cache has no faces and no unit, so only the lengths of its edges tell whether it is of the `rest_mesh`.
    pub fn checked(self, rest_mesh: &Mesh) -> Result<Self, InputError> {
        let Ok(first) = self.read(0) else { return Ok(self) };
        let length =
            |points: &[Vec3]| edges(rest_mesh).map(|[a, b]| (points[a] - points[b]).norm()).sum::<f64>();
        let ratio = length(&first) / length(&rest_mesh.positions);
        if (1.0 / UNLIKE..=UNLIKE).contains(&ratio) {
            return Ok(self);
        }
        let problem = format!(
            "the edges of its first pose are {ratio:.3} times as long as those of the obstacle's mesh"
        );
        Err(refusal(
            &self.paths[0],
            (problem, "export the poses in the mesh's unit, keeping the order of its vertices"),
        ))
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn count(&self) -> usize {
        self.cache.map_or(self.paths.len(), |cache| cache.frames)
    }
}

impl Recording for PoseFiles {
    fn read(&self, frame: usize) -> Result<Vec<Vec3>, String> {
        let (path, unit) =
            if self.cache.is_some() { (&self.paths[0], self.unit) } else { (&self.paths[frame], 1.0) };
        let points = match self.cache {
            Some(cache) => cache.read(path, frame),
            None => Mesh::load(path, self.unit).map(|mesh| mesh.positions),
        };
        let points = points.map_err(|error| error.to_string())?;
        if fingerprint_of(&points) != self.fingerprints[frame] {
            return Err(format!("{}: has changed since the scene was read", path.display()));
        }
        Ok(points.iter().map(|point| self.placement.transform_point(&(point * unit).into()).coords).collect())
    }
}

fn fingerprint_of(points: &[Vec3]) -> u64 {
    fingerprint(&Vec::from_iter(points.iter().flatten().flat_map(|value| value.to_le_bytes())))
}

/// The files whose names have digits where that of `pattern` has `#`, in the order of their numbers. Those must go up evenly.
fn sequence(pattern: &Path) -> Result<Vec<PathBuf>, Mismatch> {
    const NAMING: &str =
        "name a .pc2 cache, or meshes with # for their numbers, as in \"walk/body_####.obj\"";
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let (before, after) = name.split_once('#').ok_or(("is neither a cache nor a sequence".into(), NAMING))?;
    let folder = pattern.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut files = BTreeMap::new();
    for entry in
        folder.read_dir().map_err(|error| (format!("its folder cannot be read: {error}"), NAMING))?.flatten()
    {
        let name = entry.file_name().to_string_lossy().into_owned();
        let digits =
            name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after.trim_start_matches('#')));
        let Some(number) = digits.and_then(|digits| digits.parse::<u64>().ok()) else { continue };
        if files.insert(number, entry.path()).is_some() {
            return Err((
                format!("two files have the number {number}"),
                "remove the one that is not of this sequence",
            ));
        }
    }
    let numbers = Vec::from_iter(files.keys().copied());
    let step = numbers.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1);
    match numbers.windows(2).find(|pair| pair[1] - pair[0] != step) {
        Some(pair) => Err((
            format!("the file with the number {} is missing", pair[0] + step),
            "export the sequence again",
        )),
        None if files.is_empty() => Err(("no file has such a name".into(), NAMING)),
        None => Ok(files.into_values().collect()),
    }
}

impl Obstacle {
    /// Adds the [poses](Self::pose) of a PC2 cache, or of meshes whose names have their numbers where that of `path` has `#`. The first is at
    /// time zero, `rate` follow in a second, and their unit of length is `unit` metres. They are read as they are needed.
    pub fn poses_in(mut self, path: impl AsRef<Path>, unit: f64, rate: f64) -> Result<Self, InputError> {
        let Form::Mesh(rest_mesh) = &self.form else {
            return Err(refusal(
                path.as_ref(),
                ("only a mesh can deform".into(), "make the obstacle of a mesh"),
            ));
        };
        let files = Arc::new(PoseFiles::open(path.as_ref(), unit, rest_mesh)?.checked(rest_mesh)?);
        self.poses.extend(
            (0..files.count()).map(|frame| (frame as f64 / rate, Pose::Recorded(files.clone(), frame))),
        );
        Ok(self)
    }
}
