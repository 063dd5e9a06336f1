//! Checksums, and files that are whole or absent.

use std::{io::Write, path::Path};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

/// SHA-256, as `sha256sum` prints it.
pub(super) fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn checksum_of(file: &Path) -> Result<String> {
    Ok(checksum(&fs_err::read(file)?))
}

/// Writes a file in one step, so that no interrupted or concurrent run sees half of it.
pub(super) fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    let folder = file.parent().context("a file has a folder")?;
    fs_err::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |at| fs_err::File::create_new(at))?;
    draft.write_all(bytes)?;
    draft.persist(file).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(())
}
