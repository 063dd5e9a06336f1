//! The public files: where they are published, and getting them intact.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use bdl_checkout::data;
use serde::Deserialize;
use ureq::{Agent, Proxy, tls::TlsConfig};

use super::files::{checksum, checksum_of, replace};

/// Twenty times the largest file, so that a wrong server cannot fill the memory.
const MOST_BYTES: u64 = 64 << 20;
/// A server that is silent for so long is given up. A slow one is not.
const PATIENCE: Duration = Duration::from_secs(30);

/// A row of `downloads.csv`.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Download {
    /// Its place in the data folder.
    pub(super) path: String,
    pub(super) url: String,
    pub(super) sha256: String,
}

/// A folder of public files.
pub(super) struct Shelf {
    pub(super) folder: PathBuf,
    /// Without one, the folder is the user's and is only read.
    client: Option<Agent>,
}

impl Download {
    /// All of them. A mirror has each under its path.
    pub(super) fn all(mirror: Option<&str>) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = data::rows("downloads.csv")?;
        if let Some(mirror) = mirror {
            for file in &mut all {
                file.url = format!("{}/{}", mirror.trim_end_matches('/'), file.path);
            }
        }
        Ok(all)
    }
}

impl Shelf {
    /// A folder that the user has filled.
    pub(super) fn given(folder: PathBuf) -> Self {
        Self { folder, client: None }
    }

    /// A folder into which files are downloaded as they are needed.
    pub(super) fn cache(folder: PathBuf, proxy: Option<Proxy>) -> Self {
        // The default provider is a far larger build. This one lacks only post-quantum key exchange,
        // which files that are public and have checksums do not need.
        #[expect(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .proxy(proxy)
            .timeout_resolve(Some(PATIENCE))
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE));
        Self { folder, client: Some(config.build().into()) }
    }

    pub(super) fn has(&self, file: &Download) -> bool {
        checksum_of(&self.folder.join(&file.path)).is_ok_and(|found| found == file.sha256)
    }

    /// Makes sure that the file is there, with the right content.
    pub(super) fn provide(&self, file: &Download) -> Result<()> {
        if self.has(file) {
            return Ok(());
        }
        let (path, url) = (self.folder.join(&file.path), &file.url);
        let Some(client) = &self.client else {
            let found = checksum_of(&path)?;
            bail!("{} is not the published file: its SHA-256 is {found}", path.display());
        };
        eprintln!("  downloading {url}");
        let fetch =
            || client.get(url).call()?.body_mut().with_config().limit(MOST_BYTES).read_to_vec();
        let bytes = fetch().with_context(|| format!("cannot download {url}"))?;
        let found = checksum(&bytes);
        ensure!(found == file.sha256, "{url} is not the published file: its SHA-256 is {found}");
        replace(&path, &bytes)
    }
}
