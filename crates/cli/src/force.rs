//! The flag of every command that writes files.

use std::sync::Arc;

use bdl::files::Writer;

use crate::terminal;

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct ForceFlag {
    /// Write even over an input, a finished set that differs, or a file that bdl did not write.
    #[arg(long, help_heading = None)]
    pub(crate) force: bool,
}

impl ForceFlag {
    pub(crate) fn writer(self) -> Writer {
        Writer {
            force: self.force,
            notify: Arc::new(terminal::Terminal::default()),
            ..Writer::default()
        }
    }
}
