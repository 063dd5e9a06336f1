//! Where a path leads, and putting a text there.

use std::{
    io::{self, ErrorKind, Write},
    path::{self, Path, PathBuf},
};

use bdl_store::write_atomically;

/// Puts a text in the place of whatever a file holds. A link stays, and so do the permissions.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let Some(file) = regular_file(path)? else {
        return fs_err::OpenOptions::new().append(true).open(path)?.write_all(text.as_bytes());
    };
    file.parent().map_or(Ok(()), fs_err::create_dir_all)?;
    write_atomically(&file, |out| {
        if let Ok(old) = file.metadata() {
            out.get_ref().set_permissions(old.permissions())?;
        }
        out.write_all(text.as_bytes())
    })
}

/// Where a path's links lead, which need not exist. `None` is for a pipe, a device or an open file
/// such as `/dev/stdout`, which can only be written to and not replaced.
pub(super) fn regular_file(path: &Path) -> io::Result<Option<PathBuf>> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let unfit = |why| {
        let message = format!("cannot write to `{}`: {why}", path.display());
        Err(io::Error::new(ErrorKind::InvalidInput, message))
    };
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => return unfit("it is a folder"),
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        _ => {}
    }
    let mut file = path.to_owned();
    for _ in 0..MOST_LINKS {
        if file.starts_with("/proc") || file.starts_with("/dev/fd") {
            return Ok(None);
        }
        let Ok(target) = file.read_link() else { return Ok(Some(file)) };
        file = file.with_file_name("").join(target);
    }
    unfit("its links form a circle")
}

/// Checks that files can be made in a folder, or in the nearest above it that exists. The error
/// names `purpose`.
pub(crate) fn check_folder(folder: &Path, purpose: &Path) -> io::Result<()> {
    tempfile::tempfile_in(nearest_existing(folder)?).map(drop).map_err(|error| {
        let message = format!("cannot write to `{}`: {}", purpose.display(), error.kind());
        io::Error::new(error.kind(), message)
    })
}

pub(super) fn nearest_existing(path: &Path) -> io::Result<PathBuf> {
    Ok(path::absolute(path)?.ancestors().find(|path| path.exists()).unwrap_or(path).to_owned())
}
