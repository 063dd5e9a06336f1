//! Whose commands a `set.json` may run. It travels with a benchmark, so it may be anyone's.

use std::{os::unix::fs::MetadataExt, path::Path};

use bdl_spec::{Origin, Spec};
use bdl_store::{Digest, Store};

use crate::{Error, Result, domain::Domain, experiment::Settings};

/// Notes that the user has had a domain's command run, by building a set with it.
pub(super) fn vouch_for(domain: &Domain, store: &Store) -> Result<()> {
    let fact = has_built(domain.spec(), domain.folder());
    Ok(fact.map_or(Ok(()), |fact| store.mark(fact))?)
}

/// Refuses a stored spec with a command, unless the store has built a set with it in this folder.
pub(super) fn check(spec: &Spec, folder: &Path, file: &Path, settings: &Settings) -> Result<()> {
    let Origin::Command(command) = spec.origin() else { return Ok(()) };
    if let Some((store, fact)) = settings.existing_store()?.zip(has_built(spec, folder))
        && store.is_marked(fact)
    {
        return Ok(());
    }
    Err(Error::input(format_args!(
        "`{}` runs a command, and the store `{}` did not build it\n\
         command: {}\n\
         its `./` is: {}\n\
         help: if you trust the command and the files that it names, add --trust",
        file.display(),
        settings.store.display(),
        visible(&spec.source().text[command.span.clone()]),
        visible(&folder.canonicalize().as_deref().unwrap_or(folder).to_string_lossy()),
    )))
}

/// The same command runs other files in another folder. A store may come in the same download as
/// the set, so the fact includes what its sender cannot know: the folder's number on this disk.
fn has_built(spec: &Spec, folder: &Path) -> Option<Digest> {
    let inode = folder.metadata().ok()?.ino();
    let path = folder.canonicalize().ok()?;
    Some(
        Digest::of(&("command", &spec.source().text, inode))
            .and(path.as_os_str().as_encoded_bytes()),
    )
}

/// Text in which no control character can hide a part from the reader.
fn visible(text: &str) -> String {
    let show = |char: char| match char {
        '"' | '\'' | '\\' => char.to_string(),
        _ => char.escape_debug().to_string(),
    };
    text.chars().map(show).collect()
}
