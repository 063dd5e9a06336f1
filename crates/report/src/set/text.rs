//! Times and sentences as the set's page writes them.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::render::Xml;

/// Text in which backticks enclose code.
pub(super) struct Prose<'a>(pub(super) &'a str);

impl Display for Prose<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut rest = self.0;
        while let Some((before, code, after)) = rest.splitn(3, '`').collect_tuple() {
            write!(out, "{}<code>{}</code>", Xml(before), Xml(code))?;
            rest = after;
        }
        Xml(rest).fmt(out)
    }
}

/// A time with two or three digits, and a unit that no line break parts from them.
pub(super) fn time(seconds: f64) -> String {
    let (count, unit) = match seconds {
        ..0.0995 => (seconds * 1000.0, "ms"),
        ..120.0 => (seconds, "s"),
        ..7200.0 => (seconds / 60.0, "min"),
        _ => (seconds / 3600.0, "h"),
    };
    let scale = match count {
        ..1.0 => 100.0,
        ..20.0 => 10.0,
        _ => 1.0,
    };
    format!("{}\u{a0}{unit}", (count * scale).round() / scale)
}

#[test]
fn backticks_become_code_and_all_else_stays_text() {
    let html = Prose("`a<b` & `c` or `d").to_string();
    assert_eq!(html, "<code>a&lt;b</code> &amp; <code>c</code> or `d");
}

#[test]
fn times_have_a_fitting_unit() {
    let shown = [0.00123, 0.0996, 0.25, 3.0, 45.6, 1800.0, 180_000.0].map(time).join(", ");
    assert_eq!(shown.replace('\u{a0}', " "), "1.2 ms, 0.1 s, 0.25 s, 3 s, 46 s, 30 min, 50 h");
}
