//! Running out of memory as an answer, where Rust would abort.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::OnceLock,
};

static LAST_WORDS: OnceLock<(&str, u8)> = OnceLock::new();

/// From now on, a failed allocation writes the message to standard error and exits with the code.
/// It needs [`Allocator`] as the global allocator. Only the first call counts.
pub fn exit_when_out_of_memory(message: &'static str, code: u8) {
    LAST_WORDS.get_or_init(|| (message, code));
}

/// The system's allocator, with [`exit_when_out_of_memory`].
#[derive(Debug)]
pub struct Allocator;

// SAFETY: every call goes unchanged to the system's allocator, and nothing here unwinds or allocates.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null()
        && let Some(&(message, code)) = LAST_WORDS.get()
    {
        // SAFETY: the pointer and the length are those of a static text.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(code.into());
        }
    }
    block
}
