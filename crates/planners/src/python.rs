//! Where `python3` is, and the planners that `pip` has installed for it.

use std::{collections::BTreeMap, path::PathBuf, process::Stdio};

use crate::Result;

pub(crate) struct Python {
    /// The real interpreter, since a version manager's shim would add its time to every run.
    pub(crate) program: PathBuf,
    /// The folders of those packages that are installed.
    pub(crate) packages: BTreeMap<String, PathBuf>,
}

impl Python {
    pub(crate) fn ask(packages: &[&str]) -> Result<Self> {
        const SCRIPT: &str = "import importlib.util, sys
print(sys.executable)
for package in filter(None, map(importlib.util.find_spec, sys.argv[1:])):
    for folder in list(package.submodule_search_locations or [])[:1]:
        print(package.name, folder)";
        let arguments = ["-c", SCRIPT].into_iter().chain(packages.iter().copied());
        let answer = bdl_process::ask_tool("python3", arguments, Stdio::null())?;
        let mut lines = answer.lines();
        let program = lines.next().unwrap_or_default().into();
        let pairs = lines.filter_map(|line| line.split_once(' '));
        let packages = pairs.map(|(name, folder)| (name.into(), folder.into())).collect();
        Ok(Self { program, packages })
    }
}
