//! A folder in which the command is run.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Workspace(pub TempDir);

impl Workspace {
    /// A square in millimetres. Vertices 1 and 2 coincide, and vertex 5 is in no face.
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

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_selvedge"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    pub fn with_example(name: &str) -> Self {
        let workspace = Self::new();
        workspace.write("scene.toml", &fs::read_to_string(crate::common::example(name)).unwrap());
        workspace
    }

    pub fn selvedge(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// What a command that is refused says.
    pub fn refusal(&self, arguments: &str) -> String {
        String::from_utf8(self.selvedge(arguments, 2).stderr).unwrap()
    }

    pub fn summary(&self) -> Value {
        serde_json::from_str(&self.read("out/summary.json")).unwrap()
    }

    pub fn frames(&self) -> usize {
        fs::read_dir(self.0.path().join("out/frames")).unwrap().count()
    }
}
