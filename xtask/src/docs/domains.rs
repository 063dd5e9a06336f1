//! The reference of built-in domains, from their specs.

use bdl::{domain::Registry, spec::Spec};
use itertools::Itertools;

use super::markdown::table;

const INTRODUCTION: &str = "# Domain reference

The spec of each [built-in domain](generators.md), as `bdl domains NAME` prints it. The
[language](language.md) says how to read one.

";

pub(super) fn page() -> String {
    let specs = Registry::built_in().specs().collect_vec();
    let row = |spec: &&Spec| {
        let params = spec.params().iter().map(|param| format!("`{}`", param.name)).join(" ");
        [format!("[{0}](#{0})", spec.name()), params]
    };
    let section =
        |spec: &&Spec| format!("## {}\n\n```bdl\n{}```\n\n", spec.name(), spec.source().text);
    let index = table(["Domain", "Parameters"], specs.iter().map(row));
    format!("{INTRODUCTION}{index}{}", specs.iter().map(section).join(""))
}
