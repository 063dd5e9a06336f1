//! From configurations to sequences.

use itertools::{Itertools, iproduct};

use super::{EVERYTHING, parse, spec};
use crate::{ArithmeticError, Configuration, Excluded, Setting, Spec, Track, Value};

fn line(base: i64, slope: i64) -> Setting {
    Setting::Linear { base, slope }
}

/// The tasks, as `1,2 3,4`.
fn tasks(spec: &Spec, settings: &[Setting], length: usize) -> Result<String, Excluded> {
    let tasks = spec.sequence(&Configuration(settings.to_vec()), Track::Optimal, length)?;
    Ok(tasks.iter().map(|task| task.iter().join(",")).join(" "))
}

#[test]
fn the_papers_example() {
    let spec = spec("param n = linear(base 5..10, slope 1..5)");
    assert_eq!(tasks(&spec, &[line(5, 134)], 7).unwrap(), "5 6 7 9 10 11 13");
}

#[test]
fn lines_match_their_definition_step_by_step() {
    let spec = spec(
        "param a = linear(base 1, slope 0.01..3)
         param b = a + linear(base -2, slope 0 or 0.01..3)",
    );
    for (first, second) in iproduct!([1, 10, 29, 33, 57, 99, 100, 134], [0, 7, 10, 58, 250]) {
        let expected = (0..)
            .map(|step| (1 + step * first / 100, step * second / 100 - 2))
            .map(|(a, extra)| format!("{a},{}", a + extra))
            .dedup()
            .take(40)
            .join(" ");
        assert_eq!(tasks(&spec, &[line(1, first), line(-2, second)], 40).unwrap(), expected);
    }
}

#[test]
fn an_accelerated_sequence_skips_a_share_of_the_steps_so_far() {
    let spec = spec("param n = linear(base 0, slope 0.1..2)\naccelerate choice(0, 0.5)");
    let tasks = |slope, share| tasks(&spec, &[line(0, slope), Setting::Choice(share)], 8).unwrap();
    assert_eq!(tasks(100, 0), "0 1 2 3 4 5 6 7");
    assert_eq!(tasks(100, 1), "0 1 2 4 7 11 17 26");
    assert_eq!(tasks(10, 1), "0 1 2 3 4 7 10 16");
}

#[test]
fn an_accelerated_sequence_ends_before_it_overflows() {
    let spec = spec("param (x, y) = grid(base 1, slope 100, skew 0)\naccelerate 1");
    let grid = Setting::Grid { base: 1, slope: 10_000, skew: 0 };
    assert!(tasks(&spec, &[grid], 200).unwrap().ends_with(" 26214301,26214301 52428701,52428701"));
}

#[test]
fn an_acceleration_cannot_grow() {
    let error = parse("domain test\nparam n = linear(base 1, slope 1)\naccelerate n / 100");
    assert!(error.unwrap_err().contains("the same through the whole sequence"));
}

#[test]
fn grids_match_their_definition() {
    let spec = spec("param (x, y) = grid(base 1..8, slope 0.1..10)");
    for (base, skew, slope) in iproduct!([1, 3, 8], 0..=5, [10, 100, 234, 1000]) {
        let rectangles = iproduct!(base..400, 0..=skew).map(|(x, j)| (x * (x + j), x, x + j));
        let rectangles = rectangles.sorted().collect_vec();
        let expected = (0..).map(|step| rectangles[(step * slope / 100) as usize]).dedup();
        let expected = expected.take(30).map(|(_, x, y)| format!("{x},{y}")).join(" ");
        assert_eq!(tasks(&spec, &[Setting::Grid { base, slope, skew }], 30).unwrap(), expected);
    }
}

#[test]
fn a_task_that_comes_back_later_is_skipped() {
    let spec = spec("let i = linear(base 0, slope 1)\nparam n = if i == 3 then 0 else i");
    assert_eq!(tasks(&spec, &[line(0, 100)], 5).unwrap(), "0 1 2 4 5");
}

#[test]
fn a_sequence_ends_when_its_params_stop_growing() {
    let spec = spec("param n = min(5, linear(base 2..9, slope 0 or 0.01..1))");
    assert_eq!(tasks(&spec, &[line(2, 1)], 30).unwrap(), "2 3 4 5");
    assert_eq!(tasks(&spec, &[line(2, 1)], 1).unwrap(), "2");
    assert_eq!(tasks(&spec, &[line(5, 100)], 30), Err(Excluded::NeverGrows));
    assert_eq!(tasks(&spec, &[line(2, 0)], 1), Err(Excluded::NeverGrows));
}

#[test]
fn restrict_at_counts_steps_before_repeats_are_skipped() {
    let spec = spec("param n = linear(base 1..9, slope 0.1..1)\nrestrict at 20: n >= 5");
    assert!(matches!(tasks(&spec, &[line(2, 14)], 30), Err(Excluded::Restrict(_))));
    assert_eq!(tasks(&spec, &[line(2, 15)], 3).unwrap(), "2 3 4");
}

#[test]
fn restrict_sees_step_track_base_and_slope() {
    let spec = spec(
        "param n = linear(base 1..9, slope 0.1..1)
         restrict track == \"agile\"
               or base(n) + step * slope(n) <= 4",
    );
    assert_eq!(tasks(&spec, &[line(1, 50)], 4).unwrap(), "1 2 3 4");
    assert!(matches!(tasks(&spec, &[line(1, 40)], 4), Err(Excluded::Restrict(_))));
    assert!(spec.sequence(&Configuration(vec![line(1, 40)]), Track::Agile, 30).is_ok());
}

