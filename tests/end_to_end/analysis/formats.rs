//! Every format, on awkward names and on results with next to nothing in them.

use itertools::Itertools;

use super::{SMALL, simulated, with_runs};
use crate::sandbox::Sandbox;

const MARKUP: &str = "<b>a_&{$}^~%#\\";
const FORMULA: &str = "=1+1";

fn awkward() -> Sandbox {
    let planners = [(MARKUP, 0.1, -5.0, 0.5), (FORMULA, 0.1, -4.0, 0.6), ("[α]*é", 1.0, 0.0, 0.9)];
    with_runs(&simulated(&["[x]", "\u{1b}[31my", "</svg>"], &planners))
}

/// Writes a document of each kind, and gives their names.
fn write_documents(sandbox: &Sandbox, extension: &str) -> [String; 3] {
    let commands =
        ["report runs.csv", &format!("compare runs.csv '{MARKUP}' '{FORMULA}'"), "assess runs.csv"];
    commands.map(|command| {
        let file = format!("{}.{extension}", command.split(' ').next().unwrap());
        sandbox.bdl(&format!("{command} --out {file}")).success();
        file
    })
}

#[test]
fn names_stay_text() {
    let sandbox = awkward();
    for file in write_documents(&sandbox, "html") {
        let page = sandbox.read(file);
        assert!(!page.contains("<b>a_") && page.contains("&lt;/svg&gt;"));
    }
    sandbox.bdl("report runs.csv --format csv --out tables").success();
    for file in fs_err::read_dir(sandbox.path("tables")).unwrap() {
        let table = fs_err::read_to_string(file.unwrap().path()).unwrap();
        let is_formula = |cell: &&str| cell.starts_with(['=', '+', '@']);
        assert_eq!(
            table.split([',', '\n']).map(|cell| cell.trim_matches('"')).find(is_formula),
            None
        );
    }
    assert!(
        sandbox
            .read("tables/coverage.csv")
            .starts_with(&format!("Domain,Tasks,{MARKUP},'{FORMULA},"))
    );
}

#[test]
fn next_to_no_results_give_every_format_without_a_bad_number() {
    let header = "domain,problem,algorithm,coverage,time,cost,size\n";
    for (rows, solved) in [
        ("d,p1,a,1,0,0,1\nd,p1,b,1,0,0,1\nd,p2,a,1,0,0,2\nd,p2,b,1,0,3,2\n", "Total,2,2,2"),
        ("d,p1,a,0,,,1\nd,p1,b,0,,,1\nd,p2,a,0,,,2\nd,p2,b,0,,,2\n", "Total,2,0,0"),
        ("d,p1,a,1,2,3,1\nd,p1,b,0,,,1\n", "Total,1,1,0"),
        ("d,p1,a,1,,,\nd,p1,b,1,,,\n", "Total,1,1,1"),
        ("d,p1,a,1,2,3,1\n", "Total,1,1"),
        (
            "d,p1,a,1,2,3,1\nd,p1,b,1,2,3,1\ne,p1,a,1,2,3,1\nf,p1,a,0,,,1\nf,p1,b,,,,1\n",
            "Total,3,2,1,3,1",
        ),
    ] {
        let sandbox = with_runs(&format!("{header}{rows}"));
        assert_eq!(
            sandbox.bdl("report runs.csv --format csv").success().lines().last(),
            Some(solved)
        );
        let commands = ["report runs.csv", "assess runs.csv", "compare runs.csv a b"];
        let commands = &commands[..if rows.contains(",b,") { 3 } else { 2 }];
        for (command, format) in
            commands.iter().cartesian_product(["text", "html", "latex", "json"])
        {
            let output = sandbox.bdl(&format!("{command} --format {format}")).success();
            let shown = output.split("<script>").next().unwrap();
            let mut words = shown.split(|character: char| !character.is_alphabetic());
            assert_eq!(
                words.find(|word| ["NaN", "inf"].contains(word)),
                None,
                "{command}\n{rows}\n{output}"
            );
        }
    }
}

