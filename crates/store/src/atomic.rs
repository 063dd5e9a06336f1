//! Replacing a file in one step, so that no reader, full disk or killed process leaves a part of it.

use std::{
    fs::{self, File, Permissions},
    io::{self, BufWriter, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
};

/// Begins the name of a file or folder that is still being written.
pub const DRAFT_PREFIX: &str = ".bdl-draft-";

/// Replaces a file. The new content is on the disk before the old one goes.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    replace(path, |file| {
        let mut file = BufWriter::with_capacity(1 << 16, file);
        write(&mut file)?;
        file.into_inner()?.sync_data()
    })
}

/// The same without waiting for the disk, for the many small files that can be made again.
pub fn write_unsynced(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    replace(path, |mut file| file.write_all(content.as_ref()))
}

fn replace(path: &Path, fill: impl FnOnce(File) -> io::Result<()>) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    // The user's umask decides who may read the file, as for any other.
    builder.prefix(DRAFT_PREFIX).permissions(Permissions::from_mode(0o666));
    let written = builder.tempfile_in(path.with_file_name(".")).and_then(|draft| {
        let (file, mut name) = draft.into_parts();
        fill(file)?;
        fs::rename(&name, path)?;
        name.disable_cleanup(true);
        Ok(())
    });
    written.map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
    })
}
