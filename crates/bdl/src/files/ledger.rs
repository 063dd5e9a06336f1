//! The hashes of the files that we wrote into a folder and that have no room for a checksum.
//!
//! The list has lines as `sha256sum` prints them. A lost line costs a needless copy, and no more.

use std::{io, path::Path};

use bdl_source::Source;
use bdl_store::{Digest, write_unsynced};

const LIST: &str = ".bdl-written";

/// Whether this text is what we last wrote to the file.
pub(super) fn has(file: &Path, text: &str) -> bool {
    read(file).lines().any(|listed| listed == line(file, text))
}

/// Notes what we have written to a file, and forgets the files that are gone.
pub(super) fn note(file: &Path, text: &str) -> io::Result<()> {
    let is_other = |name: &str| !file.ends_with(name) && file.with_file_name(name).exists();
    let list = read(file);
    let others = list.lines().filter(|it| it.split_once("  ").is_some_and(|it| is_other(it.1)));
    let others: String = others.flat_map(|line| [line, "\n"]).collect();
    write_unsynced(&file.with_file_name(LIST), others + &line(file, text) + "\n")
}

fn read(file: &Path) -> String {
    Source::read(file.with_file_name(LIST)).map(|list| list.text).unwrap_or_default()
}

fn line(file: &Path, text: &str) -> String {
    let name = file.file_name().unwrap_or_default().display();
    format!("{}  {name}", Digest::of_bytes(text.as_bytes()))
}
