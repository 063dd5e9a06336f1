//! Files as they are found in the wild, and what they must be read as.

use std::io::Write;

use bdl_runs::Outcome;
use insta::assert_snapshot;
use itertools::Itertools;

use super::*;

const CLEAN: &str = "domain,problem,algorithm,coverage,time,cost\n\
                     grid,p1,a,1,1234.5,7\ngrid,p1,b,0,,\ngrid,p2,a,1,0.25,0\n";
const CLEAN_TABLE: &str = "a b\ngrid:p1 1234.5s/7 unsolved\ngrid:p2 0.25s/0 missing";

/// Reads the first of some files, and gives the table or the error in short.
fn read_files(files: &[(&str, &[u8])], options: &Options) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        fs_err::write(folder.path().join(name), content).unwrap();
    }
    let results = match read(&[folder.path().join(files[0].0)], options, &|_| {}) {
        Ok(results) => results,
        Err(error) => return error.to_string().replace(folder.path().to_str().unwrap(), "."),
    };
    let rows = results.tasks().iter().enumerate().map(|(row, task)| {
        let mut cells = results.row(row).iter().map(|run| match (run.time, run.cost) {
            (Some(time), Some(cost)) => format!("{time}s/{cost}"),
            (Some(time), None) => format!("{time}s"),
            _ => run.outcome.to_string(),
        });
        format!("{}:{} {}", results.domains()[task.domain].name, task.name, cells.join(" "))
    });
    let header = results.planners().iter().map(|planner| &planner.name).join(" ");
    [header].into_iter().chain(rows).join("\n")
}

fn table(text: &str) -> String {
    table_with(text, Options::default())
}

/// The table under a limit of half an hour.
fn limited(text: &str) -> String {
    table_with(text, limit(1800.0))
}

fn limit(seconds: f64) -> Options {
    Options { time_limit: Some(seconds), ..Options::default() }
}

fn naming(attribute: &str, title: &str) -> Options {
    Options { columns: vec![(attribute.parse().unwrap(), title.into())], ..Options::default() }
}

#[track_caller]
fn assert_says(read: String, part: &str) {
    assert!(read.contains(part), "`{part}` is not in\n{read}");
}

fn table_with(text: &str, options: Options) -> String {
    read_files(&[("results", text.as_bytes())], &options)
}

#[test]
fn a_long_table_is_the_same_however_it_was_saved() {
    for text in [
        CLEAN.to_owned(),
        CLEAN.replace(',', "\t").replace('\n', "\r\n"),
        CLEAN.replace(',', ";").replace('.', ",").replace("1234", "1.234"),
        CLEAN.replace("1234.5", "\"1,234.5\"").replace(",0,,", ",FALSE,1800,-"),
        format!("\u{feff}Results, May,,,,\n\n{}\n,,,,,\nTotal,,,2,,7\n", CLEAN.replace(',', ", ")),
        CLEAN.replace("domain,problem", "DOMAIN,Task").replace("time", "CPU Time (s)"),
        CLEAN.replace("grid,p2,a", "Grid,p2,A "),
        format!("{CLEAN}{CLEAN}"),
    ] {
        assert_eq!(table(&text), CLEAN_TABLE, "{text}");
    }
}

#[test]
fn remarks_and_totals_are_left_out_but_a_domain_named_sum_is_not() {
    let text = "```\ndomain,task,a,Remarks\nsum,p1,2,checked\nSum,,2,\n```\n";
    assert_eq!(limited(text), "a\nsum:p1 2s");
    assert_eq!(limited("domain,task,a\nsum,01.pddl,2\nsum,Total,2\n"), "a\nsum:01.pddl 2s");
    for caption in
        ["Total time", "Std dev", "std_dev", "Std. Dev.", "Geometric mean (1)", "IPC score:", "75%"]
    {
        assert_eq!(limited(&format!("task,a\nmax-p1,2\n{caption},3\n")), "a\ntasks:max-p1 2s");
    }
    assert_eq!(limited("a,b,task\n-,2,p\n"), "a b\ntasks:p unsolved 2s");
    assert_eq!(table("status,time,task,planner\nsolved,2,7,a\n"), "a\ntasks:7 2s");
    assert_says(limited("task,a\nd:p1,2\nGesamt,2\n"), "expected `domain:problem` as above");
}

