//! Figures as explanations show them.

/// A time with two digits, which is all that a forecast can claim.
pub(crate) fn seconds(seconds: f64) -> String {
    bdl_observe::units::seconds(
        format!("{seconds:.1e}").parse().expect("a number was just printed"),
    )
}
