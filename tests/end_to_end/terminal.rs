//! The command among other programs: pipes, colour and the shell's completion.

use std::io;

use crate::{
    experiments::bench::Bench,
    sandbox::{BDL, Sandbox},
};

/// One for each place that prints. Later ones read what earlier ones write.
const COMMANDS: [&str; 13] = [
    "--help",
    "completions bash",
    "domains",
    "check gripper",
    "generate gripper n=4",
    "run suite --planner blind --planner lmcut --out exp",
    "status",
    "report exp",
    "compare exp blind lmcut",
    "assess exp --json",
    "plan suite/lamps/domain.pddl suite/lamps/p1.pddl",
    "features suite",
    "portfolio train exp --out portfolio.json",
];

#[test]
fn a_closed_pipe_ends_quietly() {
    let bench = Bench::new(2);
    for arguments in COMMANDS {
        // As after `2>&1 | head`, nobody reads either stream.
        let (_, closed) = io::pipe().unwrap();
        let mut command = bench.marked(BDL, arguments);
        let status = command.stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(status.code(), Some(0), "{arguments}");

        let (_, closed) = io::pipe().unwrap();
        let messages = bench.run(bench.marked(BDL, arguments).stdout(closed)).stderr;
        assert!(!messages.contains("pipe") && !messages.contains("error"), "{messages}");
    }
}

#[test]
fn output_that_is_no_terminal_has_no_colour() {
    let bench = Bench::new(2);
    bench.write("bad.bdl", "domain ?");
    for arguments in COMMANDS.into_iter().chain(["check bad.bdl", "biuld"]) {
        let mut command = bench.marked(BDL, arguments);
        let output = bench.run(command.env("TERM", "xterm-256color").env_remove("CLICOLOR_FORCE"));
        let text = output.stdout + &output.stderr;
        assert!(!text.is_empty() && !text.contains(['\x1b', '\r']), "{arguments}: {text}");
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("script", sandbox.bdl("completions bash").success());
    let offers = |line: &str| {
        let script = format!(
            r#". ./script; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _bdl bdl "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo -n "${{COMPREPLY[*]}}""#
        );
        sandbox.run(sandbox.command("bash").args(["-c", &script])).success()
    };
    assert_eq!(offers("bdl s"), "sweep status");
    assert_eq!(offers("bdl portfolio tr"), "train");
    assert_eq!(offers("bdl run --time"), "--time-limit");
}
