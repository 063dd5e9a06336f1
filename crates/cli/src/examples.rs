//! The examples that end each command's help.

use clap::{Command, builder::StyledStr};

/// What `bdl --help` shows.
const STUDY: [&str; 3] = [
    "bdl build barman --track agile --time-limit 10s --out bench",
    "bdl run bench --planner gbfs-ff --planner bfws --time-limit 10s --out exp",
    "bdl report exp --out report.html",
];

/// A purpose and a line to type. Each belongs to the command that it calls.
const EXAMPLES: &[(&str, &str)] = &[
    ("A spec to start from", "bdl domains barman > my-barman.bdl"),
    ("Try your generator before any planner runs", "bdl check ferry.bdl"),
    ("One task, with a plan for it", "bdl generate blocksworld n=8 --seed 3 --plan p.plan"),
    (
        "A set's parameters on new seeds",
        "bdl generate --from bench/ferry/set.json --out unseen --seed 1",
    ),
    ("A quick set, with the embedded planners", STUDY[0]),
    (
        "Your own domain, scaled to Fast Downward",
        "bdl build ferry.bdl --baseline fd:blind --planner fd:lmcut --out bench",
    ),
    (
        "A preset against your own program",
        "bdl run bench --planner fd:lmcut --planner 'mine=./solve {domain} {problem} {plan}' --out exp",
    ),
    (
        "Submit to a cluster; the same command collects the results",
        "bdl run bench --planner mine --out exp --slurm --detach",
    ),
    (
        "Estimate the coverage for ten hours of planner time, knowing earlier results",
        "bdl run bench --planner mine --budget 10h --runs earlier --out exp",
    ),
    (
        "How a planner scales with the number of blocks",
        "bdl sweep blocksworld --vary n=4..20:2 --planner lmcut --time-limit 10s --out exp",
    ),
    ("What is running, queued or waiting to be resumed", "bdl status"),
    ("What a thorough cleaning would remove", "bdl clean --older-than 90d --dry-run"),
    ("With the planners of another file of settings", "bdl planners --config ablation.toml"),
    ("Every table and plot, in one page", STUDY[2]),
    ("For a paper", "bdl report exp --only coverage,cactus,scatter --out figures.tex"),
    ("Two planners of one experiment", "bdl compare exp fd:lmcut mine"),
    ("One planner in two experiments", "bdl compare old=exp1 new=exp2 old/mine new/mine"),
    ("Two benchmark sets, side by side", "bdl assess ipc=old-runs new=new-runs"),
    ("An optimal plan", "bdl plan domain.pddl p01.pddl --planner lmcut --plan p01.plan"),
    ("Exits with 0 only if the plan is valid", "bdl validate domain.pddl p01.pddl p01.plan"),
    ("A verdict for each line of JSON", "bdl validate --batch answers.jsonl"),
    (
        "Two minutes in all domains; exits with 1 if it finds a fault",
        "bdl hunt --planner mine --budget 2m --out faults",
    ),
    (
        "Shrink a task on which it fails",
        "bdl hunt --planner mine --from bench/tpp/p17.pddl --out faults",
    ),
    (
        "Small tasks to train on, larger ones to test on",
        "bdl dataset blocksworld --split train:1000:n=3..7 --split test:200:n=8..12 --out data",
    ),
    ("The tasks that two folders share, up to renaming", "bdl assess data/train data/test"),
    ("A row for each task", "bdl features bench --groups all > features.csv"),
    (
        "A schedule for each task, from its features",
        "bdl portfolio train exp --benchmarks bench --out best.json",
    ),
    (
        "Configure a planner's options by runs of its own",
        "bdl portfolio train bench --method cedalion --planner mine --budget 10h --out tuned.json",
    ),
    ("Like any planner", "bdl portfolio solve best.json domain.pddl p01.pddl --plan p01.plan"),
    (
        "Which method does best on unseen domains",
        "bdl portfolio evaluate exp --benchmarks bench --method all",
    ),
    ("Why a task gets its schedule", "bdl portfolio explain best.json bench/barman/p07.pddl"),
    ("For fast-downward.py --portfolio", "bdl portfolio export best.json --out best.py"),
    (
        "Then --planner lazy-ff+learned/both.json is one more planner",
        "bdl reformulation learn small --time-limit 10s --out learned",
    ),
    ("For other tools to run", "bdl reformulation apply learned/both.json bench --out changed"),
    (
        "A plan for a changed task, in the original's actions",
        "bdl reformulation restore learned/both.json domain.pddl p01.pddl sas_plan",
    ),
    ("For bash", "bdl completions bash > ~/.local/share/bash-completion/completions/bdl"),
    ("For fish", "bdl completions fish > ~/.config/fish/completions/bdl.fish"),
    ("For zsh, with ~/.zfunc in its fpath", "bdl completions zsh > ~/.zfunc/_bdl"),
];

/// Adds the examples to the help of the program and of each of its commands.
pub(crate) fn attach(program: Command) -> Command {
    let study = format!("A whole study:\n  {}", STUDY.join("\n  "));
    attach_below(program, "bdl").after_help(study)
}

fn attach_below(command: Command, path: &str) -> Command {
    if command.has_subcommands() {
        return command.mut_subcommands(|inner| {
            let path = format!("{path} {}", inner.get_name());
            attach_below(inner, &path)
        });
    }
    let calls_it = |line: &str| line.split(' ').take(path.split(' ').count()).eq(path.split(' '));
    let own = EXAMPLES.iter().filter(|(_, line)| calls_it(line));
    let own: String = own.map(|(purpose, line)| format!("\n  # {purpose}\n  {line}")).collect();
    if own.is_empty() {
        return command;
    }
    let after = |text: Option<&StyledStr>| {
        let before = text.map(|text| format!("{}\n\n", text.to_string().trim_end()));
        format!("{}Examples:{own}", before.unwrap_or_default())
    };
    let long = command.get_after_long_help().map(|text| after(Some(text)));
    let short = after(command.get_after_help());
    match long {
        Some(long) => command.after_long_help(long).after_help(short),
        None => command.after_help(short),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_parses() {
        crate::command().debug_assert();
        for line in EXAMPLES.iter().map(|(_, line)| line).chain(&STUDY) {
            let words = shlex::split(line).unwrap().into_iter().take_while(|word| word != ">");
            if let Err(error) = crate::command().try_get_matches_from(words) {
                panic!("{line}\n{error}");
            }
        }
    }

    #[test]
    fn every_command_has_an_example() {
        let mut commands = vec![crate::command()];
        while let Some(mut command) = commands.pop() {
            commands.extend(command.get_subcommands().filter(|it| !it.is_hide_set()).cloned());
            for help in [command.render_help(), command.render_long_help()] {
                let examples = help.to_string().matches("Examples:").count();
                assert_eq!(examples, usize::from(!command.has_subcommands()), "{help}");
            }
        }
    }
}
