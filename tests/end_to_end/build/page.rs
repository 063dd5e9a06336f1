//! The page beside a set.

use bdl::{
    analysis::{difficulty_plot, set_page},
    formats::set::{GeneratorFailure, Role, Set},
};
use itertools::Itertools;

use crate::sandbox::{Sandbox, project};

/// As version 0.1 wrote it: one sequence, and `lmcut` against `blind`.
fn released() -> Set {
    Set::read(&project("tests/end_to_end/released/0.1/bench/blocksworld/set.json")).unwrap()
}

/// Six sequences, a panel, runs of `--verify`, and text that is long or looks like markup.
fn crowded() -> Set {
    let mut set = released();
    let long = "a_parameter_with_a_long_name".repeat(3);
    set.request.planners = ["lmcut", "<b>scp</b>", &long].map(String::from).into();
    set.sequences = vec![set.sequences[0].clone(); 6];
    set.sequences[5].description = format!("{long}: base 1, slope 2");
    set.notes = vec!["`quota 1 where n < 3` is <i>not</i> met.".into()];
    let runs =
        Role::ALL.map(|role| set.probes.iter().find(|it| it.run.role == role).unwrap().run.clone());
    for (at, task) in set.tasks.iter_mut().enumerate() {
        (task.sequence, task.measured) = (at % 6, runs.to_vec());
        task.fastest = Some(set.request.planners[at / 2 % 3].clone());
        task.parameters.insert(long.clone(), 1.into());
    }
    let (parameters, cause) = (set.tasks[0].parameters.clone(), format!("exited: <{long}>"));
    set.generator_failures = vec![GeneratorFailure { parameters, seeds: (1..40).collect(), cause }];
    set
}

/// The part of a page between two texts.
fn between<'a>(page: &'a str, from: &str, to: &str) -> &'a str {
    page.split_once(from).unwrap().1.split_once(to).unwrap().0
}

#[test]
fn a_page_leads_with_the_forecast_and_the_notes() {
    let set = crowded();
    let page = set_page(&set);
    let top = between(&page, "<h1>", "<figure>");
    let solved = set.expected_coverage(Role::StateOfTheArt).round();
    assert!(
        top.contains(&format!("forecast to solve <b>{solved} of the {}</b>", set.tasks.len())),
        "{top}"
    );
    assert!(top.contains("<code>quota 1 where n &lt; 3</code> is &lt;i&gt;not"), "{top}");
    assert!(
        top.contains("39 calls</a> of the generator") && top.contains("When run, it solved"),
        "{top}"
    );
    let names = page.split("<h3>Sequence ").skip(1).map(|rest| &rest[..1]).join("");
    assert_eq!(names, "ABCDEF");
    for text in [page, difficulty_plot(&set)] {
        assert!(!text.contains("<b>scp") && !text.contains("NaN") && !text.contains('`'));
    }
}

#[test]
fn a_plot_has_the_probes_on_its_own_tasks_and_names_the_winner() {
    let mut set = released();
    let plot = |set: &Set| between(&set_page(set), "<figure>", "</figure>").to_owned();
    let own = set
        .probes
        .iter()
        .filter(|it| set.tasks.iter().any(|task| task.parameters == it.parameters));
    assert_eq!(plot(&set).matches(" after ").count(), own.count());

    // It does not say who is fastest, so its probes must.
    set.request.planners.insert(0, "idle".into());
    assert!(plot(&set).contains("<title>lmcut</title>") && !plot(&set).contains("idle"));
    set.tasks[0].fastest = Some("idle".into());
    assert!(plot(&set).contains("<title>idle</title>"));
}

#[test]
#[ignore = "needs Chromium"]
fn nothing_sticks_out_of_a_window_of_any_width() {
    let sandbox = Sandbox::new();
    sandbox.write("one.html", set_page(&released())).write("six.html", set_page(&crowded()));
    let frames = ["one", "six"].iter().cartesian_product([340, 700, 1000, 1400]);
    let frames =
        frames.map(|(page, width)| format!("<iframe src={page}.html width={width}></iframe>"));
    let measure = "onload = () => document.title = [...document.querySelectorAll('iframe')]
        .map(frame => frame.contentDocument.documentElement)
        .map(page => page.scrollWidth - page.clientWidth).join(' ')";
    sandbox.write("frames.html", format!("{}<script>{measure}</script>", frames.format("")));
    let mut chromium = sandbox.command("chromium");
    chromium.args(["--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"]);
    chromium.args(["--user-data-dir=profile", "--allow-file-access-from-files"]);
    let page = sandbox.run(chromium.arg(sandbox.path("frames.html"))).success();
    assert_eq!(between(&page, "<title>", "</title>"), "0 0 0 0 0 0 0 0");
}
