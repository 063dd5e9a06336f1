//! The plots of a set's sequences as one SVG file.

use std::fmt::{self, Display, Formatter};

use bdl_formats::set::{Set, letter};

use super::plots::{Key, Plots};
use crate::render::Xml;

const WIDTH: f64 = 840.0;
/// Pixels around a plot's frame, for its title, ticks and bars.
const LEFT: f64 = 52.0;
const RIGHT: f64 = 16.0;
const TOP: f64 = 28.0;
const BOTTOM: f64 = 50.0;
/// A legend entry's height, the width of its sample with the gaps, and a generous width of a letter.
const KEY_HEIGHT: f64 = 20.0;
const SAMPLE_WIDTH: f64 = 40.0;
const LETTER_WIDTH: f64 = 6.0;

pub(super) struct Picture<'a>(pub(super) &'a Set);

impl Display for Picture<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (set, plots) = (self.0, Plots::new(self.0));
        let mut keys = Vec::new();
        let (mut x, mut y) = (LEFT, KEY_HEIGHT * 0.75);
        for key in plots.legend().into_iter().flatten() {
            let width = SAMPLE_WIDTH + LETTER_WIDTH * key.label.chars().count() as f64;
            if x > LEFT && x + width > WIDTH {
                (x, y) = (LEFT, y + KEY_HEIGHT);
            }
            keys.push((key, x, y));
            x += width;
        }

        let count = set.sequences.len();
        let columns = if count == 4 { 2 } else { count.clamp(1, 3) };
        let (above, cell) =
            (y + KEY_HEIGHT / 2.0, (WIDTH / columns as f64, 380.0 - 40.0 * columns as f64));
        let height = above + cell.1 * count.div_ceil(columns) as f64;
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {WIDTH} {height}\" font-family=\"Helvetica, Arial, sans-serif\" \
             font-size=\"12\" fill=\"#57606a\">\n<title>Difficulty of the tasks of {}</title>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>",
            Xml(&set.domain)
        )?;
        for (Key { sample, label }, x, y) in keys {
            let label = format!("<text x=\"14\" y=\"4\">{}</text>", Xml(&label));
            writeln!(out, "<g transform=\"translate({x} {y})\">{sample}{label}</g>")?;
        }
        for sequence in 0..count {
            let x = LEFT + cell.0 * (sequence % columns) as f64;
            let y = above + TOP + cell.1 * (sequence / columns) as f64;
            writeln!(
                out,
                "<svg x=\"{x}\" y=\"{y}\" width=\"{}\" height=\"{}\" overflow=\"visible\">\n\
                 <text y=\"-7\" font-weight=\"bold\" fill=\"#1c2128\">{}, sequence {}</text>\n{}</svg>",
                cell.0 - LEFT - RIGHT,
                cell.1 - TOP - BOTTOM,
                Xml(&set.domain),
                letter(sequence),
                plots.sequence(sequence)
            )?;
        }
        writeln!(out, "</svg>")
    }
}
