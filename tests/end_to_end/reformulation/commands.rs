//! `learn`, `apply` and `restore`.

use super::{TASK, TOWERS, blocks, generate};
use crate::{page::Page, sandbox::Sandbox};

#[test]
fn the_manual_can_be_followed() {
    let sandbox = Sandbox::new();
    let outputs = Page::read("docs/guides/reformulation.md").follow(&sandbox, str::to_owned);
    assert!(outputs.last().unwrap().stdout.contains("; cost = "));
    let portfolio = sandbox.read("best.json");
    assert!(portfolio.contains(r#""lazy-ff+learned/both.json""#), "{portfolio}");
}

#[test]
fn the_known_structure_of_blocksworld_is_learned() {
    let sandbox = Sandbox::new();
    generate(&sandbox, "small/blocks", "blocksworld n=7", 5);
    let learn = "reformulation learn small --planner lmcut --out learned";
    let said = sandbox.bdl(learn).success();
    for change in [
        "+ (pickup ?block) then (stack ?block ?below)",
        "+ (unstack ?block ?below) then (putdown ?block)",
        "+ (unstack ?block ?below) only if (on ?block ?below) holds at the start",
        "+ (stack ?block ?below) only if (on ?block ?below) is a goal",
    ] {
        assert!(said.contains(change), "{said}");
    }
    let first = sandbox.read("learned/both.json");
    assert_eq!(sandbox.bdl(&format!("{learn} --json")).json()[0]["plans"], 5);
    assert_eq!(sandbox.read("learned/both.json"), first);

    sandbox.bdl("reformulation learn small --track optimal --out optimal").success();
    assert_eq!(fs_err::read_dir(sandbox.path("optimal")).unwrap().count(), 1);
    assert!(sandbox.read("optimal/macros.json").contains(r#""entanglements": []"#));
}

#[test]
fn an_action_with_a_conditional_effect_is_in_no_macro() {
    let sandbox = Sandbox::new();
    generate(&sandbox, "blocks", "blocksworld n=7", 3);
    let effect = "(arm-empty) (clear ?block) (on ?block ?below))";
    let conditional = "(arm-empty) (when (holding ?block) (clear ?block)) (on ?block ?below))";
    let domain = sandbox.read("blocks/domain.pddl");
    let (before, after) = domain.rsplit_once(effect).unwrap();
    sandbox.write("blocks/domain.pddl", [before, conditional, after].concat());
    let said = sandbox.bdl("reformulation learn blocks --out learned").success();
    assert!(said.contains("in no macro: `stack` has a conditional or quantified effect"), "{said}");
    assert!(said.contains("then (putdown") && !said.contains("then (stack"), "{said}");
}

#[test]
fn a_plan_is_restored_and_judged_by_the_original_task() {
    let sandbox = blocks();
    sandbox.bdl("reformulation apply towers.json blocks --out changed").success();
    let changed = "changed/blocks/domain.pddl changed/blocks/p1.pddl";
    let plan = "(unstack c a)\r\n(putdown c)\r\n(PICKUP-THEN-STACK b c)\r\n(pickup-then-stack a b)";
    sandbox.write("plan", plan);
    assert_eq!(
        sandbox.bdl(&format!("validate {changed} plan")).success(),
        "valid: cost 6, length 4\n"
    );
    let restore = format!("reformulation restore towers.json {TASK} plan");
    assert_eq!(
        sandbox.bdl(&restore).success(),
        "(unstack c a)\n(putdown c)\n(pickup b)\n(stack b c)\n(pickup a)\n(stack a b)\n; cost = 6\n"
    );
    assert_eq!(sandbox.bdl(&format!("{restore} --json")).json()["length"], 6);

    let wrong = sandbox.write("plan", "(pickup-then-stack a b)").bdl(&restore);
    assert_eq!((wrong.code, wrong.stdout.as_str()), (Some(1), ""));
    assert!(wrong.stderr.contains("step 1: (pickup a) needs (clear a)"), "{}", wrong.stderr);
}

#[test]
fn bad_requests_are_refused_and_nothing_is_lost() {
    let sandbox = blocks();
    sandbox.write("stale.json", TOWERS.replace("(pickup ?a)", "(pick-up ?a)"));
    sandbox.write("other.json", TOWERS.replace("blocksworld", "ferry"));
    sandbox.write("mine/both.json", "my notes").write("cut", "(unstack c");
    let refusals = [
        "apply stale.json blocks --out changed",
        "apply other.json blocks --out changed",
        "apply towers.json blocks --out mine",
        "apply blocks/p1.pddl blocks --out changed",
        &format!("restore towers.json {TASK} cut"),
        "learn blocks --out learned --flaws 40",
        "learn blocks --out learned --planner 'idle=true {domain} {problem}'",
    ]
    .map(|line| format!("$ {line}\n{}", sandbox.bdl(&format!("reformulation {line}")).refusal()));
    insta::assert_snapshot!(refusals.join("\n"));
    sandbox.write("theirs/both.json", "{\"format\": 1}");
    assert!(
        sandbox
            .bdl("reformulation learn blocks --out theirs")
            .refusal()
            .contains("not an encoding")
    );
    sandbox.bdl("reformulation learn blocks --out mine").success();
    assert_eq!(sandbox.read("mine/both.json.previous"), "my notes");
    assert!(!sandbox.path("changed").exists() && !sandbox.path("learned/both.json").exists());
}
