//! The crates import one another as `docs/architecture.md` says, and no files import each other in a
//! circle.

mod imports;

use std::collections::BTreeMap;

use imports::circles;
use regex::Regex;

use crate::sandbox::project;

#[test]
fn crates_import_only_from_rows_below_their_own() {
    let page = fs_err::read_to_string(project("docs/architecture.md")).unwrap();
    let table = page.split("## ").find(|section| section.starts_with("Crates")).unwrap();
    let cells = table.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
    let names = |(row, cell): (usize, &str)| {
        cell.split('`').skip(1).step_by(2).map(|name| (name.to_owned(), row)).collect::<Vec<_>>()
    };
    let rows: BTreeMap<String, usize> = cells.enumerate().flat_map(names).collect();

    let import = Regex::new(r"(?m)^(?:bdl-)?([a-z]+)\.workspace").unwrap();
    let crates = fs_err::read_dir(project("crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for folder in crates.chain([project("grammar")]) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        let manifest = fs_err::read_to_string(folder.join("Cargo.toml")).unwrap();
        let without_tests = manifest.split("[dev-dependencies]").next().unwrap();
        for imported in import.captures_iter(without_tests) {
            let row = rows.get(&imported[1]);
            assert!(row.is_none_or(|row| *row > rows[name]), "{name} imports {}", &imported[1]);
        }
        checked += usize::from(rows.contains_key(name));
    }
    assert_eq!(checked, rows.len());
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let below = |folder| fs_err::read_dir(project(folder)).unwrap().map(|it| it.unwrap().path());
    let crates = ["", "crates", "domains", "xtask"].into_iter().flat_map(below);
    let roots = crates.flat_map(|folder| ["src/lib.rs", "src/main.rs"].map(|it| folder.join(it)));
    let roots: Vec<_> = roots.filter(|root| root.exists()).collect();
    assert!(roots.len() > 50, "{roots:?}");
    let circles: Vec<_> = roots.iter().flat_map(|root| circles(root)).collect();
    assert!(circles.is_empty(), "these imports form circles:\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_however_its_paths_are_spelt() {
    let circles_with = |last: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs_err::create_dir(folder.path().join("b")).unwrap();
        for (file, text) in [
            ("lib.rs", "mod a; pub mod b; pub use a::A as First; pub use b::*;"),
            ("a.rs", "use crate::{b::{self}}; pub struct A(b::C);"),
            ("b/mod.rs", "mod c; pub(crate) mod d; pub use self::c::C;"),
            ("b/c.rs", "pub struct C; fn f() { println!(\"{}\", super::d::D); }"),
            ("b/d.rs", last),
        ] {
            fs_err::write(folder.path().join(file), text).unwrap();
        }
        circles(&folder.path().join("lib.rs")).len()
    };
    assert_eq!(circles_with("pub struct D;"), 0);
    assert_eq!(circles_with("pub struct D; #[cfg(test)] mod tests { use crate::First; }"), 0);
    assert_eq!(circles_with("use crate::First; pub struct D(First);"), 3);
    assert_eq!(circles_with("pub struct D(super::super::C);"), 2);
}
