//! A full disk is the machine's failure, and costs nothing that was there.

use super::project;
use crate::sandbox::{BDL, Output, Sandbox};

/// Runs a script that has a small disk in `disk`, and `fill` to use that up.
fn on_small_disk(sandbox: &Sandbox, script: &str) -> Output {
    let script = format!(
        "mkdir -p disk; mount -t tmpfs -o size=256k none disk || exit 99
         bdl() {{ \"$0\" \"$@\"; }}
         fill() {{ cat /dev/zero > disk/fill 2> /dev/null; }}
         {script}"
    );
    sandbox.run(sandbox.command("unshare").args(["--mount", "sh", "-c", &script, BDL]))
}

#[test]
#[ignore = "needs root, to mount a small disk"]
fn the_earlier_file_stays_whole() {
    let sandbox = project();
    for (command, change) in [
        ("portfolio train runs.csv --time-limit 10 --out disk/p.json", "--method single-best"),
        ("report runs.csv --time-limit 10 --out disk/r.html", "--only coverage"),
        ("generate gripper n=2 --plan disk/plan", "n=3"),
        ("sweep gripper --vary n=2 --planner blind --out disk/exp", "--planner bfws"),
    ] {
        let again = if change == "n=3" {
            command.replace("n=2", change)
        } else {
            format!("{command} {change}")
        };
        let script = format!(
            "bdl {command} > /dev/null; fill; rm -rf before; cp -r disk before
             bdl {again} > /dev/null; echo $?; diff -r before disk | grep -v '^Only in disk/exp/runs'"
        );
        let output = on_small_disk(&sandbox, &script);
        assert!(output.stdout == "4\n" && output.stderr.contains("No space left"), "{output:?}");
    }
}

#[test]
#[ignore = "needs root, to mount a small disk"]
fn a_generator_without_room_has_not_failed() {
    let sandbox = project();
    sandbox.write(
        "own.bdl",
        "domain own\npddl \"suite/gripper/domain.pddl\"\ncommand \"sh ./make.sh {n} {problem}\"\n\
         param n = linear(base 2..3, slope 1..2)\n",
    );
    let generate = format!("'{BDL}' generate gripper n=$1");
    // One says so and cleans up; the other does not notice that its task is cut short.
    for script in [
        format!("{generate} > $2 || {{ rm $2; exit 1; }}"),
        format!("{generate} 2> /dev/null > $2; exit 0"),
    ] {
        sandbox.write("make.sh", script);
        let sweep = "sweep own.bdl --vary n=2,9000 --planner blind --out exp --dry-run";
        let output = on_small_disk(&sandbox, &format!("export TMPDIR=$PWD/disk; bdl {sweep}"));
        assert!(output.code == Some(4) && output.stderr.contains("no space"), "{output:?}");
    }
}
