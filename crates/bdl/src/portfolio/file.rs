//! Reading and saving portfolio files.

use std::path::Path;

use bdl_portfolio::Portfolio;
use bdl_source::Source;

use crate::{
    Result,
    files::{self, Writer},
};

/// Reads a portfolio file.
pub fn read(path: &Path) -> Result<Portfolio> {
    Ok(Portfolio::parse(&Source::read(path)?)?)
}

/// Writes a portfolio that was just learned.
pub fn save(path: &Path, portfolio: &Portfolio, writer: &Writer) -> Result<()> {
    writer.check(path, files::Kind::Portfolio)?;
    let folder = std::path::absolute(path)?.with_file_name("");
    fs_err::create_dir_all(&folder)?;
    let mut portfolio = portfolio.clone();
    for provenance in portfolio.definitions.values_mut() {
        *provenance = provenance.clone().relative_to(&folder)?;
    }
    writer.write(path, files::Kind::Portfolio, portfolio.to_json())
}
