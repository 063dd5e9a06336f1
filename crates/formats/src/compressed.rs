//! Files that may be compressed.

use std::{
    io::{self, BufRead, BufReader},
    path::Path,
};

use lzma_rust2::XzReader;

const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
const BUFFER_BYTES: usize = 1 << 16;

/// Opens a file, and unpacks it on the way if its content is xz, whatever its name.
pub fn open(path: impl AsRef<Path>) -> io::Result<Box<dyn BufRead>> {
    let mut file = BufReader::with_capacity(BUFFER_BYTES, fs_err::File::open(path.as_ref())?);
    Ok(if file.fill_buf()?.starts_with(XZ_MAGIC) {
        Box::new(BufReader::with_capacity(BUFFER_BYTES, XzReader::new(file, true)))
    } else {
        Box::new(file)
    })
}
