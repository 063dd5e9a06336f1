//! The reader and the validator, from text to verdict.

use bdl_pddl::{Domain, Problem, ReadError, Verdict, validate};
use bdl_source::Source;
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

const DOMAIN: &str = "\
(define (domain post)
  (:types van bike - vehicle parcel town)
  (:constants depot - town)
  (:predicates (at ?x - (either vehicle parcel) ?t - town) (in ?p - parcel ?v - vehicle)
               (road ?a ?b - town) (stocked ?t - town) (served ?t - town) (cut-off ?t - town))
  (:functions (toll ?a ?b - town) (total-cost) - number)
  (:derived (served ?t - town)
    (or (stocked ?t) (exists (?u - town) (and (road ?u ?t) (served ?u)))))
  (:derived (cut-off ?t - town) (not (served ?t)))
  (:action drive :parameters (?v - van ?a ?b - town)
    :precondition (and (at ?v ?a) (road ?a ?b) (not (= ?a ?b)))
    :effect (and (not (at ?v ?a)) (at ?v ?b) (increase (total-cost) (toll ?a ?b))))
  (:action load :parameters (?v - vehicle ?t - town)
    :precondition (at ?v ?t)
    :effect (forall (?p - parcel) (when (at ?p ?t) (and (not (at ?p ?t)) (in ?p ?v)))))
  (:action stock :parameters (?v - vehicle ?t - town)
    :precondition (and (at ?v ?t) (cut-off ?t) (forall (?p - parcel) (in ?p ?v)))
    :effect (and (not (stocked ?t)) (stocked ?t) (increase (total-cost) 0.2))))";

const PROBLEM: &str = "\
(define (problem monday) (:domain post)
  (:objects v - van b - bike p q - parcel ash elm oak - town)
  (:init (at v depot) (at p depot) (at q depot)
         (road depot ash) (road ash elm) (road elm ash) (road elm oak)
         (= (toll depot ash) 0.1))
  (:goal (and (served oak) (cut-off depot)))
  (:metric minimize (total-cost)))";

const PLAN: &str = "(load v depot)\n(drive v depot ash)\n(stock v ash)\n";

const VALID: Verdict = Verdict::Valid { cost: 0.3, length: 3 };

fn read(domain: &str, problem: &str) -> Result<(Domain, Problem), ReadError> {
    let domain = Domain::parse(domain)?;
    let problem = Problem::parse(&domain, problem)?;
    Ok((domain, problem))
}

fn verdict(domain: &str, problem: &str, plan: &str) -> Verdict {
    let (domain, problem) = read(domain, problem).unwrap();
    validate(&domain, &problem, &Source::new("plan", plan))
}

/// The domain and the problem, with a replacement in whichever has the text.
fn edited(old: &str, new: &str) -> [String; 2] {
    assert!(DOMAIN.contains(old) || PROBLEM.contains(old), "{old}");
    [DOMAIN, PROBLEM].map(|text| text.replacen(old, new, 1))
}

#[test]
fn a_plan_costs_its_actions_or_without_a_metric_its_length() {
    assert_eq!(verdict(DOMAIN, PROBLEM, PLAN), VALID);
    let [domain, problem] = edited("(:metric minimize (total-cost))", "");
    assert_eq!(verdict(&domain, &problem, PLAN), Verdict::Valid { cost: 3.0, length: 3 });
}

#[test]
fn a_task_that_is_written_and_read_again_is_the_same() {
    for (old, new) in [("post", "post"), ("(:objects", "(:objects depot - bike")] {
        let [domain, problem] = edited(old, new);
        let (domain, problem) = read(&domain, &problem).unwrap();
        let texts = [domain.to_pddl(), problem.to_pddl(&domain)];
        assert_eq!(verdict(&texts[0], &texts[1], PLAN), VALID);
        let again = read(&texts[0], &texts[1]).unwrap();
        assert_eq!(
            Problem::parse(&domain, &texts[1]).unwrap().fingerprint(&domain),
            problem.fingerprint(&domain)
        );
        assert_eq!(again.0.to_pddl().len(), texts[0].len());
        if old == new {
            insta::assert_snapshot!(texts.concat());
        }
    }
}

#[test]
fn a_wrong_plan_is_told_from_one_that_cannot_be_read() {
    let plans = [
        "",
        "(drive v depot elm)",
        "(drive v depot ash) (stock v ash)",
        "(load v depot) (stock v depot) (stock v depot)",
        "(drive v depot ash) (drive v ash elm)",
        "(drive b depot ash)",
        "(drive v depot)",
        "(drive v depot rome)",
        "(fly v)",
        "(load v depot)\n(drive v dep",
        "no plan found",
        "1: (load v depot)\n0: (drive v depot ash)",
        "0: (load v depot)\n0: (drive v depot ash)",
        "0: (drive v depot ash)\n0: (load v ash)",
        "(load v depot)\nand then\n(drive v depot ash)",
        "(load v depot)\nand then (drive v depot ash)",
    ];
    let verdicts = plans.map(|plan| match verdict(DOMAIN, PROBLEM, plan) {
        Verdict::Invalid(flaw) => format!("invalid: {flaw}"),
        Verdict::Unchecked(why) => format!("unchecked: {why}"),
        valid => panic!("{plan} is {valid:?}"),
    });
    insta::assert_snapshot!(verdicts.join("\n"));
}

