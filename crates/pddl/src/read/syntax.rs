//! Words and parentheses: the syntax that domains and problems share.

use bdl_source::{Diagnostic, Span};
use sha2::{Digest, Sha256};

/// The longest text that is read. The largest competition files have about 10 MiB.
pub const MAX_BYTES: usize = 256 << 20;

/// The deepest nesting of parentheses that is read. Competition files reach 12. Later stages
/// recurse over formulas, and rely on this limit.
const MAX_DEPTH: usize = 200;

type Result<T> = std::result::Result<T, Diagnostic>;

/// A text in lower case, with its words and lists in the order in which they begin.
pub(crate) struct Tree {
    text: String,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    start: u32,
    end: u32,
    /// The first node that is not inside this one.
    after: u32,
}

impl Tree {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        check_size(text)?;
        let bytes = text.as_bytes();
        let run = |from: usize, within: fn(u8) -> bool| {
            from + bytes[from..].iter().take_while(|&&byte| within(byte)).count()
        };
        let mut nodes: Vec<Node> = Vec::new();
        let mut open = Vec::new();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let error = |message: String| Err(Diagnostic::new(at..at + 1, message));
            let mut end = at + 1;
            match byte {
                b' ' | b'\t'..=b'\r' => {}
                b';' => end = run(at, |byte| byte != b'\n' && byte != b'\r'),
                b'(' if open.len() == MAX_DEPTH => {
                    return error(format!("nesting is deeper than the limit of {MAX_DEPTH}"));
                }
                b'(' => {
                    open.push(nodes.len());
                    nodes.push(Node { start: at as u32, end: 0, after: 0 });
                }
                b')' => {
                    let Some(list) = open.pop() else {
                        return error("this `)` closes nothing".into());
                    };
                    nodes[list] =
                        Node { end: end as u32, after: nodes.len() as u32, ..nodes[list] };
                }
                b'!'..=b'~' => {
                    // A `?` begins a new word: competition files have `(aircraft?a)`.
                    end = run(end, |byte| {
                        byte.is_ascii_graphic() && !matches!(byte, b'(' | b')' | b';' | b'?')
                    });
                    let after = nodes.len() as u32 + 1;
                    nodes.push(Node { start: at as u32, end: end as u32, after });
                }
                _ => return Err(unexpected_character(text, at)),
            }
            at = end;
        }
        if let Some(&list) = open.last() {
            let start = nodes[list].start as usize;
            let error = Diagnostic::new(start..start + 1, "this `(` is never closed");
            return Err(error.hint("a `)` is missing after it, or the file is cut off"));
        }
        Ok(Self { text: text.to_ascii_lowercase(), nodes })
    }

    pub(crate) fn top_level(&self) -> List<'_> {
        let close = self.text.len() as u32;
        List { tree: self, next: 0, after: self.nodes.len() as u32, close }
    }

    /// A hash of the words and of how they nest.
    pub(crate) fn digest(&self) -> [u8; 32] {
        let mut canonical = Vec::with_capacity(self.text.len());
        for (index, node) in (0..).zip(&self.nodes) {
            let expr = Expr { tree: self, index };
            canonical.extend_from_slice(if expr.is_list() { b"(" } else { expr.text().as_bytes() });
            canonical.push(b' ');
            canonical.extend_from_slice(&(node.after - index).to_le_bytes());
        }
        Sha256::digest(canonical).into()
    }
}

pub(crate) fn check_size(text: &str) -> Result<()> {
    if text.len() > MAX_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Diagnostic::new(0..0, message));
    }
    Ok(())
}

fn unexpected_character(text: &str, at: usize) -> Diagnostic {
    let character = text[at..].chars().next().unwrap_or_default();
    let message = format!("unexpected character U+{:04X}", u32::from(character));
    Diagnostic::new(at..at + character.len_utf8(), message).hint(match character {
        '\0' | char::REPLACEMENT_CHARACTER => "is this a text file, saved as UTF-8?",
        _ if character.is_whitespace() => "this looks like a space; type a plain one instead",
        _ => "outside comments, PDDL has only ASCII characters",
    })
}

