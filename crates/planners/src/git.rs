//! The few things that we ask of git. None of them changes the user's repository.

use std::{
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
    process::Stdio,
};

/// Git sets these for its hooks. They would turn a command in our folder on the user's repository.
pub(crate) const WITHOUT_REPOSITORY: [&str; 10] = [
    "-u",
    "GIT_DIR",
    "-u",
    "GIT_COMMON_DIR",
    "-u",
    "GIT_WORK_TREE",
    "-u",
    "GIT_INDEX_FILE",
    "-u",
    "GIT_OBJECT_DIRECTORY",
];

/// A folder in a repository on this machine: its top, or the planner's part of it.
#[derive(Clone, Debug)]
pub(crate) struct Repository {
    pub(crate) folder: PathBuf,
    /// The path to it from the top.
    pub(crate) prefix: String,
    git_folder: PathBuf,
}

impl Repository {
    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        let answer = git(folder, ["rev-parse", "--absolute-git-dir", "--show-prefix"])?;
        let (git_folder, prefix) = answer.split_once('\n').unwrap_or((&answer, ""));
        let prefix = prefix.trim_end_matches(['/', '\n']).to_owned();
        Ok(Self { folder: folder.to_owned(), prefix, git_folder: git_folder.into() })
    }

    /// The full hash of the commit that a branch, a tag or any other revision stands for.
    pub(crate) fn commit(&self, revision: &str) -> Option<String> {
        let hash_of = |name: &str| git(&self.folder, ["rev-parse", "--verify", name]).ok();
        // Git would take the one for an option, and the other for a range.
        let object = hash_of(Some(revision).filter(|it| !it.starts_with(['-', '^']))?)?;
        Some(hash_of(&format!("{}^{{commit}}", object.trim()))?.trim().to_owned())
    }

    /// Whether a commit has the folder, which may merely lie in the working tree of another project.
    pub(crate) fn has_folder(&self, commit: &str) -> bool {
        git(&self.folder, ["cat-file", "-e", &format!("{commit}:{}", self.prefix)]).is_ok()
    }

    /// The branches and tags.
    pub(crate) fn names(&self) -> Vec<String> {
        let names = git(&self.folder, ["for-each-ref", "--format=%(refname:short)"]);
        names.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// Whether this commit is checked out, and tracked files have been changed since.
    pub(crate) fn has_changes_on(&self, commit: &str) -> bool {
        let status = ["--no-optional-locks", "status", "--porcelain", "--untracked-files=no", "."];
        self.commit("HEAD").as_deref() == Some(commit)
            && git(&self.folder, status).is_ok_and(|changes| !changes.is_empty())
    }

    /// Makes `target` a repository with just this commit. It is one, and not a mere copy of the
    /// files, because builds ask git for their version.
    pub(crate) fn check_out(&self, commit: &str, target: &Path) -> io::Result<()> {
        fs_err::create_dir_all(target)?;
        git(target, ["init", "--quiet"])?;
        let fetch = ["fetch", "--quiet", "--depth=1", "--"].map(OsStr::new);
        git(target, fetch.into_iter().chain([self.git_folder.as_os_str(), commit.as_ref()]))?;
        git(target, ["checkout", "--quiet", "--detach", commit]).map(drop)
    }
}

fn git<S: AsRef<OsStr>>(folder: &Path, words: impl IntoIterator<Item = S>) -> io::Result<String> {
    let words: Vec<S> = words.into_iter().collect();
    let start = WITHOUT_REPOSITORY.into_iter().chain(["git", "-C"]).map(OsStr::new);
    let all = start.chain([folder.as_os_str()]).chain(words.iter().map(S::as_ref));
    bdl_process::ask_tool("env", all, Stdio::null())
}
