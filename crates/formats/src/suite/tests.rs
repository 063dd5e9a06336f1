use std::os::unix::fs::symlink;

use super::*;

/// A folder of files, each of which is `PATH=DOMAIN` for a domain, `PATH@DOMAIN` for a problem, or
/// a bare path for an empty file.
fn folder(files: &str) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for file in files.split_whitespace() {
        let (path, text) = match (file.split_once('='), file.split_once('@')) {
            (Some((path, name)), _) => (path, format!("; (problem)\n(define (domain {name}))")),
            (_, Some((path, name))) => (path, format!("(DEFINE (problem p) (:domain {name}))")),
            _ => (file, String::new()),
        };
        let path = root.path().join(path);
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(path, text).unwrap();
    }
    root
}

/// Shows each task as `domain:problem<domain file`, and each file that is left out as `!file`.
fn found_in(root: &Path, selections: &[&str], domain_file: Option<&str>) -> String {
    let root = format!("{}/", root.display());
    let selections = selections.iter().map(|it| format!("{root}{it}")).collect_vec();
    let show =
        |it: &SuiteTask| format!("{}:{}<{}", it.domain, it.problem, file_name(&it.domain_file));
    match Suite::find(&selections, domain_file.map(|it| Path::new(&root).join(it)).as_deref()) {
        Ok(Suite { tasks, without_domain, compressed, .. }) => {
            let left_out = without_domain.iter().chain(&compressed);
            let left_out = left_out.map(|file| format!("!{}", file_name(file)));
            tasks.iter().map(show).chain(left_out).join(" ").replace(".pddl", "")
        }
        Err(error) => error.to_string().lines().next().unwrap().replace(&root, ""),
    }
}

fn found(files: &str, selections: &[&str]) -> String {
    found_in(folder(files).path(), selections, None)
}

#[test]
fn all_five_kinds_of_domain_file_are_found() {
    let files = "a/domain.pddl a/p1.pddl a/p1-domain.pddl b/p1.pddl b/p1-domain.pddl \
        c/p01-x.pddl c/p01-domain.pddl d/p1.pddl d/domain_p1.pddl e/p1.pddl e/domain-p1.pddl";
    assert_eq!(
        found(files, &[""]),
        "a:p1<domain b:p1<p1-domain c:p01-x<p01-domain d:p1<domain_p1 e:p1<domain-p1"
    );
}

#[test]
fn selections_name_each_task_once_in_natural_order() {
    let files = "a/domain.pddl a/p10.pddl a/p2.pddl a/._p2.pddl a/set.json b/domain.pddl \
        b/p1.pddl b/p2.pddl b/p3.pddl b/p4.pddl";
    assert_eq!(
        found(files, &["b:p2.pddl", "a", "a/p2.pddl", "b:p1", "b/../b/p4.pddl"]),
        "a:p2<domain a:p10<domain b:p1<domain b:p2<domain b:p4<domain"
    );
}

#[test]
fn what_is_no_whole_task_does_not_spoil_the_rest() {
    let files = "a/domain_p1.pddl a/p1.pddl a/p2.pddl b/domain.pddl b/p1.pddl c/p1.pddl a.bdl";
    assert_eq!(found(files, &[""]), "a:p1<domain_p1 b:p1<domain !p2 !p1");
    assert_eq!(found(files, &["b/domain.pddl", "b/p1.pddl"]), "b:p1<domain");
    assert_eq!(found(files, &["b", "a:p2"]), "no domain file for `a/p2.pddl`");
    assert_eq!(found(files, &["a.bdl"]), "`a.bdl` is no PDDL task");
}

#[test]
fn unusable_selections_are_refused() {
    let files = "x/a/domain.pddl x/a/p.pddl y/a/domain.pddl y/a/p.pddl z/p.pddl w/domain.pddl";
    assert_eq!(found(files, &["x/a:q"]), "cannot find `x/a:q`");
    assert_eq!(found(files, &["w"]), "no tasks in `w`");
    assert_eq!(found(files, &["z"]), "no domain file for `z/p.pddl`");
    assert_eq!(
        found(files, &["x", "y"]),
        "`x/a/p.pddl` and `y/a/p.pddl` have the same domain and task name"
    );
}

