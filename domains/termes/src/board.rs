//! The towers that are to be built.

use bdl_generate::Grid;

pub(crate) struct Board {
    pub(crate) grid: Grid,
    /// The goal, for each cell.
    pub(crate) heights: Vec<usize>,
    pub(crate) highest: usize,
    pub(crate) depot: usize,
}
