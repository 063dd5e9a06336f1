//! The crates import one another as `docs/architecture.md` says.

use std::collections::BTreeMap;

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
