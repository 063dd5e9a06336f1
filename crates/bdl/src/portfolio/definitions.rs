//! What an experiment's planner names meant, so that a portfolio learned from it can run them.

use std::{collections::BTreeMap, io::ErrorKind, path::Path, sync::Arc};

use bdl_exec::Planner;
use bdl_runs::Provenance;
use bdl_source::{Source, StoredFormat};
use bdl_store::write_atomically;
use serde::{Deserialize, Serialize};

use crate::Result;

/// In the experiment's folder, where its paths start.
const FILE_NAME: &str = ".bdl-planners";
const FORMAT: StoredFormat =
    StoredFormat { noun: "list of planners", writer: "bdl run", key: "version", version: 1 };

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    planners: Definitions,
}

/// By name.
pub(super) type Definitions = BTreeMap<String, Definition>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Definition {
    pub(super) optimal: Option<bool>,
    pub(super) provenance: Provenance,
}

/// Notes the planners of the experiment in a folder.
pub(crate) fn record_planners(folder: &Path, planners: &[Arc<Planner>]) -> Result<()> {
    let mut file = File { version: FORMAT.version, planners: Definitions::new() };
    for planner in planners {
        let Some(provenance) = planner.provenance.clone() else { continue };
        let (optimal, provenance) = (planner.optimal, provenance.relative_to(folder)?);
        file.planners.insert(planner.name.clone(), Definition { optimal, provenance });
    }
    Ok(write_atomically(&folder.join(FILE_NAME), |out| Ok(serde_json::to_writer(out, &file)?))?)
}

/// Those of an experiment's folder or its `properties`, with absolute paths. Other results have none.
pub(super) fn read(results: &Path) -> Result<Definitions> {
    let mut folder = std::path::absolute(results)?;
    if results.ends_with("properties") {
        folder.pop();
    }
    let mut file: File = match Source::read(folder.join(FILE_NAME)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Definitions::new());
        }
        source => FORMAT.parse(&source?)?,
    };
    for Definition { provenance, .. } in file.planners.values_mut() {
        *provenance = provenance.clone().seen_from(&folder);
    }
    Ok(file.planners)
}