#[test]
fn a_limit_in_the_table_marks_unsolved_runs() {
    let text = "task,planner,time,time_limit\np1,a,59,60\np2,a,60.2,60\np3,a,60,60\n";
    assert_eq!(table(text), "a\ntasks:p1 59s\ntasks:p2 unsolved\ntasks:p3 unsolved");
}

#[test]
fn times_alone_say_nothing_without_their_limit() {
    for (slow, seconds, second_run) in [
        ("15", 15.0, "unsolved"),
        ("1830.5", 1800.0, "unsolved"),
        ("10000", 1800.0, "unsolved"),
        ("1799.9", 1799.9, "unsolved"),
        ("15", 60.0, "15s"),
    ] {
        let wide = format!("task,a\np1,2\np2,{slow}\np3,timeout\n");
        let long = format!("task,planner,time\np1,a,2\np2,a,{slow}\np3,a,timeout\n");
        for text in [wide, long] {
            assert_says(table(&text), "--time-limit");
            let expected = format!("a\ntasks:p1 2s\ntasks:p2 {second_run}\ntasks:p3 out-of-time");
            assert_eq!(table_with(&text, limit(seconds)), expected);
        }
    }
    assert_says(limited("task,a,b\np1,1,1799.9\np2,1799.9,1799.9\n"), "give --time-limit 1799.9s");
}

#[test]
fn failures_are_not_solved_whichever_column_tells_of_them() {
    let read = |title: &str, yes: &str, no: &str, options| {
        let text = format!("task,planner,{title},time\np1,a,{yes},1.5\np2,a,{no},0.3\n");
        table_with(&text, Options { time_limit: Some(60.0), ..options })
    };
    let right = |failure: &str| format!("a\ntasks:p1 1.5s\ntasks:p2 {failure}");
    for title in ["success", "is_solved", "plan_found", "PlanFound", "Solved?", "valid"] {
        for (yes, no) in [("True", "False"), ("1", "0"), ("YES", "no"), ("✓", "✗"), ("1.0", "0.0")]
        {
            assert_eq!(read(title, yes, no, Options::default()), right("unsolved"), "{title}");
        }
    }
    for (yes, no) in [("True", "False"), ("1", "0"), ("ok", "failed"), ("a plan", "failed")] {
        assert_says(
            read("went_well", yes, no, Options::default()),
            "`went_well` may say which runs",
        );
    }
    assert_eq!(read("ok", "y", "n", naming("solved", "ok")), right("unsolved"));
    assert_eq!(read("killed", "0", "1", naming("out_of_memory", "killed")), right("out-of-memory"));
    assert_eq!(read("solved", "yes", "memout", Options::default()), right("out-of-memory"));
    assert_eq!(read("error", "no error", "segfault", Options::default()), right("crashed"));
    assert_says(read("exit_code", "0", "12", Options::default()), "--outcome '12=solved'");
    assert_says(
        read("success,status", "1,ok", "1,timeout", Options::default()),
        "its outcome is a failure",
    );
    assert_says(read("cost", "7", "", Options::default()), "has a time but no cost");
    let ignoring = Options { ignored_columns: vec!["warm".into()], ..Options::default() };
    assert_eq!(read("warm", "yes", "no", ignoring), right("0.3s"));
    assert_says(limited("task,a,b\np1,1,1\np2,0,1\n"), "`a` may say which runs are solved");
}

