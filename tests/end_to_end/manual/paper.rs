//! The guide from a branch to a paper, as its reader would follow it.

use std::os::unix::fs::PermissionsExt;

use crate::{experiments::revisions::git, page::Page, sandbox::Sandbox};

const GUIDE: &str = "docs/guides/paper.md";

#[test]
fn it_takes_three_commands_and_a_file_of_under_25_lines() {
    let blocks = Page::read(GUIDE).blocks;
    assert_eq!(blocks.iter().flat_map(|block| block.commands()).count(), 3);
    let settings = blocks.iter().find(|block| block.file.as_deref() == Some("bdl.toml"));
    assert!(settings.unwrap().text.lines().count() < 25);
}

/// A repository whose build links to the installed Fast Downward, and whose branch prints a line more.
fn make_repository(sandbox: &Sandbox) -> [String; 2] {
    const BUILD: &str = "#!/usr/bin/env python3
import importlib.util, os
package = importlib.util.find_spec('up_fast_downward').submodule_search_locations[0]
for folder in ['driver', 'builds']:
    os.symlink(f'{package}/downward/{folder}', folder)
";
    const DRIVER: &str = "import importlib\nimportlib.import_module('driver.main').main()\n";
    git(sandbox, ".", "init --initial-branch main downward");
    sandbox.write("downward/build.py", BUILD);
    fs_err::set_permissions(sandbox.path("downward/build.py"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let commit = |driver: &str| {
        sandbox.write("downward/fast-downward.py", driver);
        git(sandbox, "downward", "add .");
        git(sandbox, "downward", "commit --message 'Change the planner'");
        git(sandbox, "downward", "rev-parse HEAD")
    };
    let main = commit(DRIVER);
    git(sandbox, "downward", "switch --create pruning");
    [main, commit(&format!("print('Pruned 12 of 80 operators', flush=True)\n{DRIVER}"))]
}

#[test]
#[ignore = "needs Fast Downward and LaTeX"]
fn it_gives_results_a_page_and_a_paper() {
    let sandbox = Sandbox::new();
    let [main, pruning] = make_repository(&sandbox);
    for (folder, domain) in [("gripper", "gripper"), ("blocks", "blocksworld")] {
        let flags = format!("--domain-file benchmarks/{folder}/domain.pddl");
        let task = sandbox.bdl(&format!("generate {domain} n=4 {flags}")).success();
        sandbox.write(format!("benchmarks/{folder}/p1.pddl"), task);
    }
    let outputs =
        Page::read(GUIDE).follow(&sandbox, |line| format!("DOWNWARD_BENCHMARKS=benchmarks {line}"));
    assert_eq!(outputs[0].stderr.matches("building `").count(), 2, "{}", outputs[0].stderr);

    let report = sandbox.bdl("report exp --attribute share --json").json();
    let rows = |name: &str| report["tables"][name]["rows"].as_array().unwrap().clone();
    assert_eq!(rows("coverage")[2], serde_json::json!(["Total", 2, 2, 2, 2]));
    assert_eq!(rows("share")[3], serde_json::json!(["Total", 2, null, null, 0.15]));
    for (planner, commit) in rows("planners").iter().zip([&main, &main, &pruning]) {
        assert!(
            planner[2] == **commit && planner[4].as_str().unwrap().contains("--search 'astar(")
        );
    }
    assert!(sandbox.read("exp.html").contains("href=\"exp/runs/mine/gripper/p1.pddl.log\""));

    let plot = sandbox.read("figures/expansions_until_last_jump-scatter.tex");
    assert!(plot.contains(r"xlabel={{$h^\mathrm{LMC}$}}") && !plot.contains(r"\begin{document}"));
    let log =
        sandbox.run(sandbox.command("pdflatex").args(["-halt-on-error", "paper.tex"])).success();
    assert!(!log.contains("Overfull"), "{log}");
}
