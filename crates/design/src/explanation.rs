//! Figures as explanations show them.

use bdl_observe::units;

/// A time with two digits, which is all that a forecast can claim.
pub(crate) fn seconds(seconds: f64) -> String {
    let shown = units::seconds(seconds);
    let (count, unit) = shown.split_at(shown.len() - 1);
    let rounded = count.parse().and_then(|count: f64| format!("{count:.1e}").parse::<f64>());
    format!("{}{unit}", rounded.expect("a number was just printed"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_is_rounded_in_its_own_unit() {
        let shown = [0.01234, 29.7, 130.0, 10_800.0].map(super::seconds);
        assert_eq!(shown, ["0.012s", "30s", "2.2m", "3h"]);
    }
}
