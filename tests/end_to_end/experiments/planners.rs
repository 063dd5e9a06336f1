//! Naming planners: inline, in `bdl.toml`, with options, and wrongly.

use itertools::Itertools;
use serde_json::json;

use super::bench::{Bench, DOMAIN, column, problem};

#[test]
fn options_expand_to_their_combinations() {
    let bench = Bench::new(1);
    bench.script("it", "shift; echo \"$*\"; solve");
    let table = "command = 'sh it.sh {plan} --h={h} {fast} {seed}'\noptions = { h = ['ff', 2], fast = ['', '-f'] }\nfiles = []";
    bench.configure(&format!(
        "[planners.all]\n{table}\n[planners.one]\n{table}\nvary = 'one-at-a-time'"
    ));

    let runs = bench.experiment("--planner all");
    assert_eq!(
        column(&runs, "algorithm"),
        "all:h=ff,fast= all:h=ff,fast=-f all:h=2,fast= all:h=2,fast=-f"
    );
    assert_eq!(runs[3]["factors"], json!({"h": 2, "fast": "-f"}));
    assert_eq!(
        column(&bench.experiment("--planner one"), "algorithm"),
        "one:h=ff,fast= one:h=2,fast= one:h=ff,fast=-f"
    );

    let runs = bench.experiment("--planner all:h=2,fast= --repetitions 2");
    assert_eq!(column(&runs, "algorithm"), "all:h=2,fast=#1 all:h=2,fast=#2");
    let mut logs =
        runs.iter().map(|run| bench.read(format!("exp/{}.log", run["run_dir"].as_str().unwrap())));
    assert_eq!(logs.join(""), "--h=2 1\n--h=2 2\n");
}

#[test]
fn embedded_planners_take_options_too() {
    let bench = Bench::new(1);
    bench.configure("[planners.a]\nplanner = 'astar(heuristic={h})'\noptions.h = ['hmax', 'ff']");
    let runs = bench.experiment("--planner a");
    assert_eq!(
        [column(&runs, "outcome"), column(&runs, "optimal")],
        ["solved solved", "true false"]
    );
}

/// Runs an experiment in which every name is full of a shell's special characters.
pub(super) fn awkward_names_stay_text(bench: &Bench, flags: &str) {
    let name = r#"a b'c"d $(touch x) `touch x`;%j"#;
    let quoted = |prefix: &str, suffix: &str| {
        shlex::try_quote(&format!("{prefix}{name}{suffix}")).unwrap().into_owned()
    };
    bench
        .write(format!("{name}/domain.pddl"), DOMAIN)
        .write(format!("{name}/{name}.pddl"), problem(1, "(on a)"));
    bench.script(name, "printf %s \"$2\"; solve");
    let planner = format!("{name}=sh {} {{plan}} {}", quoted("./", ".sh"), quoted("", ""));
    let [suite, out, store] = ["", "out ", "store "].map(|prefix| quoted(prefix, ""));
    let planner = shlex::try_quote(&planner).unwrap();
    bench
        .bdl(&format!("run {suite} --planner {planner} --out {out} --store {store} {flags}"))
        .success();

    let run =
        &bench.read_json(format!("out {name}/properties"))[format!("{name}-{name}-{name}.pddl")];
    assert_eq!(run["outcome"], "solved");
    assert_eq!(bench.read(format!("out {name}/{}.log", run["run_dir"].as_str().unwrap())), name);
    assert_eq!(bench.run(bench.command("find").args([".", "-name", "x"])).success(), "");
}

#[test]
fn names_stay_text() {
    awkward_names_stay_text(&Bench::new(0), "");
}

#[test]
fn a_wrong_planner_is_refused_before_anything_is_written() {
    let bench = Bench::new(1);
    bench.write("solver", "");
    let refusals = [
        "lmcat",
        "fd:lmcat",
        "./solver",
        "astar(heuristic=none)",
        "x=./absent {domain}",
        "x=./solver {domain}",
        "x=solver {domain}",
        "x=sh absent.sh {domain}",
        "x=true {domian}",
        "x=true {domain} > {plan}",
        "x=true 'open",
        "x=",
    ]
    .into_iter()
    .map(|planner| {
        let arguments =
            format!("run suite --out exp --planner {}", shlex::try_quote(planner).unwrap());
        format!("--planner {planner}\n{}", bench.bdl(&arguments).refusal())
    });
    insta::assert_snapshot!(refusals.collect_vec().join("\n"));
    assert!(
        bench
            .bdl("run suite --out exp --planner x=true --planner x=false")
            .refusal()
            .contains("named `x`")
    );
    assert!(!bench.path("exp").exists() && !bench.path(".bdl").exists());
}

#[test]
fn mistakes_in_the_settings_are_shown_in_place() {
    let bench = Bench::new(1);
    let refusals = [
        "[planner.it]",
        "[planners]\nit = 'true'",
        "[planners.it]\ncomand = 'true'",
        "[planners.it]\noptimal = true",
        "[planners.it]\ncommand = true {plan}",
        "[planners.it]\ncommand = 'true {plans}'",
        "[planners.it]\ncommand = 'true'\nfiles = ['build/*']",
        "[planners.it]\ncommand = 'true'\noptions = { h = [1, 2] }",
        "[planners.it]\ncommand = 'true {h}'\noptions = { h = [] }",
        "[planners.it]\ncommand = 'true'\nvary = 'one-at-time'",
        "[planners.it]\ncommand = 'true'\npatterns.expansions = 'Expanded \\d+'",
        "[planners.it]\ncommand = 'true'\npatterns.expansions = 'Expanded (\\d+'",
        "[planners.it]\ncommand = 'true'\nexit-codes.unsolveable = [11]",
        "[slurm]\nmax_array_size = 10",
    ]
    .map(|text| {
        bench.write("bdl.toml", text);
        bench.bdl("run suite --planner it --out exp").refusal()
    });
    insta::assert_snapshot!(refusals.join("\n"));
}
