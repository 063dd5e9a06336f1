//! A set's folder: written in one step, and never over files that we did not write.

use std::{
    io::{ErrorKind, Write},
    path::{self, Path, PathBuf},
};

use bdl_exec::Digest;
use bdl_formats::set::{self, Set};
use bdl_source::Source;
use bdl_spec::Origin;

use crate::{Error, Result, analysis::set_page, domain::Domain};

/// The page about the set.
const PAGE: &str = "set.html";

/// A set with the names and texts of its PDDL files.
pub(super) struct Content {
    pub(super) set: Set,
    pub(super) files: Vec<(String, String)>,
}

/// Where one domain's set goes.
pub(super) struct Folder<'a> {
    out: &'a Path,
    domain: &'a Domain,
    track: &'a str,
}

impl<'a> Folder<'a> {
    /// Checks, without leaving a trace, that the set can be written.
    pub(super) fn claim(out: &'a Path, domain: &'a Domain, track: &'a str) -> Result<Self> {
        let absolute = path::absolute(out)?;
        let nearest = absolute.ancestors().find(|path| path.exists()).unwrap_or(out);
        tempfile::tempfile_in(nearest).map_err(|error| {
            Error::input(format_args!("cannot write to `{}`: {}", out.display(), error.kind()))
        })?;
        let folder = Self { out, domain, track };
        folder.is_occupied()?;
        Ok(folder)
    }

    pub(super) fn path(&self) -> PathBuf {
        self.out.join(self.domain.name())
    }

    pub(super) fn write(&self, Content { mut set, files }: Content) -> Result<Set> {
        fs_err::create_dir_all(self.out)?;
        if !matches!(self.domain.spec().origin(), Origin::BuiltIn) {
            let here = fs_err::canonicalize(self.out)?.join(self.domain.name());
            set.spec.folder =
                pathdiff::diff_paths(fs_err::canonicalize(self.domain.folder())?, here);
        }
        let json = set.to_json().map_err(Error::input)?;
        let about = [(set::FILE_NAME.to_owned(), json), (PAGE.to_owned(), set_page(&set))];

        // Whatever is left in here is removed, be it the old set or an unfinished new one.
        let staging = tempfile::Builder::new().prefix(".bdl-").tempdir_in(self.out)?;
        let (new, old) = (staging.path().join("new"), staging.path().join("old"));
        fs_err::create_dir(&new)?;
        for (name, text) in files.iter().chain(&about) {
            let mut file = fs_err::File::create(new.join(name))?;
            file.write_all(text.as_bytes())?;
            file.sync_data()?;
        }
        if self.is_occupied()? {
            fs_err::rename(self.path(), &old)?;
        }
        fs_err::rename(new, self.path())?;
        Ok(set)
    }

    /// Whether there is a folder to replace. One that we must not replace is an error.
    fn is_occupied(&self) -> Result<bool> {
        let path = self.path();
        let refuse = |why: String| {
            let help = "help: choose another --out, or move that away";
            Error::input(format_args!("will not replace `{}`: {why}\n{help}", path.display()))
        };
        match fs_err::symlink_metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            Ok(metadata) if !metadata.is_dir() => {
                return Err(refuse("it is a file or a link".into()));
            }
            metadata => metadata?,
        };
        let entries = fs_err::read_dir(&path)?.collect::<Result<Vec<_>, _>>()?;
        if entries.is_empty() {
            return Ok(true);
        }
        let old = Source::read(path.join(set::FILE_NAME)).ok().and_then(|it| Set::parse(&it).ok());
        let old = old.ok_or_else(|| refuse("it holds files that are no set of ours".into()))?;
        if old.request.track != self.track {
            return Err(refuse(format!("it holds a set for the {} track", old.request.track)));
        }
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            let mut ours = old.tasks.iter().flat_map(|task| {
                [(&task.file, &task.sha256), (&task.domain_file, &task.domain_sha256)]
            });
            match ours.find(|(file, _)| **file == name) {
                None if [set::FILE_NAME, PAGE].contains(&name.as_str()) => {}
                None => return Err(refuse(format!("bdl did not write `{name}` in it"))),
                Some((_, hash)) if Digest::of_file(&entry.path())?.to_string() == *hash => {}
                Some(_) => return Err(refuse(format!("`{name}` in it has been changed"))),
            }
        }
        Ok(true)
    }
}
