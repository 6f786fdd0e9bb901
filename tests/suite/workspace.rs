//! A folder in which the command is run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use selvedge::{Folder, Mesh, RunError, RunOptions, Scene, Simulation};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{example, stored};

pub struct Workspace(TempDir);

impl Workspace {
    /// Its `scene.toml` hangs `square.obj`, in millimetres. Vertices 1 and 2 coincide, and vertex 5 is in no face.
    pub fn new() -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        workspace.write(
            "square.obj",
            "v 0 0 0\nv 100 0 0\nv 100 0 0\nv 100 0 100\nv 0 0 100\nv 7 8 9\nf 1 2 5\nf 2 3 5\nf 3 4 5\n",
        );
        let cloth =
            "[[cloth]]\nname = \"square\"\nmesh = \"square.obj\"\nunit = \"mm\"\nfabric = \"sailcloth\"\n";
        workspace.write("scene.toml", &format!("format = 1\n{cloth}[[cloth.pin]]\nvertices = [0, 4]\n"));
        workspace
    }

    /// With this text as its `scene.toml`.
    pub fn with_scene(text: &str) -> Self {
        let workspace = Self::new();
        workspace.write("scene.toml", text);
        workspace
    }

    pub fn with_example(name: &str) -> Self {
        Self::with_scene(&fs::read_to_string(example(name)).unwrap())
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, contents: &(impl AsRef<[u8]> + ?Sized)) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn scene(&self, name: &str) -> Scene {
        Scene::load(self.path(name), &[]).unwrap()
    }

    pub fn mesh(&self, name: &str) -> Mesh {
        Mesh::load(self.path(name), 1.0).unwrap()
    }

    /// Makes `out` the folder of a run that had reached a stored checkpoint.
    pub fn put_checkpoint(&self, name: &str) {
        Folder::new(self.path("out")).unwrap();
        fs::copy(stored(name), self.path("out/checkpoint.bin")).unwrap();
    }

    /// Runs or resumes `scene.toml`, and stops it after so many iterations. Also gives the number that it took.
    pub fn run_for(&self, out: &str, iterations: usize) -> (Result<Simulation, RunError>, usize) {
        let (flag, mut count) = (Arc::new(AtomicBool::new(false)), 0);
        let options = RunOptions::default().resume(true).stop_on(flag.clone());
        let outcome = self.scene("scene.toml").options(options).run(self.path(out), |_| {
            count += 1;
            flag.store(count >= iterations, Ordering::Relaxed);
        });
        (outcome, count)
    }

    /// The arguments are split at every space, so none can have one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_selvedge"));
        command.args(arguments.split(' ')).current_dir(self.folder());
        command
    }

    /// Runs the command, which must end with this `status`.
    #[track_caller]
    pub fn selvedge(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    #[track_caller]
    pub fn stdout(&self, arguments: &str, status: i32) -> String {
        String::from_utf8(self.selvedge(arguments, status).stdout).unwrap()
    }

    #[track_caller]
    pub fn stderr(&self, arguments: &str, status: i32) -> String {
        String::from_utf8(self.selvedge(arguments, status).stderr).unwrap()
    }

    /// What a command that is refused says.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        self.stderr(arguments, 2)
    }

    pub fn summary(&self) -> Value {
        self.summary_in("out")
    }

    pub fn summary_in(&self, folder: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{folder}/summary.json"))).unwrap()
    }

    pub fn frames(&self) -> usize {
        fs::read_dir(self.path("out/frames")).unwrap().count()
    }
}
