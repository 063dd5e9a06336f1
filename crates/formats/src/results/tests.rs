//! Files as they are found in the wild, and what they must be read as.

use std::io::Write;

use insta::assert_snapshot;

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
    assert_eq!(table(text), "a\nsum:p1 2s");
    assert_eq!(table("domain,task,a\nsum,01.pddl,2\n"), "a\nsum:01.pddl 2s");
    assert_eq!(table("task,a\np1,2\nCoverage,1\nGeometric mean (1),2\n"), "a\ntasks:p1 2s");
}

#[test]
fn a_limit_in_the_table_marks_unsolved_runs() {
    let text = "task,planner,time,time_limit\np1,a,59,60\np2,a,60.2,60\np3,a,60,60\n";
    assert_eq!(table(text), "a\ntasks:p1 59s\ntasks:p2 unsolved\ntasks:p3 unsolved");
}

#[test]
fn a_limit_is_not_taken_for_a_time_because_other_failures_have_marks() {
    for rows in ["p1,60,-\np2,3,60", "p1,60,memout\np2,3,60.1", "p1,60,9999\np2,3,60", "p1,2,1800"]
    {
        let read = table(&format!("task,a,b\n{rows}\n"));
        assert!(read.contains("which may mean unsolved"), "{rows}: {read}");
    }
    for rows in ["p1,60,timeout\np2,3,60", "p1,60,-\np2,55,60\np3,57,58"] {
        let read = table(&format!("task,a,b\n{rows}\n"));
        assert!(read.contains("tasks:p1 60s"), "{rows}: {read}");
    }
    assert_eq!(table("task,a,b,c\np1,2,10000,99999\n"), "a b c\ntasks:p1 2s unsolved unsolved");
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
    let text = "instance,problem,algorithm,solver,coverage,solved,time\n7,p1,a,cplex,0,1,2\n";
    assert_eq!(table(text), "a\ntasks:p1 unsolved");
    let run =
        r#""plan_cost": 9, "cost": 3, "coverage": 1, "runtime": 2, "solver": "cplex", "task": 7"#;
    assert_eq!(table(&properties(&[run])), "a\nd:p0 2s/3");
}

#[test]
fn a_separator_in_later_names_does_not_count() {
    let rows = (0..120).map(|n| format!("{}{n},1\n", if n < 60 { "p" } else { "x|y" })).join("");
    assert!(table(&format!("task,a\n{rows}")).ends_with("tasks:x|y119 1s"));
}

#[test]
fn a_wide_table_may_mark_unsolved_runs_in_many_ways() {
    for mark in ["-", "10000", "inf", "-1", "unsolved"] {
        let text = format!("Times;;\n;a;b\ngrid:p1;1,5;{mark}\nGrid:p2;2;\n");
        assert_eq!(table(&text), "a b\ngrid:p1 1.5s unsolved\ngrid:p2 2s missing");
    }
}

#[test]
fn what_is_ambiguous_names_its_flag() {
    let limit = "task,a,b\np1,1800,1799\np2,3,1800.4\n";
    assert_snapshot!(table(limit), @"
    2 runs in ./results ended at 1800 s, which may mean unsolved
    help: state the limit, as in --time-limit 1800s; runs that reach it count as unsolved
    ");
    let options = Options { time_limit: Some(1800.0), ..Options::default() };
    assert_eq!(table_with(limit, options), "a b\ntasks:p1 unsolved 1799s\ntasks:p2 3s unsolved");

    let blank = "task,a,b\np1,1,\n";
    assert!(table(blank).contains("--blank unsolved or --blank missing"));
    let options = Options { blank: Some(Outcome::Unsolved), ..Options::default() };
    assert_eq!(table_with(blank, options), "a b\ntasks:p1 1s unsolved");

    assert_snapshot!(table("task\ta\np1\t1,234\n"), @"
    `1,234` may have decimals or thousands
     --> ./results:2:4
      |
    2 | p1    1,234
      |       ^^^^^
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
        ("domain,task,a\ngrid,p1,2\n,p2,3\n", "the task has no `domain`"),
        ("task,planner,time,Time\np1,a,2,3\n", "two columns are named `time`"),
        ("a,b\n1.5,2\n", "expected the task's name"),
        ("{\"run\": {\"problem\": \"p\"}}", "the run has no `domain`"),
        ("p1,1,2\np2,3,4\n", "expected the planners' names"),
        (&CLEAN.replace("1234.5", "1234,5"), "the header has 6 cells, this row 7"),
        (&CLEAN.replace("1234.5", "#DIV/0!"), "expected a number under `time`"),
        (&CLEAN.replace("1234.5", "-3"), "cannot take -3 seconds"),
        (&CLEAN.replace("a,1,", "a,2,"), "coverage must be 0 or 1"),
        (&CLEAN.replace("p2", "p1"), "two different runs of `a` on `grid:p1`"),
        ("{\"run\": {\"domain\": \"d\",\n", "./results:2: the file is cut off"),
        ("{\"run\": {\"domain\": \"d\"}}", "`run`: the run has no `algorithm`"),
    ] {
        assert!(table(text).contains(cause), "{text}: {}", table(text));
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
fn times_with_and_without_translation_are_not_mixed() {
    let text = properties(&[
        r#""coverage": 1, "planner_time": 2, "total_time": 1"#,
        r#""coverage": 1, "total_time": 3"#,
    ]);
    assert!(table(&text).contains("--time-attribute"));
    let named = |name: &str| Options { time_attributes: vec![name.into()], ..Options::default() };
    assert_eq!(table_with(&text, named("total_time")), "a\nd:p0 1s\nd:p1 3s");
    assert_eq!(table_with(&text, named("tiem")), "no solved run has `tiem`");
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
    assert_eq!(compress(properties(&runs)), "./properties.xz:2501: `coverage` cannot be []");
}

#[test]
fn an_aslib_scenario_is_read_by_its_own_measure() {
    let runs = "@RELATION r\n@ATTRIBUTE instance_id STRING\n@ATTRIBUTE repetition NUMERIC\n\
                @ATTRIBUTE algorithm STRING\n@ATTRIBUTE PAR10 NUMERIC\n\
                @ATTRIBUTE runstatus {ok, timeout}\n% note\n@DATA\n\
                'sat/x,1.cnf',1,a,2.5,ok\n'sat/x,1.cnf',1,b,600,timeout\n";
    let description = "algorithm_cutoff_time: 60\nperformance_measures:\n- PAR10\n";
    let files = [(aslib::RUNS, runs.as_bytes()), ("description.txt", description.as_bytes())];
    assert_eq!(read_files(&files, &Options::default()), "a b\nsat:x,1.cnf 2.5s out-of-time");
}