#[test]
fn the_oddities_of_competition_files_are_read() {
    let oddities = [
        ("(:init", "(:INIT ; café\r\n (AT V Depot) (not (stocked ash))"),
        ("(at ?v ?a)", "(at?v?a)"),
        ("(define (domain", "(in-package \"PDDL\")\n(define (domain"),
        ("?p - parcel ?v", "?p -parcel ?v"),
        ("(:objects", "(:objects - bike town - town forks-0- - town depot - town"),
        (
            "(:types",
            "(:requirements :strips ; and more\n) (:types object van - parcel-free - object",
        ),
        ("(road ?a ?b - town)", "(road ?a ?a - town) (drive) (van ?v)"),
        ("(total-cost) - number", ""),
        ("(:init", "(:init (not (= p q))"),
        (
            "(:action load",
            "(:action wait :precondition ()) (:action load :effect (and)) (:action load",
        ),
    ];
    for (old, new) in oddities {
        let [domain, problem] = edited(old, new);
        assert_eq!(verdict(&domain, &problem, PLAN), VALID, "{new}");
    }
}

#[test]
fn a_variable_that_is_repeated_in_a_derived_head_means_equality() {
    let domain = "(define (domain d) (:predicates (awake ?x) (sees ?x ?y) (waved ?x ?y))
        (:derived (sees ?x ?x) (awake ?x))
        (:action wave :parameters (?x ?y) :precondition (sees ?x ?y) :effect (waved ?x ?y)))";
    let problem = "(define (problem p) (:objects a b) (:init (awake a) (awake b)) (:goal (and)))";
    let written = Domain::parse(domain).unwrap().to_pddl();
    for domain in [domain, &written] {
        assert_eq!(verdict(domain, problem, "(wave a a)"), Verdict::Valid { cost: 1.0, length: 1 });
        assert!(matches!(verdict(domain, problem, "(wave a b)"), Verdict::Invalid(_)));
    }
}

#[test]
fn a_function_without_arguments_needs_no_parentheses() {
    let domain = DOMAIN.replace("(:functions", "(:functions (fee)").replace("0.2", "fee");
    assert_eq!(verdict(&domain, &PROBLEM.replace("(:init", "(:init (= fee 0.2)"), PLAN), VALID);
}

#[test]
fn a_dash_that_is_glued_to_an_object_gets_a_warning() {
    let [domain, problem] = edited("(:objects", "(:objects nothing- van");
    let warnings = read(&domain, &problem).unwrap().1.warnings;
    assert_eq!(warnings[0].message, "`nothing-` and `van` are read as two objects");
}

#[test]
fn errors_have_a_place_and_tell_malformed_from_unsupported() {
    let mistakes = [
        ("(at q depot)", "(at q dpeot)"),
        ("(at q depot)", "(at depot q)"),
        ("(at q depot)", "(at q)"),
        ("(at q depot)", "(served depot)"),
        ("(at q depot)", "(at q\u{a0}depot)"),
        ("(in ?p ?v)))))", "(in ?t ?v)))))"),
        ("(at ?v ?b)", "(at ?v ?c)"),
        ("b - bike", "b - bicycle"),
        (":precondition (at ?v ?t)", ":precondition (at ?v ?t) (stocked ?t)"),
        (":precondition (at ?v ?t)", ":precondtion (at ?v ?t)"),
        ("(not (served ?t))", "(not (cut-off ?t))"),
        ("(:goal (and", "(:goal (and ("),
        ("(problem monday)", "(domain monday)"),
        ("(:action load", "(:durative-action load"),
        ("(not (= ?a ?b))", "(> (toll ?a ?b))"),
        ("(increase (total-cost) 0.2)", "(increase (toll ?t ?t) (* #t 2))"),
        ("(at q depot)", "(at 10 (stocked ash))"),
        ("minimize", "minimise"),
        ("(at q depot)", "(and (at q depot))"),
        ("(at q depot)", "(oneof (at q depot) (at q ash))"),
        ("(at q depot)", "(toll ash elm 3)"),
        ("(at q depot)", "(parcel q)"),
        ("(at q depot)", "(= p q)"),
        ("(at q depot)", "(= (stocked ash) 1)"),
        ("(at q depot)", "(at q, depot)"),
        ("(at q depot)", "(at q - parcel depot)"),
        ("(road ?a ?b) (not", "(road a ?b) (not"),
        ("(road ?a ?b) (not", "(road ?a ash) (not"),
        ("(road ?a ?b) (not", "(when (road ?a ?b) (stocked ?a)) (not"),
        ("(road ?a ?b) (not", "(at start (road ?a ?b)) (not"),
        ("(road ?a ?b) (not", "(implies (road ?a ?b) (stocked ?a)) (not"),
        (":precondition (and (at ?v ?a)", ":precondition ((at ?v ?a)"),
        ("(not (stocked ?t))", "(not (and (stocked ?t)))"),
        ("(served oak)", "(always (served oak))"),
        ("(:predicates", "(:predicates (and (open))"),
        ("(:domain post)", "(:domain rail) (:objects t - train)"),
    ];
    let errors = mistakes.map(|(old, new)| {
        let [domain, problem] = edited(old, new);
        let error = read(&domain, &problem).expect_err(new);
        let kind = if let ReadError::Unsupported(_) = error { "unsupported" } else { "malformed" };
        let file = if domain == DOMAIN { ("p.pddl", problem) } else { ("d.pddl", domain) };
        format!("{kind}: {}", error.locate(&Source::new(file.0, file.1)))
    });
    insta::assert_snapshot!(errors.join("\n\n"));
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    const MAX_DEPTH: usize = 200;
    let nested = |depth: usize| {
        let goal = "(or ".repeat(depth - 4) + "(served oak)" + &")".repeat(depth - 4);
        edited("(served oak)", &goal)
    };
    let [domain, problem] = nested(MAX_DEPTH);
    assert_eq!(verdict(&domain, &problem, PLAN), VALID);
    for [domain, problem] in [MAX_DEPTH + 1, 1_000_000].map(nested) {
        let error = read(&domain, &problem).unwrap_err();
        assert_eq!(error.diagnostic().message, "nesting is deeper than the limit of 200");
    }
}

