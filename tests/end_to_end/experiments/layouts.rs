//! `bdl run` on folders that are laid out like the public collections of tasks.

use crate::sandbox::Sandbox;

/// Writes files, each `PATH=DOMAIN` for a domain or `PATH@DOMAIN` for a problem.
fn collection(files: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (number, file) in files.split_whitespace().enumerate() {
        let (path, name) = file.split_once(['=', '@']).unwrap();
        let text = match file.contains('=') {
            true => format!(
                "(define (domain {name}) (:predicates ({name})) (:action go :effect ({name})))"
            ),
            false => format!(
                "(define (problem p) (:domain {name}) (:objects o{number}) (:init) (:goal ({name})))"
            ),
        };
        sandbox.write(format!("all/{path}.pddl"), text);
    }
    sandbox
}

#[test]
fn every_task_of_each_collection_is_counted() {
    for (name, files) in [
        (
            "pddl-instances",
            "ipc-1/domains/a/domain=a ipc-1/domains/a/instances/instance-1@a \
             ipc-2/domains/a/domain=a ipc-2/domains/a/instances/instance-1@a \
             ipc-2/domains/b/domains/domain-1=b1 ipc-2/domains/b/instances/instance-1@b1 \
             ipc-2/domains/b/domains/domain-2=b2 ipc-2/domains/b/instances/instance-2@b2",
        ),
        (
            "IPC 2023, learning",
            "a/domain=a a/base_cases/p01@a a/training/easy/p01@a a/testing/easy/p01@a \
             a/testing/hard/p01@a b/domain=b b/testing/easy/p01@b",
        ),
        (
            "IPC 2023, numeric",
            "a/domain=a a/instances/pfile1@a b/domain=b_c b/instances/pfile1@b-c",
        ),
        (
            "PlanBench",
            "a/generated_domain=a a/generated/instance-1@a a/generated_basic/instance-1@a \
             a/mystery/generated_domain=m a/mystery/generated/instance-1@m",
        ),
        (
            "PDDLGym",
            "a=a a/problem1@a a_test/problem1@a a_medium=a a_medium_test/problem1@a b=b b/problem1@b",
        ),
        (
            "Unsolvability IPC",
            "a/dom01=a a/prob01@a a/satprob01@a a/dom02=a a/prob02@a b/domain=b b/prob01@b \
             c/dom01=c c/satdom01=c c/unknowndom01=c c/prob01@c c/satprob01@c c/unknownprob01@c",
        ),
        (
            "htg-domains",
            "a/domain=a a/p1@a b/goal-2/domain=b b/goal-2/p1@b c/goal-2/domain=c c/goal-2/p1@c",
        ),
    ] {
        let output = collection(files).bdl("run all --planner blind --out exp --dry-run --json");
        assert_eq!(output.stderr, "", "{name}");
        assert_eq!(output.json()["runs"], files.matches('@').count(), "{name}");
    }
}

#[test]
fn tasks_at_any_depth_keep_their_names_from_run_to_report() {
    let sandbox = collection("a/domain=a a/easy/p1@a a/hard/p1@a b/small/domain=b b/small/p1@b");
    sandbox.bdl("run all --planner blind --out exp").success();
    let results =
        bdl::analysis::read(&[sandbox.path("exp")], &Default::default(), &|_| {}).unwrap();
    let name = |task: usize| {
        let task = &results.tasks()[task];
        format!("{}:{}", results.domains()[task.domain].name, task.name)
    };
    assert_eq!([0, 1, 2].map(name), ["a:easy/p1.pddl", "a:hard/p1.pddl", "b/small:p1.pddl"]);
    assert!(results.runs().iter().all(|run| run.is_solved()));
    let sized = sandbox.bdl("report exp --benchmarks all");
    assert_eq!(sized.stderr, "");
}

#[test]
fn a_domain_file_can_be_given_and_is_shown_on_request() {
    let sandbox = collection("models/v2=a tasks/p1@a tasks/p2@a");
    let run = "run all/tasks --planner blind --out exp --dry-run";
    assert!(sandbox.bdl(run).refusal().contains("--domain-file"));
    let output = sandbox.bdl(&format!("{run} --domain-file all/models/v2.pddl --verbose"));
    assert_eq!(output.stderr, "tasks: 2 tasks with the domain file `all/models/v2.pddl`\n");
    assert!(output.success().starts_with("2 runs"));
}
