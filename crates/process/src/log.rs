//! A log of bounded size, which keeps its beginning and its end.

use std::collections::VecDeque;

/// Bytes kept at each end. Planners print their settings first and their statistics last.
const KEPT: usize = 512 << 10;

#[derive(Debug, Default)]
pub(crate) struct Log {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    left_out: u64,
}

impl Log {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let surplus = self.tail.len().saturating_sub(KEPT);
        self.tail.drain(..surplus);
        self.left_out += surplus as u64;
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.left_out > 0
    }

    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        if self.is_cut() {
            self.head.extend(format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        self.head.extend(self.tail);
        self.head
    }
}

/// The last lines that are not blank, without control characters.
pub fn log_tail(log: &[u8]) -> String {
    const MOST_LINES: usize = 6;
    const MOST_BYTES: usize = 800;
    let text = String::from_utf8_lossy(&log[log.len().saturating_sub(MOST_BYTES)..]);
    let lines: Vec<String> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.replace(char::is_control, " "))
        .collect();
    lines[lines.len().saturating_sub(MOST_LINES)..].join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_loses_its_middle_only_when_it_is_too_long() {
        let text: Vec<u8> = (0..3 * KEPT).map(|index| (index % 251) as u8).collect();
        let kept = |text: &[u8]| {
            let mut log = Log::default();
            text.chunks(1000).for_each(|chunk| log.push(chunk));
            log.into_bytes()
        };
        assert!(kept(&text[..2 * KEPT]) == text[..2 * KEPT]);
        let cut = [&text[..KEPT], b"\n[524288 bytes left out]\n", &text[2 * KEPT..]].concat();
        assert!(kept(&text) == cut);
    }

    #[test]
    fn a_tail_cannot_steer_a_terminal() {
        assert_eq!(log_tail(b"1\n2\n3\n4\n5\n\n6\n\x1b[2J\xff\n"), "2\n3\n4\n5\n6\n [2J\u{fffd}");
    }
}
