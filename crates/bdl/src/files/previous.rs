//! Keeping what is about to be replaced, and what nothing could make again.

use std::{
    io,
    path::{Path, PathBuf},
};

use bdl_store::write_atomically;

/// Copies a file to its [`free_name`], and returns that.
pub(crate) fn keep(file: &Path) -> io::Result<PathBuf> {
    let (copy, mut original) = (free_name(file), fs_err::File::open(file)?);
    write_atomically(&copy, |out| {
        out.get_ref().set_permissions(original.metadata()?.permissions())?;
        io::copy(&mut original, out).map(drop)
    })?;
    Ok(copy)
}

/// The first of `PATH.previous`, `PATH.previous-2`, ... that is free.
pub(super) fn free_name(path: &Path) -> PathBuf {
    let mut name = path.with_added_extension("previous");
    let mut number = 1_u64;
    while name.symlink_metadata().is_ok() {
        number += 1;
        name = path.with_added_extension(format!("previous-{number}"));
    }
    name
}
