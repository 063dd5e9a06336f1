//! A finding, and the files that show it.

use serde::Serialize;

use super::fault::{Evidence, Fault};

/// The smallest task that was found for one cause.
#[derive(Clone, Serialize)]
pub struct Finding {
    /// The name of its folder.
    pub folder: String,
    /// What is wrong.
    #[serde(flatten)]
    pub fault: Fault,
    /// What happens on the task in the folder, in one sentence.
    pub account: String,
    /// The file, or the arguments of `bdl generate`, of each task that showed it. The first was shrunk.
    pub found_in: Vec<String>,
    /// The objects of the task as it was found, and of the one in the folder.
    pub objects: [usize; 2],
    /// The runs of the planner that shrinking took.
    pub shrinking_runs: usize,
    /// Whether shrinking came to its end.
    pub is_minimal: bool,
    #[serde(skip)]
    pub(super) evidence: Evidence,
}

impl Finding {
    pub(super) fn new(evidence: Evidence, origin: String, earlier: &[Self]) -> Self {
        let Evidence { fault, account, .. } = evidence.clone();
        let folder = match earlier.iter().filter(|it| it.fault.name() == fault.name()).count() {
            0 => fault.name().to_owned(),
            alike => format!("{}-{}", fault.name(), alike + 1),
        };
        let objects = [objects(&evidence); 2];
        Self {
            folder,
            fault,
            account,
            found_in: vec![origin],
            objects,
            shrinking_runs: 0,
            is_minimal: false,
            evidence,
        }
    }

    /// Brings the figures up to date with the evidence.
    pub(super) fn refresh(&mut self) {
        (self.objects[1], self.account) = (objects(&self.evidence), self.evidence.account.clone());
    }

    /// Each with its path in the hunt's folder. `command` is that of a hunt with the same planners.
    pub(super) fn files(
        &self,
        planner: &str,
        command: &str,
        folder: &str,
    ) -> Vec<(String, String)> {
        let Evidence { task, log, plan, .. } = &self.evidence;
        let problem = format!("{folder}/{}/problem.pddl", self.folder);
        let problem = shlex::try_quote(&problem).unwrap_or_default();
        let readme = format!(
            "{planner} {}.\n{}\n\nIt was found in:\n  {}\n\nThis shows it again, from the folder in which the hunt was started:\n  \
             {command} --from {problem} --no-shrink --rerun all --out \"$(mktemp -d)\"\n",
            self.fault,
            self.account,
            self.found_in.join("\n  "),
        );
        let files = [
            ("README.txt", Some(&readme)),
            ("domain.pddl", Some(&task.domain)),
            ("problem.pddl", Some(&task.problem)),
            ("planner.log", Some(log)),
            ("planner.plan", plan.as_ref()),
            ("proof.plan", task.witness.as_ref()),
        ];
        files
            .into_iter()
            .filter_map(|(name, text)| Some((format!("{}/{name}", self.folder), text?.clone())))
            .collect()
    }
}

fn objects(evidence: &Evidence) -> usize {
    evidence.task.read().map_or(0, |(_, problem)| problem.objects.len())
}