#[test]
fn a_later_task_can_exclude_a_sequence() {
    let spec = spec("param n = linear(base 1..9, slope 1)\nparam r = 1 / (n - 3)\nrequire n < 9");
    assert!(matches!(tasks(&spec, &[line(4, 100)], 6), Err(Excluded::Require(_))));
    assert_eq!(tasks(&spec, &[line(4, 100)], 3).unwrap(), "4,1 5,0.5 6,1/3");
    let excluded = tasks(&spec, &[line(1, 100)], 5).unwrap_err();
    insta::assert_snapshot!(spec.explain(&excluded), @"
    division by zero
     --> test.bdl:3:11
      |
    3 | param r = 1 / (n - 3)
      |           ^^^^^^^^^^^
    ");
}

#[test]
fn overflow_excludes_a_sequence() {
    let numbers = spec("let n = linear(base 1, slope 1000000)\nparam m = n * n * n * n");
    let doublings = (0..20).map(|i| format!("let t{} = \"{{t{i}}}{{t{i}}}\"", i + 1)).join("\n");
    let texts = spec(&format!("param t0 = linear(base 1, slope 1000000)\n{doublings}"));
    for spec in [numbers, texts] {
        let excluded = tasks(&spec, &[line(1, 100_000_000)], 5);
        assert!(matches!(excluded, Err(Excluded::Arithmetic(_, ArithmeticError::Overflow))));
    }
}

#[test]
fn settings_outside_the_space_are_refused() {
    let spec = spec("param n = linear(base 1..9, slope 1..2)");
    for settings in [&[][..], &[line(0, 100)], &[line(1, 0)], &[Setting::Choice(0)]] {
        assert_eq!(tasks(&spec, settings, 5), Err(Excluded::OutOfRange));
    }
}

#[test]
fn the_space_reads_as_it_was_written() {
    let spec = parse(EVERYTHING).unwrap();
    insta::assert_snapshot!(spec.attributes().iter().join("\n"), @r#"
    grid = grid(base 3..8, slope 0.1..3, skew 0..2)
    extra = linear(base -1..4, slope 0 or 0.1..2)
    kind = choice("ring", "two words")
    share = choice(0.5, 1, 1/3)
    "#);
    insta::assert_snapshot!(
        spec.describe_configuration(&spec.lowest()),
        @"grid: base 3, slope 1, skew 0; extra: base -1, slope 1; kind: ring; share: 0.5"
    );
}

#[test]
fn params_that_do_not_grow_have_levels() {
    let spec = spec(
        "let a = choice(3, 1, 2)
         param n = linear(base 1, slope 1)
         param fixed = 7
         param mixed = min(2, a) * choice(1, 10)
         param growing = a + n",
    );
    let levels =
        |index| spec.levels(index).map(|levels| levels.iter().map(Value::to_string).join(" "));
    assert_eq!(
        (0..4).map(levels).collect_vec(),
        [None, Some("7".into()), Some("2 20 1 10".into()), None]
    );
}

#[test]
fn quotas_see_params_lets_and_bases() {
    let spec = spec(
        "let extra = linear(base 0..4, slope 0.5..2)
         param n = 10 + extra
         quota 5 where n > 11
         quota 2 where extra == 1  # only this one
         quota 9 where base(extra) == 2",
    );
    let configuration = Configuration(vec![line(0, 50)]);
    let tasks = spec.sequence(&configuration, Track::Optimal, 4).unwrap();
    let counted = |quota| {
        tasks.iter().positions(|task| spec.satisfies(quota, &configuration, task)).collect_vec()
    };
    assert_eq!([0, 1, 2].map(counted), [vec![2, 3], vec![1], vec![]]);
    assert!(spec.satisfies(2, &Configuration(vec![line(2, 50)]), &tasks[3]));
    assert_eq!((spec.quotas()[1].count, &*spec.quotas()[1].text), (2, "quota 2 where extra == 1"));
}

#[test]
fn the_sample_has_the_lowest_bases_that_the_rules_allow() {
    let possible = spec(
        "param a = linear(base 1..50, slope 0.5..4)
         param b = linear(base 2..50, slope 0 or 0.5..4)
         param kind = choice(1, 2, 3)
         restrict a >= 4 and slope(b) == 0",
    );
    let (configuration, tasks) = possible.sample(Track::Optimal, 3).unwrap();
    assert_eq!(configuration.0, [line(4, 100), line(2, 0), Setting::Choice(0)]);
    assert_eq!(possible.describe(&tasks[2]), "a=6 b=2 kind=1");

    let impossible = spec("param a = linear(base 1..5, slope 1)\nrestrict a > 5");
    assert!(matches!(impossible.sample(Track::Optimal, 3), Err(Excluded::Restrict(_))));
}

#[test]
fn a_rescaled_generator_keeps_its_rules() {
    let original = spec("param n = 1\nparam r = 0.5\nrequire n * r < 9\nsize n + r\ndeterministic");
    let own = spec("param r = 2\nparam n = linear(base 1..9, slope 1)").rescale(&original).unwrap();
    assert_eq!(tasks(&own, &[line(1, 100)], 4).unwrap(), "2,1 2,2 2,3 2,4");
    let excluded = tasks(&own, &[line(1, 100)], 5).unwrap_err();
    assert!(own.explain(&excluded).contains("require n * r < 9"));

    let task = own.from_pairs([("n", "5"), ("r", "2")]).unwrap();
    assert!(own.require(&task).is_err() && own.is_deterministic());
    assert_eq!(own.size(&task), Ok(Some(7.0)));
    assert_eq!(*own.for_generator(&task), [Value::Int(5), Value::Real(2.into())]);
}
