//! What both methods offer.

use bdl_forecast::Ending;
use bdl_spec::{Configuration, Parameters};

use crate::{Candidate, Goal, Probe, ledger::Ledger};

/// A way to tune. The methods of `Optimizer` say what each call means.
pub(crate) trait Strategy: Send {
    /// The next probe, which the caller would like to be followed by `more` others.
    fn ask(&mut self, ledger: &mut Ledger, more: usize) -> Option<Probe>;
    fn tell(&mut self, probe: &Probe, ending: Ending);
    fn learn(&mut self, parameters: &Parameters, endings: &[(usize, Ending)]);
    fn consider(&mut self, configuration: Configuration);
    fn aim_at(&mut self, chosen: &[Vec<Parameters>], goal: Goal);
    fn candidates(&mut self) -> Vec<Candidate>;
}
