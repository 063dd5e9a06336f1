//! Tables and plots.
//!
//! Each is defined once, as an [`Item`] of a [`Document`], which knows no format. The renderers turn
//! any document into text, HTML, LaTeX, CSV, SVG or JSON. So a new table is one function and one
//! line in its document's list of parts, and a new format is one renderer.

mod assessment;
mod attributes;
mod axis;
mod comparison;
mod document;
mod figure;
mod outlook;
mod plots;
mod render;
mod report;
mod set;
mod table;
mod versions;
mod view;
pub mod words;

pub use assessment::{AssessedSet, assessment};
pub use attributes::{Declaration, Measure};
pub use axis::Axis;
pub use comparison::comparison;
pub use document::{Body, Contents, Detail, Document, Item, NoSuchItem};
pub use figure::{Figure, Guide, Mark, Plot, Series};
pub use report::report;
pub use set::{difficulty_plot, set_page};
pub use table::{Cell, Table, Tone};
pub use view::unequal_memory;