#[test]
fn a_name_is_the_path_from_the_selection_to_the_domain_and_from_there_to_the_task() {
    let files = "all/a/domain.pddl=a all/a/p1.pddl@a all/a/test/easy/p1.pddl@a \
        all/b/goal-2/domain.pddl=b all/b/goal-2/p1.pddl@b";
    assert_eq!(found(files, &["all"]), "a:p1<domain a:test/easy/p1<domain b/goal-2:p1<domain");
    assert_eq!(found(files, &["all/b"]), "goal-2:p1<domain");
    for selection in ["all/a/test", "all/a/test/easy/", "all/a:test/easy/p1", "all/a/test/easy/.."]
    {
        assert_eq!(found(files, &[selection]), "a:test/easy/p1<domain", "{selection}");
    }
    assert_eq!(found(files, &["all", "all/b"]), found(files, &["all"]));
}

#[test]
fn a_file_is_known_by_its_content_and_not_by_its_name() {
    let files = "a/ferry.pddl=ferry a/big-domain-1.pddl@ferry a/P2.PDDL@ferry a/pfile3@ferry \
        a/README a/p4.pddl.gz";
    let expected = "a:big-domain-1<ferry a:P2.PDDL<ferry a:pfile3<ferry !p4.gz";
    assert!(found(files, &["a"]).split(' ').sorted().eq(expected.split(' ').sorted()));
    assert_eq!(found(files, &["a/ferry.pddl", "a/pfile3"]), "a:pfile3<ferry");
    assert_eq!(found(files, &["a/ferry.pddl"]), "`a/ferry.pddl` is no PDDL task");
    assert_eq!(found("a/p.pddl.xz", &["a"]), "`a/p.pddl.xz` is compressed");
}

#[test]
fn a_task_gets_its_own_domain_file_and_never_a_neighbours() {
    let files = "a/dom01.pddl=a a/dom02.pddl=a a/satdom01.pddl=a a/prob01.pddl@a a/prob02.pddl@a \
        a/prob03.pddl@a a/satprob01.pddl@a a/satprob02.pddl@a domain.pddl=a";
    assert_eq!(
        found(files, &["a"]),
        "a:prob01<dom01 a:prob02<dom02 a:satprob01<satdom01 a:satprob02<dom02 !prob03"
    );
    let files =
        "a/domains/domain-1.pddl=x a/instances/instance-1.pddl@x a/instances/instance-2.pddl@x";
    assert_eq!(found(files, &["a"]), "a:instances/instance-1<domain-1 !instance-2");
    let files = "a/p01-domain.pddl=a a/p01-small.pddl@a a/p02-large.pddl@a";
    assert_eq!(found(files, &["a"]), "a:p01-small<p01-domain !p02-large");
}

#[test]
fn a_domain_file_must_define_the_domain_that_a_task_names_and_leave_no_doubt() {
    let files = "s/domain.pddl=a s/x/p1.pddl@a s/x/p2.pddl@b \
        s/y/typed.pddl=a s/y/untyped.pddl=a s/y/other.pddl=c s/y/p3.pddl@a s/y/p4.pddl@c";
    assert_eq!(found(files, &["s"]), "s:x/p1<domain y:p4<other !p2 !p3");
    let files =
        "s/ab.pddl=a s/ab_big.pddl=a s/ab/p.pddl@a s/ab_test/p.pddl@a s/ab_big_test/p.pddl@a";
    assert_eq!(found(files, &["s"]), "ab:p<ab ab_big_test:p<ab_big ab_test:p<ab");
}

#[test]
fn a_domain_file_that_is_given_is_that_of_all_tasks() {
    let root = folder("a/domain.pddl=a a/p1.pddl@a a/v2.pddl=b a/more/p1.pddl@a far/v3.pddl=c");
    let found = |file| found_in(root.path(), &["a"], Some(file));
    assert_eq!(found("a/v2.pddl"), "a:more/p1<v2 a:p1<v2");
    assert_eq!(found("far/v3.pddl"), "a:p1<v3 more:p1<v3");
    assert_eq!(found("a/p1.pddl"), "`a/p1.pddl` is no PDDL domain file");
}

