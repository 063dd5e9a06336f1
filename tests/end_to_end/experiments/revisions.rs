//! Planners from a git repository that each test makes for itself, and planners' environments.

use rustix::process::Signal;

use super::bench::{Bench, column, signal, wait_until};
use crate::sandbox::{BDL, Sandbox};

const RUN: &str = "run suite --out exp --planner it";

/// Runs git in a folder of the sandbox, whatever the user's own settings are.
pub(crate) fn git(sandbox: &Sandbox, folder: &str, arguments: &str) -> String {
    let mut git = sandbox.command("git");
    git.args(["-C", folder, "-c", "user.name=bdl", "-c", "user.email=bdl@example.org"]);
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").args(shlex::split(arguments).unwrap());
    sandbox.run(&mut git).success().trim().to_owned()
}

/// Commits a planner whose plans have this cost, and gives the commit.
fn commit(bench: &Bench, cost: u32) -> String {
    bench.script("code/source", &format!("solve {cost}"));
    git(bench, "code", "add .");
    git(bench, "code", "commit --message 'Change the planner'");
    git(bench, "code", "rev-parse HEAD")
}

/// `it` is built from the repository `code`. Each build adds a line to `builds`, and then does `more`.
fn bench_with(more: &str, settings: &str) -> (Bench, String) {
    let bench = Bench::new(1);
    git(&bench, ".", "init --initial-branch main code");
    bench.write("builds", "").configure(&format!(
        "[planners.it]\ncommand = 'sh built.sh {{plan}}'\nrepo = 'code'\n{settings}\n\
         build = '''echo >> $SANDBOX/builds\n{more}\ncp source.sh built.sh'''"
    ));
    let first = commit(&bench, 1);
    (bench, first)
}

fn builds(bench: &Bench) -> usize {
    bench.read("builds").lines().count()
}

#[test]
fn each_commit_is_built_once_and_has_its_own_runs() {
    let (bench, first) = bench_with("", "revision = 'main'");
    let cost = bench.bdl(&format!("{RUN} --dry-run --json")).json();
    assert!(bench.bdl("planners").success().contains("{plan} at main"));
    assert!(cost["to_make"] == 1 && !bench.path(".bdl").exists());

    let runs = bench.experiment("--planner it");
    assert_eq!(
        [column(&runs, "global_revision"), column(&runs, "local_revision")],
        [&*first, "main"]
    );
    assert!(column(&runs, "command").ends_with("/checkout/built.sh {plan}"));
    assert_eq!(git(&bench, "code", "status --porcelain"), "");

    let second = commit(&bench, 2);
    let moved = bench.bdl(RUN).stderr;
    assert!(moved.contains(&format!("from {} to {}", &first[..10], &second[..10])), "{moved}");
    assert_eq!(column(&bench.runs(), "cost"), "2.0");

    // Another name for the first commit, in a project that has moved, is the same planner.
    git(&bench, "code", &format!("tag --annotate --message Old old {first}"));
    bench.write("bdl.toml", bench.read("bdl.toml").replace("'main'", "'old'"));
    assert_eq!(column(&bench.experiment("--planner it"), "cost"), "1.0");
    assert_eq!((builds(&bench), bench.starts()), (2, 2));
    fs_err::rename(bench.path(".bdl"), bench.path("moved")).unwrap();
    bench.experiment("--planner it --store moved");
    assert_eq!((builds(&bench), bench.starts()), (3, 2));

    let cleaned = bench.bdl("clean --store moved --older-than 0d --json").json();
    assert_eq!(cleaned["removed_builds"], 2);
}

#[test]
fn revisions_can_be_options_and_changes_that_are_not_committed_do_not_run() {
    let (bench, _) = bench_with("", "revision = '{at}'\noptions.at = ['main~1', 'main']");
    commit(&bench, 2);
    bench.script("code/source", "solve 3");
    // As in a hook of the user's repository, which must stay as it is.
    let output = bench.run(bench.marked(BDL, RUN).env("GIT_DIR", bench.path("code/.git")));
    assert_eq!(output.stderr.matches("changes that are not committed").count(), 1, "{output:?}");
    assert_eq!(column(&bench.runs(), "algorithm"), "it:at=main~1 it:at=main");
    assert_eq!(column(&bench.runs(), "cost"), "1.0 2.0");
    assert_eq!(git(&bench, "code", "status --short --branch"), "## main\n M source.sh");
}

#[test]
fn a_file_outside_the_repository_is_part_of_the_planner() {
    let (bench, _) = bench_with("", "files = ['model']");
    for model in ["one", "one", "other"] {
        bench.write("model", model).experiment("--planner it");
    }
    assert_eq!((builds(&bench), bench.starts()), (1, 2));
}

#[test]
fn a_build_that_fails_or_is_interrupted_starts_afresh() {
    let more = "test ! -e stale; touch stale\n\
        test -e $SANDBOX/mended || { echo 'no compiler'; exit 3; }\n\
        until [ -e $SANDBOX/go ]; do sleep 0.05; done";
    let (bench, _) = bench_with(more, "");
    let refusal = bench.bdl(RUN).refusal();
    assert!(refusal.contains("exited with code 3") && refusal.contains("no compiler"), "{refusal}");
    assert!(!bench.path("exp").exists());

    bench.write("mended", "");
    for (stop, begun) in [(Signal::INT, 2), (Signal::KILL, 3)] {
        let mut building = bench.start(RUN);
        wait_until(|| builds(&bench) == begun);
        signal(&building, stop);
        assert_eq!(building.wait().unwrap().code(), (stop == Signal::INT).then_some(130));
        wait_until(|| bench.processes().is_empty());
    }
    assert_eq!(column(&bench.write("go", "").experiment("--planner it"), "outcome"), "solved");
}