/// A word or a list.
#[derive(Clone, Copy)]
pub(crate) struct Expr<'a> {
    tree: &'a Tree,
    index: u32,
}

impl<'a> Expr<'a> {
    pub(crate) fn span(self) -> Span {
        let node = self.tree.nodes[self.index as usize];
        node.start as usize..node.end as usize
    }

    pub(crate) fn text(self) -> &'a str {
        &self.tree.text[self.span()]
    }

    pub(crate) fn is_list(self) -> bool {
        self.text().starts_with('(')
    }

    pub(crate) fn list(self, expected: &str) -> Result<List<'a>> {
        let Node { end, after, .. } = self.tree.nodes[self.index as usize];
        let list = List { tree: self.tree, next: self.index + 1, after, close: end - 1 };
        if self.is_list() { Ok(list) } else { Err(self.mismatch(expected)) }
    }

    /// This word, if it is neither a variable nor a keyword.
    pub(crate) fn name(self, expected: &str) -> Result<Self> {
        if self.text().starts_with(['(', '?', ':']) {
            Err(self.mismatch(expected))
        } else {
            Ok(self)
        }
    }

    pub(crate) fn number(self) -> Option<f64> {
        self.text().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// An error here. Of a list that spans lines, only the first is underlined.
    pub(crate) fn error(self, message: impl Into<String>) -> Diagnostic {
        let start = self.span().start;
        let length = self.text().find(['\r', '\n']).unwrap_or(self.text().len());
        Diagnostic::new(start..start + length, message)
    }

    pub(crate) fn mismatch(self, expected: &str) -> Diagnostic {
        let found = if self.is_list() { "a list".into() } else { format!("`{}`", self.text()) };
        self.error(format!("expected {expected}")).label(format!("found {found}"))
    }
}

/// What is left of a list. Its methods take the next item, and say what was `expected` if that is
/// missing or of another kind.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    tree: &'a Tree,
    next: u32,
    after: u32,
    /// Where the closing parenthesis is.
    close: u32,
}

impl<'a> List<'a> {
    pub(crate) fn item(&mut self, expected: &str) -> Result<Expr<'a>> {
        let close = self.close as usize;
        self.next().ok_or_else(|| {
            let found = if close == self.tree.text.len() { "the end of the file" } else { "`)`" };
            Diagnostic::new(close..close + 1, format!("expected {expected}"))
                .label(format!("found {found}"))
        })
    }

    /// The next item, which must be the last.
    pub(crate) fn only(mut self, expected: &str) -> Result<Expr<'a>> {
        let item = self.item(expected)?;
        self.end().map(|()| item)
    }

    pub(crate) fn list(&mut self, expected: &str) -> Result<List<'a>> {
        self.item(expected)?.list(expected)
    }

    pub(crate) fn name(&mut self, expected: &str) -> Result<Expr<'a>> {
        self.item(expected)?.name(expected)
    }

    pub(crate) fn word(&mut self, expected: &str) -> Result<Expr<'a>> {
        let item = self.item(expected)?;
        if item.is_list() { Err(item.mismatch(expected)) } else { Ok(item) }
    }

    pub(crate) fn keyword(&mut self, keyword: &str) -> Result<()> {
        let expected = format!("`{keyword}`");
        let item = self.item(&expected)?;
        if item.text() == keyword { Ok(()) } else { Err(item.mismatch(&expected)) }
    }

    pub(crate) fn end(mut self) -> Result<()> {
        self.next().map_or(Ok(()), |extra| Err(extra.mismatch("`)`")))
    }

    /// The next item, if it is a word that passes the test.
    pub(crate) fn next_if(&mut self, test: impl FnOnce(&str) -> bool) -> Option<Expr<'a>> {
        self.peek().filter(|item| !item.is_list() && test(item.text()))?;
        self.next()
    }

    pub(crate) fn peek(mut self) -> Option<Expr<'a>> {
        self.next()
    }
}

impl<'a> Iterator for List<'a> {
    type Item = Expr<'a>;

    fn next(&mut self) -> Option<Expr<'a>> {
        let index = self.next;
        (index < self.after).then(|| {
            self.next = self.tree.nodes[index as usize].after;
            Expr { tree: self.tree, index }
        })
    }
}
