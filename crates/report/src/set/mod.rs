//! The page on a built benchmark set.
//!
//! Its readers have just been handed the set, so it leads with one forecast and a small plot for each
//! sequence. It exists only as HTML, and has a layout of its own that follows the window's width.

mod canvas;
mod page;
mod picture;
mod plots;
mod tables;
mod text;

use bdl_formats::set::Set;

/// The page. It needs no other file and no script, and the same set gives the same bytes.
pub fn set_page(set: &Set) -> String {
    page::Page(set).to_string()
}

/// The page's plots of the sequences, as an SVG file.
pub fn difficulty_plot(set: &Set) -> String {
    picture::Picture(set).to_string()
}
