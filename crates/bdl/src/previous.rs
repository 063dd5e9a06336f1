//! Keeping a copy of a file that is about to be replaced, and that nothing could make again.

use std::{
    io,
    path::{Path, PathBuf},
};

/// Copies `FILE` to the first of `FILE.previous`, `FILE.previous-2`, ... that is free.
pub(crate) fn keep(file: &Path) -> io::Result<PathBuf> {
    let mut copy = file.with_added_extension("previous");
    let mut number = 1_u64;
    while copy.exists() {
        number += 1;
        copy = file.with_added_extension(format!("previous-{number}"));
    }
    fs_err::copy(file, &copy)?;
    Ok(copy)
}