#[test]
fn an_invalid_plan_is_not_solved_and_has_no_cost() {
    let text = "task,planner,solved,time,cost,valid\np1,a,True,1,6,False\np2,a,True,2,8,True\np3,a,False,3,,False\n";
    assert_eq!(table(text), "a\ntasks:p1 invalid-plan\ntasks:p2 2s/8\ntasks:p3 unsolved");
    assert_says(table(&text.replace("valid", "correct")), "`correct` may say");

    let errors = |error: &str| format!(r#""coverage": 1, "unexplained_errors": ["{error}"]"#);
    let failed =
        |command: &str| errors(&format!("Command '{command}' returned non-zero exit status 1."));
    for (run, outcome) in [
        (failed("['Validate', 'd']"), "invalid-plan"),
        (failed("['/opt/VAL/bin/validate.exe', 'd']"), "invalid-plan"),
        (failed("val d p plan"), "invalid-plan"),
        (errors("Plan failed to execute"), "invalid-plan"),
        (r#""coverage": 1, "validate_exit_code": 255"#.into(), "invalid-plan"),
        (r#""coverage": 1, "valid": false"#.into(), "invalid-plan"),
        (failed("['fast-downward.py', '--validate']"), "solved"),
    ] {
        assert_eq!(table(&properties(&[&run])), format!("a\nd:p0 {outcome}"), "{run}");
    }
}

#[test]
fn words_for_outcomes_match_whole() {
    let read =
        |word: &str, options| table_with(&format!("task,planner,status\np,a,{word}\n"), options);
    for (word, outcome) in [
        ("SOLVED_SATISFICING", "solved"),
        ("PlanGenerationResultStatus.SOLVED_OPTIMALLY", "solved"),
        ("UNSOLVABLE_PROVEN", "unsolvable"),
        ("UNSOLVABLE_INCOMPLETELY", "gave-up"),
        ("TIMEOUT", "out-of-time"),
        ("MEMOUT", "out-of-memory"),
        ("INTERNAL_ERROR", "crashed"),
        ("UNSUPPORTED_PROBLEM", "unsupported"),
        ("no plan found", "gave-up"),
        ("search-out-of-memory-and-time", "out-of-memory"),
        ("exitcode-250", "crashed"),
        ("not_applicable", "unsupported"),
        ("out-of-wall-time", "out-of-wall-time"),
        ("generator-failed", "generator-failed"),
        ("unchecked-plan", "unchecked-plan"),
    ] {
        assert_eq!(read(word, Options::default()), format!("a\ntasks:p {outcome}"));
    }
    for word in ["no error", "not unsolvable", "invalid plan found", "solved with errors"] {
        assert_says(read(word, Options::default()), &format!("--outcome '{word}=solved'"));
    }
    let own =
        Options { outcomes: vec![("no error".into(), Outcome::Solved)], ..Options::default() };
    assert_eq!(read("No Error", own), "a\ntasks:p solved");
}

#[test]
fn units_are_honoured_and_impossible_times_are_refused() {
    let read = |title: &str, cell: &str, options| {
        table_with(&format!("task,planner,solved,{title}\np,a,1,{cell}\n"), options)
    };
    for (title, cell) in [
        ("Time (ms)", "1500"),
        ("runtime_ms", "1500"),
        ("timeInMillis", "1500"),
        ("time [min]", "0.025"),
        ("time", "1500 ms"),
        ("time_us", "1.5s"),
    ] {
        assert_eq!(read(title, cell, Options::default()), "a\ntasks:p 1.5s", "{title}");
    }
    assert_eq!(read("elapsed_ms", "1500", naming("time", "elapsed_ms")), "a\ntasks:p 1.5s");
    assert_eq!(read("time", "2", naming("cost", "cots")), "no run has `cots`");
    assert_eq!(limited("task,a (ms),fd-ms,c\np,1500,2,3\n"), "a (ms) fd-ms c\ntasks:p 1.5s 2s 3s");
    assert_eq!(limited("task,a_ms,b_ms\np,1500,2000\n"), "a_ms b_ms\ntasks:p 1.5s 2s");
    assert_eq!(table("task,a,time_limit_ms\np,2,1500\n"), "a\ntasks:p unsolved");

    let text = properties(&[r#""coverage": 1, "total_time": 850, "time_limit": 30"#]);
    assert_says(table(&text), "cannot take 850 s under its limit of 30 s");
    assert_eq!(
        table_with(&text, Options { time_unit: Some(1e-3), ..Options::default() }),
        "a\nd:p0 0.85s"
    );
    assert_eq!(table(&text.replace("850", "58")), "a\nd:p0 58s");
}

#[test]
fn blank_coverage_is_a_missing_run_only_if_failures_look_otherwise() {
    let text = "task,planner,coverage,time\np1,a,1,2\np2,a,,\n";
    assert!(table(text).contains("--blank unsolved or --blank missing"));
    let options = Options { blank: Some(Outcome::Unsolved), ..Options::default() };
    assert_eq!(table_with(text, options), "a\ntasks:p1 2s\ntasks:p2 unsolved");
    assert_eq!(
        table(&format!("{text}p3,a,,timeout\n")),
        "a\ntasks:p1 2s\ntasks:p2 missing\ntasks:p3 out-of-time"
    );
}

#[test]
fn an_attributes_usual_name_counts_before_its_others() {
    let text = "instance,problem,algorithm,solver,coverage,time\n7,p1,a,cplex,0,2\n";
    assert_eq!(table(text), "a\ntasks:p1 unsolved");
    let run =
        r#""plan_cost": 9, "cost": 3, "coverage": 1, "runtime": 2, "solver": "cplex", "task": 7"#;
    assert_eq!(table(&properties(&[run])), "a\nd:p0 2s/3");
}

#[test]
fn a_separator_in_later_names_does_not_count() {
    let rows = (0..120).map(|n| format!("{}{n},1\n", if n < 60 { "p" } else { "x|y" })).join("");
    assert!(limited(&format!("task,a\n{rows}")).ends_with("tasks:x|y119 1s"));
}

#[test]
fn a_wide_table_may_mark_unsolved_runs_in_many_ways() {
    for mark in ["-", "10000", "inf", "-1", "unsolved"] {
        let text = format!("Times;;\n;a;b\ngrid:p1;1,5;{mark}\nGrid:p2;2;\n");
        assert_eq!(limited(&text), "a b\ngrid:p1 1.5s unsolved\ngrid:p2 2s missing");
    }
}

#[test]
fn what_is_ambiguous_names_its_flag() {
    let blank = "task,a,b\np1,1,\n";
    assert!(limited(blank).contains("--blank unsolved or --blank missing"));
    let options = Options { blank: Some(Outcome::Unsolved), ..limit(60.0) };
    assert_eq!(table_with(blank, options), "a b\ntasks:p1 1s unsolved");

    assert_snapshot!(table("task\ta\np1\t1,234\n"), @"
    under `a`, `1,234` may have decimals or thousands
     --> ./results:2:1
      |
    2 | p1    1,234
      | ^^^^^^^^^^^
      |
      = help: say which with --decimal-mark point or --decimal-mark comma
    ");
}

#[test]
fn a_wrong_table_is_refused_with_its_cause() {
    for (text, cause) in [
        ("", "no row of column names"),
        ("domain,problem,algorithm,coverage\n", "holds no runs"),
        ("domain,problem,coverage,time\nd,p,1,2\n", "no column is named `algorithm`"),
        ("domain,a,b\ngrid,20,12\n", "no column is named `problem`"),
        ("domain,task,a\ngrid,p1,2\n,p2,3\n", "the run has no `domain`"),
        ("task,planner,time,Time\np1,a,2,3\n", "two columns are named `time`"),
        ("a,b\n1.5,2\n", "expected the task's name"),
        ("{\"run\": {\"problem\": \"p\"}}", "the run has no `domain`"),
        (&properties(&[r#""generate_time": 2"#]), "no run with a coverage, an outcome or a cost"),
        ("task,planner,took\np,a,2\n", "no column is named `time`"),
        ("p1,1,2\np2,3,4\n", "expected the planners' names"),
        (&CLEAN.replace("1234.5", "1234,5"), "the header has 6 cells, this row 7"),
        (&CLEAN.replace("1234.5", "#DIV/0!"), "under `time`, `#DIV/0!` is not a number"),
        (&CLEAN.replace("1234.5", "-3"), "cannot take -3 seconds"),
        (&CLEAN.replace("a,1,", "a,2,"), "coverage must be 0 or 1"),
        (&CLEAN.replace("p2", "p1"), "two different runs of `a` on `grid:p1`"),
        ("{\"run\": {\"domain\": \"d\",\n", "./results:2: the file is cut off"),
        ("{\"run\": {\"domain\": \"d\"}}", "`run`: the run has no `algorithm`"),
    ] {
        assert_says(limited(text), cause);
    }
}

fn properties(runs: &[&str]) -> String {
    let mut runs = runs.iter().enumerate().map(|(number, attributes)| {
        format!(r#""r{number}": {{"domain": "d", "problem": "p{number}", "algorithm": "a", {attributes}}}"#)
    });
    format!("{{{}}}", runs.join(",\n"))
}

#[test]
fn labs_attributes_give_the_outcome() {
    assert_snapshot!(table(&properties(&[
        r#""coverage": 1, "total_time": 1, "planner_time": 2, "cost": NaN, "h": [-Infinity]"#,
        r#""coverage": 1, "runtime": 3, "error": "search-plan-found-and-out-of-time""#,
        r#""coverage": 0, "error": "none", "out_of_memory": true, "unsolvable": 1"#,
        r#""coverage": 0, "error": "none", "unsolvable": 1"#,
        r#""coverage": 0, "error": "translate-unsolvable""#,
        r#""coverage": 0, "error": "driver-critital-error""#,
        r#""coverage": 0, "error": "bored""#,
        r#""coverage": 1, "unexplained_errors": ["Command '['validate', 'd']' returned non-zero exit status 1."]"#,
        r#""node": "n1""#,
    ])), @"
    a
    d:p0 2s
    d:p1 3s
    d:p2 out-of-memory
    d:p3 unsolved
    d:p4 unsolvable
    d:p5 crashed
    d:p6 unsolved
    d:p7 invalid-plan
    d:p8 missing
    ");
}

#[test]
fn pythons_words_for_numbers_are_left_alone_inside_strings() {
    let run =
        r#""coverage": 1, "runtime": NaN, "x": "\"}, \\", "h": [-Infinity], "algorithm": "NaN I""#;
    assert_eq!(table(&properties(&[run])), "NaN I\nd:p0 solved");
}

#[test]
fn times_with_and_without_translation_are_not_mixed() {
    let text = properties(&[
        r#""coverage": 1, "planner_time": 2, "total_time": 1"#,
        r#""coverage": 1, "total_time": 3"#,
    ]);
    assert!(table(&text).contains("--time-attribute"));
    let named = |name| naming("time", name);
    assert_eq!(table_with(&text, named("total_time")), "a\nd:p0 1s\nd:p1 3s");
    assert_eq!(table_with(&text, named("tiem")), "no run has `tiem`");
}

#[test]
fn a_compressed_file_of_many_pieces_is_read_whole_and_its_lines_are_counted() {
    let mut runs = vec![r#""coverage": 1, "runtime": 1"#; 3000];
    let compress = |text: String| {
        let options = lzma_rust2::XzOptions::with_preset(0);
        let mut writer = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
        read_files(&[("properties.xz", &writer.finish().unwrap())], &Options::default())
    };
    assert_eq!(compress(properties(&runs)).lines().count(), 3001);
    runs[2500] = r#""coverage": []"#;
    assert_says(compress(properties(&runs)), "./properties.xz:2501: under `coverage`, `[]` is not");
}

#[test]
fn an_aslib_scenario_is_read_by_its_own_measure() {
    let runs = "@RELATION r\n@ATTRIBUTE instance_id STRING\n@ATTRIBUTE repetition NUMERIC\n\
                @ATTRIBUTE algorithm STRING\n@ATTRIBUTE PAR10 NUMERIC\n\
                @ATTRIBUTE runstatus {ok, timeout}\n% note\n@DATA\n\
                'sat/x,1.cnf',1,a,2.5,ok\n'sat/x,1.cnf',1,b,600,timeout\n";
    let description = "algorithm_cutoff_time: 60\nperformance_measures:\n- PAR10\n";
    let files = [(file::ASLIB_RUNS, runs.as_bytes()), ("description.txt", description.as_bytes())];
    assert_eq!(read_files(&files, &Options::default()), "a b\nsat:x,1.cnf 2.5s out-of-time");
}

#[test]
fn a_word_against_a_plan_counts_whatever_the_status_says() {
    for (title, yes) in [("status", "solved"), ("solved", "1")] {
        let read = |word| table(&format!("task,planner,{title},valid\np,a,{yes},{word}\n"));
        for word in ["invalid", "INVALID", "failed"] {
            assert_eq!(read(word), "a\ntasks:p invalid-plan", "{title} {word}");
        }
        assert_eq!(read("ok"), "a\ntasks:p solved");
        assert_says(read("skipped"), "whether `skipped` means solved");
    }
    assert_eq!(table("task,planner,status,valid\np,a,oom,skipped\n"), "a\ntasks:p out-of-memory");
    assert_eq!(table("task,planner,status,solved\np,a,ok,failed\n"), "a\ntasks:p unsolved");
}

#[test]
fn unknown_words_do_not_hide_a_column_of_outcomes() {
    let text = "task,planner,solved,validation\np1,a,1,valid\np2,a,1,invalid\np3,a,0,skipped\n";
    assert_says(table(text), "--column 'valid=validation'");
    assert_eq!(
        table_with(text, naming("valid", "validation")),
        "a\ntasks:p1 solved\ntasks:p2 invalid-plan\ntasks:p3 unsolved"
    );
    let agreeing = "task,planner,solved,log\np1,a,1,all fine\np2,a,0,timeout\n";
    assert_eq!(table(agreeing), "a\ntasks:p1 solved\ntasks:p2 unsolved");

    let text = |title, cell| format!("task,planner,time,{title}\np,a,1,{cell}\n");
    for (title, cell) in [("result", "No solution"), ("result", "UNSAT"), ("goal_reached", "0")] {
        assert_says(limited(&text(title, cell)), &format!("`{title}` may say"));
    }
    let (file, heard) = (tempfile::NamedTempFile::new().unwrap(), std::sync::Mutex::new(0));
    fs_err::write(file.path(), text("answer", "UNSAT")).unwrap();
    read(&[file.path()], &limit(60.0), &|_| *heard.lock().unwrap() += 1).unwrap();
    assert_eq!(heard.into_inner().unwrap(), 1);
}

#[test]
fn the_advice_for_a_column_of_failures_does_not_invert_it() {
    let text = |title| format!("task,planner,time,{title}\np1,a,1,False\np2,a,2,True\n");
    assert_says(limited(&text("timeout")), "--column 'out_of_time=timeout'");
    let options = Options { time_limit: Some(60.0), ..naming("out_of_time", "timeout") };
    assert_eq!(table_with(&text("timeout"), options), "a\ntasks:p1 1s\ntasks:p2 out-of-time");

    assert_says(limited(&text("failed")), "--column 'error=failed' --outcome 'True=unsolved'");
    let outcomes = vec![("True".into(), Outcome::Unsolved)];
    let options = Options { time_limit: Some(60.0), outcomes, ..naming("error", "failed") };
    assert_eq!(table_with(&text("failed"), options), "a\ntasks:p1 1s\ntasks:p2 unsolved");
}

#[test]
fn a_limit_needs_a_unit_beside_times_that_are_not_in_seconds() {
    let text = |titles| format!("task,planner,{titles}\np1,a,850,30000\np2,a,30000,30000\n");
    let in_ms = Options { time_unit: Some(1e-3), ..Options::default() };
    assert_says(table_with(&text("time,time_limit"), in_ms), "their limit names no unit");
    assert_says(table(&text("time_ms,time_limit")), "their limit names no unit");
    assert_eq!(table(&text("time_ms,time_limit_ms")), "a\ntasks:p1 0.85s\ntasks:p2 unsolved");
}

#[test]
fn a_unit_may_stand_anywhere_in_a_name() {
    for (title, time) in [
        ("wall_ms_total", "1.5s"),
        ("millis_elapsed", "1.5s"),
        ("min_time", "1500s"),
        ("h_time", "1500s"),
        ("ms_construction_time", "1500s"),
    ] {
        let text = format!("task,planner,solved,{title}\np,a,1,1500\n");
        assert_eq!(table_with(&text, naming("time", title)), format!("a\ntasks:p {time}"));
    }
    assert_eq!(limited("task,A_ms,B_s\np,100,0.2\n"), "A_ms B_s\ntasks:p 0.1s 0.2s");
}

#[test]
fn a_proof_of_unsolvability_is_no_plan_although_the_planner_ends_well() {
    for (title, well) in [("exit_code", "0"), ("status", "ok")] {
        let text = format!("task,planner,time,unsolvable,{title}\np,a,2,1,{well}\n");
        assert_eq!(limited(&text), "a\ntasks:p unsolvable");
    }
}

#[test]
fn short_captions_are_no_tasks() {
    for caption in ["Geo.Mean", "GMean", "SD", "Wins", "Timeouts", "All", "All tasks"] {
        let text = format!("task,a\nall pairs,2\n{caption},3\n");
        assert_eq!(limited(&text), "a\ntasks:all pairs 2s");
    }
}

#[test]
fn an_unread_lab_attribute_against_a_plan_is_refused() {
    for (name, no) in [("validated", "false"), ("val_plan_valid", "0"), ("plan_correct", "\"no\"")]
    {
        let text = properties(&[&format!(r#""coverage": 1, "{name}": {no}"#)]);
        assert_says(table(&text), &format!("--column 'valid={name}'"));
        assert_eq!(table_with(&text, naming("valid", name)), "a\nd:p0 invalid-plan");
        let ignoring = Options { ignored_columns: vec![name.into()], ..Options::default() };
        assert_eq!(table_with(&text, ignoring), "a\nd:p0 solved");
    }
    let runs = [r#""coverage": 1, "validation_time": 0"#, r#""coverage": 0, "validated": false"#];
    assert_eq!(table(&properties(&runs)), "a\nd:p0 solved\nd:p1 unsolved");
}
