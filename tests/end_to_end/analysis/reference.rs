//! Agreement with results that others computed.

use bdl::stats::classical::{self, PValues, PairedT, RankTest, Zeros};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, reference_data};

/// Every number in `expected` must be in `ours` too, to nine digits.
#[track_caller]
fn assert_matches(ours: &Value, expected: &Value, path: &str) {
    match expected {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| {
                assert_matches(&ours[key], value, &format!("{path}.{key}"))
            });
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(i, item)| assert_matches(&ours[i], item, path))
        }
        Value::Number(number) => {
            let (ours, expected) = (ours.as_f64().expect(path), number.as_f64().unwrap());
            assert!((ours - expected).abs() <= 1e-9, "{path}: {ours} is not {expected}");
        }
        other => assert_eq!(ours, other, "{path}"),
    }
}

fn sides(p: PValues) -> Value {
    json!({ "two-sided": p.two_sided, "less": p.less, "greater": p.greater })
}

fn with_p_values(mut statistics: Value, test: RankTest) -> Value {
    statistics["p_normal"] = sides(test.normal);
    statistics["p_normal_continuity"] = sides(test.normal_continuity);
    for name in ["p_exact", "p_exact_with_ties"] {
        statistics[name] = test.exact.map(sides).into();
    }
    statistics
}

fn t_test(test: PairedT) -> Value {
    json!({ "t": test.t, "df": test.df, "ci95": [test.difference.low, test.difference.high], "p": sides(test.p) })
}

#[test]
#[ignore = "needs the reference data"]
fn the_tests_match_scipy_and_statsmodels() {
    let vectors = fs_err::read_to_string(reference_data("selection/stats-vectors.json")).unwrap();
    let vectors: Value = serde_json::from_str(&vectors).unwrap();
    let cases = |name: &str| vectors[name].as_array().unwrap().iter();
    let numbers = |list: &Value| serde_json::from_value::<Vec<f64>>(list.clone()).unwrap();

    for case in cases("paired_samples") {
        let pairs = numbers(&case["a"]).into_iter().zip(numbers(&case["b"])).collect_vec();
        let logarithms = pairs.iter().map(|(a, b)| (a.ln(), b.ln())).collect_vec();
        let signed_rank =
            |zeros| classical::signed_rank(&pairs, zeros).map(|r| with_p_values(json!(r), r.test));
        let sign = classical::sign(&pairs);
        let mut ours = json!({
            "name": case["name"], "a": case["a"], "b": case["b"], "sign": sign,
            "rank_sum": classical::rank_sum(&pairs).map(|r| with_p_values(json!(r), r.test)),
            "signed_rank": signed_rank(Zeros::Drop).map(|w| json!({ "wilcox": w, "pratt": signed_rank(Zeros::Rank) })),
            "paired_t": classical::paired_t(&pairs).map(t_test),
            "paired_t_log": pairs.iter().all(|(a, b)| a.min(*b) > 0.0).then(|| classical::paired_t(&logarithms).map(t_test)),
        });
        ours["sign"]["p"] = sign.p.map(sides).into();
        assert_matches(&ours, case, case["name"].as_str().unwrap());
    }
    for case in cases("mcnemar") {
        let [a, b] = ["only_a", "only_b"].map(|name| case[name].as_u64().unwrap() as usize);
        assert_matches(&json!(classical::mcnemar(a, b)), &case["p_exact"], "mcnemar");
    }
    for case in cases("holm") {
        let adjusted = classical::holm(&numbers(&case["p"]));
        let rejected = adjusted.iter().map(|&p| p <= 0.05).collect_vec();
        assert_matches(
            &json!({ "p": case["p"], "adjusted": adjusted, "reject_at_0.05": rejected }),
            case,
            "holm",
        );
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_assessment_matches_autoscales() {
    let expected =
        fs_err::read_to_string(reference_data("autoscale/expected/quality.csv")).unwrap();
    for (set, domains, files) in [
        ("opt,21.11,", 42, &["2022-03-03-A-evaluation-opt-21-11"][..]),
        ("sat,21.11,", 42, &["2022-03-03-B-evaluation-sat-21-11"]),
        (
            "opt,ipc,",
            41,
            &["2020-11-23-A-optimization-planners-ipc", "2020-12-05-A-evaluation-opt-ipc"],
        ),
        (
            "sat,ipc,",
            42,
            &["2020-11-23-D-optimization-planners-sat-ipc", "2020-12-05-B-evaluation-sat-ipc"],
        ),
    ] {
        let path = |name| reference_data(&format!("autoscale/data/runs/{name}-properties.json.xz"));
        let paths = files.iter().map(|name| format!("'{}'", path(name).display())).join(" ");
        let ours =
            Sandbox::new().bdl(&format!("assess {paths} --group ipc --format csv")).success();
        let rows = expected.lines().filter_map(|line| line.strip_prefix(set)).collect_vec();
        assert_eq!(rows.len(), domains);
        for row in rows {
            assert!(ours.lines().contains(&row), "{set}{row} is not in\n{ours}");
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn published_tables_of_runtimes_are_read() {
    let solved = |path: &str, flags: &str, planner: &str| {
        let path = reference_data("selection/data").join(path);
        let command =
            format!("report '{}' --planner {planner} --format csv {flags}", path.display());
        Sandbox::new().bdl(&command).success().lines().last().unwrap().to_owned()
    };
    assert_eq!(solved("aslib/IPC2018", "--domain-from '^(.*)_p'", "Delfi1"), "Total,240,170");
    assert_eq!(
        solved("ipc-image-data/runtimes.csv", "--time-limit 30m", "seq-opt-symba-1"),
        "Total,2703,2002"
    );
    // These anytime planners write `-` for every unsolved run, and some solved ones took two hours.
    assert_eq!(
        solved(
            "hapori-satisficing/hardest-sat-cpu_time.csv",
            "--time-limit 3h",
            "ipc2014-jasper+default"
        ),
        "Total,2225,1701"
    );
}

#[test]
#[ignore = "needs the reference data"]
fn the_named_suites_are_those_of_downward_benchmarks() {
    let suites = fs_err::read_to_string(reference_data("pddl/suites.csv")).unwrap();
    let suites = suites.lines().skip(1).filter_map(|line| line.split_once(',')).collect_vec();
    assert_eq!(suites.len(), 54);
    for (name, members) in suites {
        let expected = members.split(' ').map(|it| it.replace(':', "/")).sorted().collect_vec();
        assert_eq!(bdl::formats::suite::members(name), Some(expected), "{name}");
    }
}