#[test]
fn a_format_that_does_not_fit_is_refused() {
    let sandbox = with_runs(SMALL);
    for (flags, cause) in [
        ("--out report.pdf", "cannot tell the format"),
        ("--only coverage --format svg", "SVG is for figures"),
        ("--only coverage,time --format csv", "give --out FOLDER"),
        ("--only factors", "there are summary, errors, cactus, coverage"),
    ] {
        assert!(
            sandbox.bdl(&format!("report runs.csv {flags}")).refusal().contains(cause),
            "{flags}"
        );
    }
}

#[test]
fn pictures_leave_out_points_but_data_do_not() {
    let rows = (0..3000).map(|task| format!("p{task},a,{},{task}\n", 1 + task % 9)).join("");
    let sandbox = with_runs(&format!("problem,algorithm,time,size\n{rows}late,a,timeout,3000\n"));
    let figure = |format: &str| {
        sandbox
            .bdl(&format!("report runs.csv --time-limit 9.5 --only scaling --format {format}"))
            .success()
    };
    assert!(figure("latex").matches('(').count() <= 2500);
    let table = figure("csv");
    assert_eq!(table.lines().count(), 1 + 3001);
    assert_eq!(table.lines().last(), Some("tasks,a,bounds,3000,9.5,tasks:late"));
}

#[test]
#[ignore = "needs pdflatex"]
fn pdflatex_compiles_the_documents() {
    let sandbox = awkward();
    for file in write_documents(&sandbox, "tex") {
        sandbox
            .run(sandbox.command("pdflatex").args([
                "-interaction=nonstopmode",
                "-halt-on-error",
                &file,
            ]))
            .success();
        let log = fs_err::read(sandbox.path(file).with_extension("log")).unwrap();
        let log = String::from_utf8_lossy(&log);
        assert!(!log.contains("Overfull") && !log.contains("Missing character"), "{log}");
    }
}

/// The page that a build writes beside its set.
fn set_page() -> String {
    let runs = (4..23).cartesian_product(["blind", "lmcut"]);
    let rows =
        runs.map(|(n, planner)| format!("gripper:p{n},{planner},{},{n}\n", 1.5_f64.powi(n - 6)));
    let sandbox = with_runs(&format!("problem,algorithm,time,param:n\n{}", rows.format("")));
    sandbox.bdl("build gripper --planner lmcut --runs runs.csv --budget 0 --out bench").success();
    sandbox.read("bench/gripper/set.html")
}

/// The page as Chromium holds it once its scripts have run, and what it printed to the console.
pub(super) fn open_in_chromium(sandbox: &Sandbox, file: &str) -> (String, String) {
    let mut chromium = sandbox.command("chromium");
    chromium.args(["--headless", "--no-sandbox", "--disable-gpu", "--enable-logging=stderr"]);
    chromium.args(["--user-data-dir=profile", "--host-resolver-rules=MAP * ~NOTFOUND"]);
    let output = sandbox.run(chromium.arg("--dump-dom").arg(sandbox.path(file)));
    // Chromium's own pages write to the console too.
    let is_ours = |line: &&str| line.contains(":CONSOLE") && !line.contains("source: chrome://");
    let errors = output.stderr.lines().filter(is_ours).join("\n");
    (output.success(), errors)
}

/// The pages forbid themselves any request, so that an attempt at one is a console error too.
#[test]
#[ignore = "needs Chromium"]
fn chromium_shows_the_pages_without_an_error_or_a_request() {
    let sandbox = awkward();
    let open = |file: &str| open_in_chromium(&sandbox, file);
    for file in write_documents(&sandbox, "html") {
        let (page, errors) = open(&file);
        assert_eq!(errors, "");
        assert!(
            page.contains("&lt;/svg&gt;</td>") && page.contains("&lt;/svg&gt;</text>"),
            "{page}"
        );
    }
    sandbox.write("set.html", set_page());
    let (page, errors) = open("set.html");
    assert_eq!(errors, "");
    assert!(page.contains("p30.pddl</td>") && page.contains(">time limit 30"), "{page}");

    sandbox.write("faulty.html", sandbox.read("assess.html") + "<img src=\"absent.png\">");
    assert!(open("faulty.html").1.contains("absent.png"));
}
