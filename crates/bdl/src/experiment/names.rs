//! The names of the files in an experiment's folder.

use std::fmt::Write;

use bdl_exec::Digest;

use super::grid::Cell;

/// The path of a run's log and plan within the folder, without an extension.
pub(super) fn stem(cell: &Cell) -> String {
    let [planner, domain, problem] =
        [&cell.algorithm(), &cell.task.domain, &cell.task.problem].map(|it| file_name(it));
    format!("runs/{planner}/{domain}/{problem}")
}

/// Any name as one part of a path. Different names stay different.
pub(super) fn file_name(name: &str) -> String {
    /// File systems allow 255 bytes, and an extension may follow.
    const LONGEST: usize = 200;
    let mut text = String::with_capacity(name.len());
    for char in name.chars() {
        if char.is_ascii_control() || char == '/' || char == '%' || char == '.' && text.is_empty() {
            write!(text, "%{:02X}", u32::from(char)).expect("a string takes any text");
        } else {
            text.push(char);
        }
    }
    if text.len() > LONGEST {
        text.truncate(text.floor_char_boundary(LONGEST));
        text += &format!("%{:x}", Digest::of(&name).short());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_its_folder_or_meets_another() {
        assert_eq!(
            ["..", "a/b", "a%2Fb", "it's $x; p.1"].map(file_name),
            ["%2E.", "a%2Fb", "a%252Fb", "it's $x; p.1"]
        );
        let [a, b] = ["a", "b"].map(|end| file_name(&("é".repeat(300) + end)));
        assert!(a != b && a.len() < 240);
    }
}