#[test]
fn two_commands_share_one_build() {
    let (bench, _) = bench_with("until [ -e $SANDBOX/go ]; do sleep 0.05; done", "");
    let mut first = bench.marked(BDL, "run suite --out other --planner it");
    let first =
        first.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn();
    wait_until(|| builds(&bench) == 1);
    let second = bench.start(RUN);
    wait_until(|| bench.read("stderr").contains("which is building"));
    bench.write("go", "");
    assert!([first.unwrap(), second].iter_mut().all(|it| it.wait().unwrap().success()));
    assert_eq!((builds(&bench), bench.starts()), (1, 1));
}

#[test]
fn a_planner_may_be_a_folder_of_its_repository() {
    let (bench, _) = bench_with("", "");
    bench.script("code/part/source", "solve 3");
    bench.write("bdl.toml", bench.read("bdl.toml").replace("'code'", "'code/part'"));
    assert!(bench.bdl(RUN).refusal().contains("lacks that folder"));
    commit(&bench, 1);
    assert_eq!(column(&bench.experiment("--planner it"), "cost"), "3.0");
}

#[test]
fn mistakes_are_named_before_anything_is_built() {
    let (bench, _) = bench_with("", "");
    for (settings, cause) in [
        ("repo = 'code'\nrevision = 'mian'", "did you mean `main`?"),
        ("repo = 'code'\nrevision = '--output=written'", "has no revision `--output=written`"),
        ("repo = 'code'\nrevision = 'main..main'", "has no revision"),
        ("repo = 'code'\nrevision = 'main:source.sh'", "has no revision"),
        ("repo = 'absent'", "a clone on this machine"),
        ("repo = 'suite'", "as a git repository"),
        ("revision = 'main'", "this needs a `repo`"),
        ("driver-options = '--debug'", "only a preset of `fd` or `symk`"),
        ("env = { 'A B' = '1' }", "expected letters"),
        ("env = { PATH = 'bin:$PATH' }", "no shell reads this"),
    ] {
        bench.write("bdl.toml", format!("[planners.it]\ncommand = 'true'\n{settings}"));
        let refusal = bench.bdl(RUN).refusal();
        assert!(refusal.contains(cause) && refusal.contains("bdl.toml:"), "{refusal}");
    }
    for planner in ["lmcut", "fd:lmcut+macros.json"] {
        bench.write("bdl.toml", format!("[planners.it]\nplanner = '{planner}'\nrepo = 'code'"));
        assert!(bench.bdl(RUN).refusal().contains("can come from a `repo`"));
    }
    assert!(!bench.path(".bdl").exists() && !bench.path("code/written").exists());
}

#[test]
fn the_environment_is_part_of_a_planner() {
    let bench = Bench::new(1);
    let env = "env = { COST = '{cost}', DATA = './data', SEED = 'a {seed}', THREADS = 1 }";
    let settings = format!("files = []\noptions.cost = [1, 2]\n{env}");
    bench.write("data", "one").planner(
        "it",
        "cat $DATA; echo $SEED $THREADS; solve $COST",
        &settings,
    );
    let runs = bench.experiment("--planner it");
    assert_eq!(column(&runs, "cost"), "1.0 2.0");
    assert_eq!(bench.read("exp/runs/it:cost=2/lamps/p1.pddl.log"), "onea 1 1\n");
    let command = column(&runs[..1], "command");
    assert!(
        command.starts_with("COST=1 DATA=/") && command.contains(" SEED='a {seed}' "),
        "{command}"
    );
    bench.write("data", "other").experiment("--planner it");
    assert_eq!(bench.starts(), 4);
}

#[test]
#[ignore = "needs Fast Downward"]
fn a_preset_takes_options_for_the_driver_and_the_translator() {
    let bench = Bench::new(1);
    bench.configure(
        "[planners.it]\nplanner = 'fd:blind'\ndriver-options = '--log-level {level}'\n\
         translate-options = '{keep}'\n\
         options = { level = 'warning', keep = ['', '--keep-unimportant-variables'] }",
    );
    let runs = bench.experiment("--planner it");
    assert_eq!(column(&runs, "translator_variables"), "1 3");
    let log = bench.read(format!("exp/{}.log", column(&runs[..1], "run_dir")));
    assert!(log.contains("Solution found") && !log.contains("INFO"), "{log}");
    bench.write("bdl.toml", bench.read("bdl.toml").replace("--log-level", "--debug --log-level"));
    assert!(bench.bdl(RUN).refusal().contains("has no debug build"));
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_nodes_run_the_build_in_the_store() {
    let (bench, first) = bench_with("", "env.KEPT = 'yes'");
    let runs = bench.experiment("--planner it --slurm --memory-limit 200M");
    assert_eq!([column(&runs, "outcome"), column(&runs, "global_revision")], ["solved", &first]);
    assert_eq!(builds(&bench), 1);
}