#[test]
fn the_fingerprint_sees_the_task_and_not_its_wording() {
    let fingerprint = |[domain, problem]: [String; 2]| {
        let (domain, problem) = read(&domain, &problem).unwrap();
        problem.fingerprint(&domain)
    };
    let original = fingerprint([DOMAIN, PROBLEM].map(String::from));
    for (old, new, is_same) in [
        ("monday", "friday ; later\n", true),
        ("(:action load", "( :ACTION\tLoad", true),
        ("v - van b - bike", "b - bike v - van", true),
        ("(at v depot) (at p depot)", "(at p depot) (at v depot) (at p depot)", true),
        ("(served oak) (cut-off depot)", "(cut-off depot) (and (served oak))", true),
        ("b - bike", "b - van", false),
        ("(at q depot)", "(at q ash)", false),
        ("(served oak)", "(served elm)", false),
        ("0.1", "1", false),
        ("0.2", "2", false),
    ] {
        assert_eq!(fingerprint(edited(old, new)) == original, is_same, "{new}");
    }
}

#[test]
fn a_goal_that_already_holds_is_noticed() {
    let holds = |goal| {
        let [domain, problem] = edited("(served oak) (cut-off depot)", goal);
        let (domain, problem) = read(&domain, &problem).unwrap();
        (problem.goal_count(), problem.goal_holds_initially(&domain))
    };
    assert_eq!(
        ["", "(cut-off oak)", "(served oak)"].map(holds),
        [(0, true), (1, true), (1, false)]
    );
}

/// Replaces some words, or cuts the text off.
fn mutated(text: &'static str) -> impl Strategy<Value = String> {
    let words: Vec<_> = text.split_inclusive([' ', '(', ')']).collect();
    let strays =
        ["", "()", "- ", "? ", "-1 ", "1e999 ", "(either) ", "(not ", "é", "\0", ";", ": "];
    let replacement = select([&words[..], &strays[..], &strays[..]].concat());
    let edits = prop::collection::vec((any::<Index>(), replacement), 0..3);
    (edits, prop::option::weighted(0.05, any::<Index>())).prop_map(move |(edits, cut)| {
        let mut words = words.clone();
        edits.into_iter().for_each(|(place, new)| *place.get_mut(&mut words) = new);
        let text = words.concat();
        text[..cut.map_or(text.len(), |cut| text.floor_char_boundary(cut.index(text.len() + 1)))]
            .into()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_gives_a_verdict_or_a_located_error(
        domain in mutated(DOMAIN), problem in mutated(PROBLEM), plan in mutated(PLAN),
    ) {
        for (damaged, task) in [(&domain, read(&domain, PROBLEM)), (&problem, read(DOMAIN, &problem))] {
            match task {
                Ok((domain, problem)) => drop(validate(&domain, &problem, &Source::new("", PLAN))),
                Err(error) => {
                    let message = error.locate(&Source::new("file", damaged)).to_string();
                    prop_assert!(message.starts_with(&error.diagnostic().message), "{message}");
                }
            }
        }
        if let Verdict::Valid { length, .. } = verdict(DOMAIN, PROBLEM, &plan) {
            prop_assert!(length >= 3, "no shorter plan exists: {plan}");
        }
    }
}
