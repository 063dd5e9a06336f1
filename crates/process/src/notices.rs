//! The kernel's word that a file has been written, which spares waiting for the next sample.

use std::{
    collections::BTreeSet,
    mem::MaybeUninit,
    os::fd::{AsFd, BorrowedFd, OwnedFd},
    path::Path,
};

use rustix::fs::inotify::{self, CreateFlags, Reader, WatchFlags};

/// Closing one takes milliseconds, so a supervisor keeps it for all its runs.
pub(crate) struct Notices(OwnedFd);

/// The notices for one folder, until this is dropped.
pub(crate) struct Subscription<'a> {
    notices: BorrowedFd<'a>,
    id: i32,
}

impl Notices {
    /// A user may have only so many. Without one, the samples still find the files.
    pub(crate) fn open() -> Option<Self> {
        inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok().map(Self)
    }

    pub(crate) fn subscribe(&self, folder: &Path) -> Option<Subscription<'_>> {
        let id =
            inotify::add_watch(&self.0, folder, WatchFlags::CLOSE_WRITE | WatchFlags::MOVED_TO);
        Some(Subscription { notices: self.0.as_fd(), id: id.ok()? })
    }
}

impl Subscription<'_> {
    /// The names of files that were closed after writing, or moved into place.
    pub(crate) fn take(&self) -> BTreeSet<String> {
        let mut buffer = [MaybeUninit::uninit(); 1 << 12];
        let (mut reader, mut names) = (Reader::new(self.notices, &mut buffer), BTreeSet::new());
        while let Ok(event) = reader.next() {
            let name = event.file_name().filter(|_| event.wd() == self.id);
            names.extend(name.map(|name| name.to_string_lossy().into_owned()));
            // A program that never stops writing must not keep us from its limits.
            if reader.is_buffer_empty() {
                break;
            }
        }
        names
    }
}

impl AsFd for Subscription<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.notices
    }
}

impl Drop for Subscription<'_> {
    fn drop(&mut self) {
        // It is gone already if the folder is.
        let _ = inotify::remove_watch(self.notices, self.id);
    }
}
