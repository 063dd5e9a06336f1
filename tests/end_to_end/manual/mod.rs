//! The manual is true: its commands parse, its links lead somewhere, and its guides work.

mod paper;
mod tutorial;

use std::path::{Path, PathBuf};

use itertools::Itertools;
use regex::Regex;

use crate::{
    page::Page,
    sandbox::{Sandbox, project},
};

/// The README and the pages, as paths in the checkout.
fn pages() -> Vec<String> {
    let listing = |folder: &'static str| {
        let names = fs_err::read_dir(project(folder)).unwrap().map(|it| it.unwrap().file_name());
        names.map(move |name| format!("{folder}/{}", name.display()))
    };
    let folders = ["docs", "docs/guides", "docs/concepts", "docs/reference", "docs/benchmarks"];
    let all = folders.into_iter().flat_map(listing).chain(["README.md".into()]);
    all.filter(|path| path.ends_with(".md")).sorted().collect()
}

#[test]
fn every_command_parses() {
    let mut faults = Vec::new();
    let mut count = 0;
    for path in pages() {
        let lines = Page::read(&path).blocks.into_iter().flat_map(|block| block.commands());
        for line in lines.filter(|line| line.starts_with("bdl ")) {
            let words = shlex::split(&line).unwrap().into_iter();
            let words = words.take_while(|word| !word.starts_with(['>', '|', '&']));
            let error = bdl_cli::command().try_get_matches_from(words).err();
            faults.extend(
                error.filter(|it| it.use_stderr()).map(|it| format!("{path}: {line}\n{it}")),
            );
            count += 1;
        }
    }
    assert!(count > 30 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_guides_lead_from_a_sweep_to_a_verdict() {
    let sandbox = Sandbox::new();
    let shorten =
        |line: &str| line.replace("--time-limit 0.5s", "--time-limit 0.1s --wall-limit 5m");
    let runs = Page::read("docs/guides/experiments.md").follow(&sandbox, shorten);
    let reused = "45 runs (15 tasks, 3 planners), 15 to make";
    assert!(runs[1].stderr.contains(reused), "{}", runs[1].stderr);

    let answers = Page::read("docs/guides/results.md").follow(&sandbox, str::to_owned);
    assert!(answers.iter().any(|answer| answer.stdout.contains("Speed: ")));
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for path in pages() {
        for (file, anchor) in links(&project(&path)) {
            if !file.exists() || anchor.as_ref().is_some_and(|it| !anchors(&file).contains(it)) {
                broken.push(format!("{path}: {} {anchor:?}", file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_readme_links_to_every_page() {
    let linked = links(&project("README.md")).into_iter().map(|(file, _)| file).collect_vec();
    let is_left_out = |path: &String| path != "README.md" && !linked.contains(&project(path));
    assert_eq!(pages().into_iter().filter(is_left_out).collect_vec(), [""; 0]);
}

/// The file and the anchor of each link within the project.
fn links(page: &Path) -> Vec<(PathBuf, Option<String>)> {
    let link = Regex::new(r"\]\(([^):#\s]*)(?:#([^)\s]+))?\)").unwrap();
    let text = prose(page);
    let target = |link: regex::Captures| {
        let file = if link[1].is_empty() { page.into() } else { page.with_file_name(&link[1]) };
        (file, link.get(2).map(|anchor| anchor.as_str().to_owned()))
    };
    link.captures_iter(&text).map(target).collect()
}

/// As GitHub makes them from headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|char: char| !char.is_alphanumeric() && !"-_".contains(char), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// The text outside fenced blocks.
fn prose(page: &Path) -> String {
    fs_err::read_to_string(page).unwrap().split("\n```").step_by(2).collect()
}
