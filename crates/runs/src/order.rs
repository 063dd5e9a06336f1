//! The order in which people expect names with numbers in them.

use std::cmp::Ordering;

/// Compares runs of digits as numbers and the rest as text, so that `p2` comes before `p10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// Each piece as a key: numbers before text, and shorter numbers before longer ones.
fn pieces(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|piece| {
        if piece[0].is_ascii_digit() {
            let zeros = piece.iter().take_while(|&&digit| digit == b'0').count();
            (piece.len() - zeros, &piece[zeros..])
        } else {
            (usize::MAX, piece)
        }
    })
}

#[test]
fn numbers_are_compared_by_value() {
    let mut names = ["p10", "q", "p2-10", "p02", "p2-9", "p2", "7"];
    names.sort_by(|a, b| natural_order(a, b));
    assert_eq!(names, ["7", "p02", "p2", "p2-9", "p2-10", "p10", "q"]);
}