#[test]
fn links_are_followed_but_not_in_circles_and_experiments_are_passed_over() {
    let root = folder(
        "far/domain.pddl=a far/p.pddl@a s/exp/properties s/exp/tasks/a/domain.pddl=a s/exp/tasks/a/p.pddl@a",
    );
    for (target, link) in [("far", "s/near"), ("s", "far/back"), ("", "s/up")] {
        symlink(root.path().join(target), root.path().join(link)).unwrap();
    }
    assert_eq!(found_in(root.path(), &["s"], None), "near:p<domain");
}

#[test]
fn a_header_is_found_behind_a_long_comment() {
    let root = folder("a/x/p.pddl@a");
    let text = "; (the licence)\n".repeat(1000) + "(in-package \"PDDL\") (define (domain A))";
    fs_err::write(root.path().join("a/d.pddl"), text).unwrap();
    assert_eq!(found_in(root.path(), &["a"], None), "a:x/p<d");
}

#[test]
fn problems_that_are_passed_over_are_named_unless_they_are_an_experiments() {
    let root = folder(
        "a/domain.pddl=a a/p1.pddl@a a/p2.txt@a a/p3.pddl.txt@a a/notes.txt \
         b/properties b/domain.pddl=b b/p4.pddl@b b-eval/properties \
         exp/.bdl-experiment exp/properties exp/tasks/domain.pddl=a exp/tasks/p5.pddl@a",
    );
    for (name, gap) in [("a/both.pddl", "\n"), ("a/example.pddl", "\n; ")] {
        let text = format!("(define (domain c)){gap}(define (problem p) (:domain c))");
        fs_err::write(root.path().join(name), text).unwrap();
    }
    let suite = Suite::find(&[root.path().to_str().unwrap()], None).unwrap();
    let names = [&suite.misnamed, &suite.combined, &suite.among_results]
        .map(|files| files.iter().map(|file| file_name(file)).join(" "));
    assert_eq!(names, ["p2.txt p3.pddl.txt", "both.pddl", "p4.pddl"]);
    assert_eq!((suite.tasks.len(), suite.warnings().count()), (1, 3));
}

#[test]
fn a_glob_takes_the_tasks_and_folders_that_it_matches() {
    let files = "a/domain.pddl=d a/p01.pddl@d a/p02.pddl@d a/p10.pddl@d a/.p03.pddl@d a/p04.bak@d \
        b/domain.pddl=d b/p01.pddl@d empty/notes README";
    assert_eq!(found(files, &["a:p0*.pddl"]), "a:p01<domain a:p02<domain");
    assert_eq!(found(files, &["*:p?1"]), "a:p01<domain b:p01<domain");
    assert_eq!(found(files, &["a:*"]), found(files, &["a"]));
    assert_eq!(found(files, &["*"]), found(files, &["a", "b"]));
    assert_eq!(found(files, &["a:q*"]), "cannot find `a:q*`");
}

#[test]
fn a_named_suite_says_which_of_its_folders_are_absent() {
    let root = folder("tpp/domain.pddl=d tpp/p1.pddl@d trucks/domain.pddl=d trucks/p1.pddl@d");
    let find = |name| Suite::find(&[format!("{}:{name}", root.path().display())], None);
    let suite = find("ipc06_strips").unwrap();
    assert_eq!(suite.tasks.iter().map(|task| &*task.domain).collect_vec(), ["tpp"]);
    assert!(suite.warnings().join("").contains("do not exist: 4\n"));
    assert!(find("ipc11").unwrap_err().to_string().contains("has no part of that suite"));
    assert!(find("optimal-strips").unwrap_err().to_string().ends_with("`optimal_strips`?"));
    assert_eq!(members("optimal_strips").unwrap().len(), 66);
}
