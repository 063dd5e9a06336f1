//! What the generated pages are written with.

/// A Markdown table, with an empty line after it.
pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let row = |cells: [String; N]| {
        format!("| {} |\n", cells.map(|cell| cell.replace('|', r"\|")).join(" | "))
    };
    let rule = "|---".repeat(N) + "|\n";
    row(header.map(String::from)) + &rule + &rows.map(row).collect::<String>() + "\n"
}
