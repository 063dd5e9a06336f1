//! The tutorial, as its reader would follow it.

use crate::{
    page::Page,
    sandbox::{Sandbox, project},
};

const TUTORIAL: &str = "docs/guides/tutorial.md";

#[test]
fn it_takes_at_most_five_commands_and_thirty_lines() {
    let blocks = Page::read(TUTORIAL).blocks;
    let commands = blocks.iter().flat_map(|block| block.commands()).count();
    let files = blocks.iter().filter(|block| block.file.is_some());
    let written = files.flat_map(|block| block.text.lines()).count();
    assert!((1..=5).contains(&commands) && commands + written <= 30, "{commands}, {written}");
}

#[test]
#[ignore = "needs Python, Fast Downward, SymK, Slurm and LaTeX"]
fn it_gives_a_set_results_figures_a_verdict_and_a_portfolio() {
    let sandbox = Sandbox::new();
    for file in ["domain.pddl", "ferry.py", "solve"] {
        fs_err::copy(project("examples/ferry").join(file), sandbox.path(file)).unwrap();
    }
    // A build waits for Slurm once per batch of probes, and has a test of its own there.
    let outputs = Page::read(TUTORIAL).follow(&sandbox, |line| match line.split(' ').nth(1) {
        Some("build") => line.replace("--slurm", "--time-limit 0.5s"),
        Some("run") => format!("{line} --time-limit 0.1s"),
        _ => line.to_owned(),
    });

    assert_eq!(sandbox.read_json("bench/ferry/set.json")["tasks"].as_array().unwrap().len(), 30);
    let properties = sandbox.read_json("exp/properties");
    let outcomes = || properties.as_object().unwrap().values().map(|run| &run["outcome"]);
    assert_eq!(outcomes().count(), 180);
    assert!(outcomes().any(|outcome| outcome == "solved"));
    assert!(outcomes().all(|it| it == "solved" || it.as_str().unwrap().starts_with("out-of-")));
    assert!(outputs[1].stderr.contains("submitted Slurm job"), "{}", outputs[1].stderr);

    sandbox.run(sandbox.command("pdflatex").args(["-halt-on-error", "figures.tex"])).success();
    assert_eq!(sandbox.read("figures.tex").matches(r"\begin{tikzpicture}").count(), 2);
    assert!(outputs[3].stdout.contains("Coverage: "), "{}", outputs[3].stdout);
    assert!(sandbox.read_json("portfolio.json").is_object());
}
