//! A scratch folder to run `bdl` in, and the outside programs that some tests need.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use tempfile::TempDir;

/// The `bdl` binary.
pub(crate) const BDL: &str = env!("CARGO_BIN_EXE_bdl-under-test");

/// A folder that is removed when the test ends.
pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(path, content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: impl AsRef<Path>) -> String {
        fs_err::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn read_json(&self, name: impl AsRef<Path>) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// A program that will start in this folder.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    /// Runs `bdl` with arguments that are split as a shell would split them.
    pub(crate) fn bdl(&self, arguments: &str) -> Output {
        self.run(self.command(BDL).args(shlex::split(arguments).unwrap()))
    }

    /// Runs a command to its end. In what it prints, this folder's path is `.`.
    pub(crate) fn run(&self, command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let folder = self.0.path().to_str().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).replace(folder, ".");
        Output {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Output {
    /// Standard output of a command that must have succeeded.
    #[track_caller]
    pub(crate) fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub(crate) fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// Standard error of a command that must have refused its input.
    #[track_caller]
    pub(crate) fn refusal(self) -> String {
        assert_eq!(self.code, Some(2), "{}{}", self.stdout, self.stderr);
        self.stderr
    }
}

/// A path in the project's checkout.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A path in the reference data that `BDL_DATA` names.
pub(crate) fn reference_data(path: &str) -> PathBuf {
    PathBuf::from(env::var_os("BDL_DATA").expect("set BDL_DATA to the reference data")).join(path)
}

/// Whether VAL, which is `Validate` on the path, accepts a plan. Its exit code does not say.
pub(crate) fn val_accepts(domain: &Path, problem: &Path, plan: &Path) -> bool {
    let output = Command::new("Validate").args([domain, problem, plan]).output();
    String::from_utf8_lossy(&output.expect("VAL is on the path").stdout).contains("Plan valid")
}
