//! What one folder holds. A file's first words say what it is, whatever it is called.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

use bdl_pddl::Header;
use bdl_source::Source;

/// How much of a file is read to find its header: first a page, then enough for any comment.
const HEADER_BYTES: [u64; 2] = [4 << 10, 1 << 20];

const COMPRESSED: [&str; 4] = ["bz2", "gz", "xz", "zst"];

/// The entries of a folder that are not hidden, in no order.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) domains: Vec<PddlFile>,
    pub(super) problems: Vec<PddlFile>,
    pub(super) compressed: Vec<PathBuf>,
    /// Files without an extension, which is how the early competitions have their problems.
    pub(super) plain: Vec<PathBuf>,
    /// Files with any other extension.
    pub(super) others: Vec<PathBuf>,
    pub(super) folders: Vec<PathBuf>,
}

/// A domain or a problem.
#[derive(Clone)]
pub(super) struct PddlFile {
    pub(super) path: PathBuf,
    pub(super) is_domain: bool,
    /// The name of the domain that it defines or is for.
    pub(super) domain: Option<String>,
}

impl Listing {
    pub(super) fn read(folder: &Path) -> io::Result<Self> {
        let mut listing = Self::default();
        for entry in fs_err::read_dir(folder)? {
            let path = entry?.path();
            let name = file_name(&path).to_lowercase();
            // Editors and macOS leave hidden files such as `._p01.pddl`.
            if name.starts_with('.') {
                continue;
            }
            match name.rsplit_once('.') {
                _ if path.is_dir() => listing.folders.push(path),
                Some((_, "pddl")) => match PddlFile::read(path) {
                    file if file.is_domain => listing.domains.push(file),
                    file => listing.problems.push(file),
                },
                Some((rest, end)) if rest.ends_with(".pddl") && COMPRESSED.contains(&end) => {
                    listing.compressed.push(path);
                }
                Some(_) => listing.others.push(path),
                None if path.is_file() => listing.plain.push(path),
                _ => {}
            }
        }
        Ok(listing)
    }
}

impl PddlFile {
    /// A file without a header is known by its name, so that its fault shows when it is used.
    pub(super) fn read(path: PathBuf) -> Self {
        let (is_domain, domain) = match header(&path) {
            Some(Header::Domain { name }) => (true, Some(name)),
            Some(Header::Problem { domain }) => (false, domain),
            None => (file_name(&path).contains("domain"), None),
        };
        Self { path, is_domain, domain }
    }

    /// The file, if its header says that it is a problem.
    pub(super) fn problem(path: &Path) -> Option<Self> {
        let Header::Problem { domain } = header(path)? else { return None };
        Some(Self { path: path.into(), is_domain: false, domain })
    }

    /// Whether a problem is defined anywhere in the file, as after a domain.
    pub(super) fn holds_problem(&self) -> bool {
        let source = self.path.is_file().then(|| Source::read(&self.path).ok()).flatten();
        let text = source.map(|source| source.text.to_ascii_lowercase()).unwrap_or_default();
        text.match_indices("define").any(|(at, _)| {
            matches!(Header::parse(&text[at..]), Some(Header::Problem { .. }))
                && text[..at].rsplit(['\n', '\r']).next().is_some_and(|line| !line.contains(';'))
        })
    }
}

/// A pipe is left alone, as it can be read only once.
fn header(path: &Path) -> Option<Header> {
    let mut file = fs_err::File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    let mut bytes = Vec::new();
    for limit in HEADER_BYTES {
        let is_whole = (&mut file).take(limit).read_to_end(&mut bytes).ok()? < limit as usize;
        let text = Source::decode("", &bytes).text;
        // The last word may be cut off.
        let end = if is_whole { text.len() } else { text.rfind(')').unwrap_or(0) };
        match Header::parse(&text[..end]) {
            None | Some(Header::Problem { domain: None }) if !is_whole => {}
            header => return header,
        }
    }
    None
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
