//! The selection benchmark of Ferber et al. (2019), and running `bdl` on it.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use bdl::formats::suite::SuiteTask;
use bdl_checkout::data;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::experiments::Desk;

/// Each task's family and reference features, in the folder in which commands run.
const TASKS: &str = "tasks.csv";

/// What a command wrote, and its CPU seconds.
pub(crate) type Answer = (Value, f64);

pub struct PublicSet {
    selection: PathBuf,
    desk: Desk,
    /// The table of features, as an argument.
    pub(super) features: &'static str,
}

impl PublicSet {
    /// The file that the latest command wrote.
    pub(super) const ANSWER: &str = "answer.json";
    /// Leaves the test tasks out altogether.
    pub(super) const TRAIN: &str = "--train @data/ipc-image-data/problems/problem-names-train.txt \
        --train @data/ipc-image-data/problems/problem-names-valid.txt";
    pub(super) const TEST: &str = "--test @data/ipc-image-data/problems/problem-names-test.txt";

    pub fn new(data: &Path) -> Result<Self> {
        let desk = Desk::new()?;
        fs_err::copy(data::path("portfolios/features.csv"), desk.folder.join(TASKS))?;
        Ok(Self { selection: std::path::absolute(data)?.join("selection"), desk, features: TASKS })
    }

    /// Trains these methods, the default and the yardsticks, and tests them on the test tasks.
    pub fn on_test_tasks<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<Answer> {
        self.public(&format!("evaluate {} {}", Self::TEST, methods(names)))
    }

    /// Leaves out each family in turn, those of the test tasks too.
    pub fn on_unseen_families(&mut self) -> Result<Answer> {
        self.public("evaluate --leave-one-domain-out --method greedy")
    }

    /// Leaves out each domain of Hapori's satisficing runs, and scores plan quality.
    pub fn on_hapori(&mut self) -> Result<Answer> {
        let hapori = "@data/hapori-satisficing/hardest-sat";
        self.bdl(&format!(
            "portfolio evaluate {hapori}-cpu_time.csv --costs {hapori}-cost.csv --time-limit 30m \
             --target quality --leave-one-domain-out"
        ))
    }

    /// A file in the folder in which commands run.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.desk.folder.join(name)
    }

    /// Runs a portfolio command on the benchmark's 17 planners, with families as domains.
    pub(super) fn public(&mut self, arguments: &str) -> Result<Answer> {
        self.bdl(&format!(
            "portfolio {arguments} @data/ipc-image-data/runtimes.csv --time-limit 30m \
             --planner *simpless* --planner seq-opt-symba-1 --task-map {TASKS} --features {}",
            self.features
        ))
    }

    /// A word that begins with `@` is a path in the reference data.
    pub(super) fn bdl(&mut self, arguments: &str) -> Result<Answer> {
        let word = |word: &str| match word.strip_prefix('@') {
            Some(path) => self.selection.join(path).display().to_string(),
            None => word.to_owned(),
        };
        let words =
            arguments.split_whitespace().chain(["--out", Self::ANSWER]).map(word).collect_vec();
        fs_err::write(self.path(Self::ANSWER), "")?;
        let report = self
            .desk
            .measure(&self.desk.bdl.clone(), &words.iter().map(String::as_str).collect_vec())?;
        Ok((
            serde_json::from_slice(&fs_err::read(self.path(Self::ANSWER))?)?,
            report.cpu.as_secs_f64(),
        ))
    }

    /// Unpacks the benchmark's tasks.
    pub(super) fn tasks(&self) -> Result<Vec<SuiteTask>> {
        #[derive(Deserialize)]
        struct Row {
            task: String,
            family: String,
            domain_file: String,
            problem_file: String,
        }

        let mut tar = std::process::Command::new("tar");
        tar.arg("-xf").arg(self.selection.join("data/ipc-tasks-pddl.tar.xz"));
        ensure!(tar.current_dir(&self.desk.folder).status()?.success(), "cannot unpack the tasks");
        let task = |row: Row| SuiteTask {
            domain: row.family,
            problem: row.task,
            domain_file: self.path(&row.domain_file),
            problem_file: self.path(&row.problem_file),
        };
        Ok(data::rows_at(&self.selection.join("task-map.csv"))?.into_iter().map(task).collect())
    }
}

pub(super) fn methods(names: impl IntoIterator<Item = impl Display>) -> String {
    names.into_iter().map(|name| format!("--method {name}")).join(" ")
}

pub(super) fn print_methods((answer, seconds): &Answer) {
    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    println!(
        "\n{} tasks, {}, for {} ({seconds:.1} s)",
        answer["tasks"], answer["protocol"], answer["target"]
    );
    for (name, found) in answer["methods"].as_object().into_iter().flatten() {
        let [percent, low, high] =
            ["value", "low", "high"].map(|key| number(&found["percent"][key]));
        let (solved, kind) = (number(&found["solved"]), found["kind"].as_str().unwrap_or_default());
        println!(
            "  {name:52} {kind:12} {solved:7.1} solved  {percent:.2}% ({low:.1} to {high:.1})"
        );
    }
}
