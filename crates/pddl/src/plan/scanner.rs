//! Splitting the text of a plan into steps and other text.
//!
//! | Form | Printed by |
//! |---|---|
//! | `(move a b)`, `0.5: (move a b) [1]` | The competitions' planners |
//! | `move(a, b)`, `step 0: move(a,b) move(c,d)` | unified-planning, Madagascar |
//! | `0: move a b`, `move a b (1)` | FF, and Fast Downward in its log |

use bdl_source::{Diagnostic, Span};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Words that announce a plan, even an empty one.
const HEADINGS: [&str; 3] = ["sequentialplan:", "timetriggeredplan:", "plan:"];

pub(super) enum Item<'a> {
    Step(WrittenStep<'a>),
    /// A part of a plan that says nothing about its steps, such as VAL's `time 3.5`.
    Heading,
    /// The rest of a line that is neither.
    Text(Span),
}

/// A step that is still part of its text.
#[derive(Default)]
pub(crate) struct WrittenStep<'a> {
    pub(crate) action: &'a str,
    pub(crate) arguments: Vec<&'a str>,
    pub(super) stated_time: Option<f64>,
    pub(crate) time: f64,
    /// Its place among the steps as they are written, from 1.
    pub(crate) number: usize,
    pub(crate) span: Span,
}

/// What stands before a step.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    None,
    /// `3.` or `3)`, as in a list.
    Ordinal,
    /// `3`.
    Number(f64),
    /// `3:`.
    Time(f64),
    /// `step 3:`.
    Step(f64),
}

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a, 'b> {
    /// It ends where the plan does.
    text: &'a str,
    at: usize,
    is_action: &'b dyn Fn(&str) -> bool,
}

impl<'a, 'b> Scanner<'a, 'b> {
    pub(super) fn new(text: &'a str, part: Span, is_action: &'b dyn Fn(&str) -> bool) -> Self {
        Self { text: &text[..part.end], at: part.start, is_action }
    }

    pub(super) fn next_item(&mut self) -> Result<Option<Item<'a>>> {
        self.skip_between_items();
        if self.rest().is_empty() {
            return Ok(None);
        }
        let start = *self;
        if HEADINGS.iter().any(|heading| self.eat(heading))
            || self
                .attempt(|it| (it.word() == "time").then(|| it.skip_spaces().number())?)
                .is_some()
        {
            return Ok(Some(Item::Heading));
        }
        let label = self.attempt(Self::label).unwrap_or(Label::None);
        self.take_while(|character| is_punctuation(character) && !is_line_end(character));
        match label {
            Label::Step(_) if self.is_at_line_end() => return Ok(Some(Item::Heading)),
            Label::Time(_) if self.is_at_line_end() => self.skip_between_items(),
            _ => {}
        }
        if let Some(step) = self.step(label)? {
            return Ok(Some(Item::Step(WrittenStep { span: start.at..self.at, ..step })));
        }
        *self = start;
        self.take_while(|character| !is_line_end(character) && character != ';');
        Ok(Some(Item::Text(start.at..self.at)))
    }

    fn label(&mut self) -> Option<Label> {
        let is_step = self.attempt(|it| (it.word() == "step").then_some(())).is_some();
        let number = self.skip_spaces().number()?;
        let is_ordinal = self.text[..self.at].ends_with('.') || self.eat(")");
        let has_colon = self.skip_spaces().eat(":");
        Some(match (has_colon, is_step) {
            (true, true) => Label::Step(number),
            (true, false) => Label::Time(number),
            _ if is_ordinal || is_step => Label::Ordinal,
            _ => Label::Number(number),
        })
    }

    fn step(&mut self, label: Label) -> Result<Option<WrittenStep<'a>>> {
        let is_marked = matches!(label, Label::Time(_) | Label::Step(_));
        let mut stated_time = match label {
            Label::Number(time) | Label::Time(time) => Some(time),
            // The actions of one of Madagascar's steps are meant to be taken in their order.
            _ => None,
        };
        let mut words = if self.rest().starts_with('(') || is_marked && self.rest().is_empty() {
            self.list()?
        } else if let Some(words) = self.attempt(Self::call) {
            words
        } else {
            let words = self.attempt(Self::bare_words);
            let Some(words) = words.filter(|words| is_marked || (self.is_action)(words[0])) else {
                return Ok(None);
            };
            // FF has the word `step` only before its first time.
            if let Label::Step(time) = label {
                stated_time = Some(time);
            }
            words
        };
        self.attempt(Self::duration_or_cost);
        let action = words.remove(0);
        Ok(Some(WrittenStep { action, arguments: words, stated_time, ..WrittenStep::default() }))
    }

    /// `(move a b)`, which may span lines.
    fn list(&mut self) -> Result<Vec<&'a str>> {
        let open = self.at;
        if !self.eat("(") {
            return Err(Diagnostic::new(open..open, "the file ends where a step should be"));
        }
        let mut words = Vec::new();
        loop {
            self.take_while(|character| character.is_whitespace() || character == ',');
            let start = self.at;
            match self.take_while(|it| it.is_ascii_graphic() && !"();,".contains(it)) {
                word if word.starts_with(['?', ':']) => {
                    let error = Diagnostic::new(start..self.at, "expected a name");
                    return Err(error.label(format!("found `{word}`")));
                }
                "" if self.eat(";") => drop(self.take_while(|it| !is_line_end(it))),
                "" if !words.is_empty() && self.eat(")") => return Ok(words),
                "" if self.rest().is_empty() || self.rest().starts_with('(') => {
                    let error = Diagnostic::new(open..open + 1, "this `(` is never closed");
                    return Err(error.hint("a `)` is missing after it, or the file is cut off"));
                }
                "" => return Err(Diagnostic::new(start..start + 1, "expected a name")),
                word => words.push(word),
            }
        }
    }

    /// `move(a, b)`.
    fn call(&mut self) -> Option<Vec<&'a str>> {
        let name = self.word();
        let words = self.eat("(").then(|| self.words(name))?;
        let stands_alone = self.eat(")").then(|| !self.rest().starts_with([':', '.', '=']))?;
        (!name.is_empty() && (stands_alone || (self.is_action)(name))).then_some(words)
    }

    /// `move a b`, up to the end of the line.
    fn bare_words(&mut self) -> Option<Vec<&'a str>> {
        let name = self.word();
        let mut words = self.words(name);
        self.attempt(Self::duration_or_cost);
        let last = words.last_mut()?;
        *last = last.trim_end_matches(['.', '`', '"', '*']);
        (!name.is_empty() && self.skip_spaces().is_at_line_end()).then_some(words)
    }

    /// `[1]`, `(1)`, or LPG's `[d:1.00; c:1.00]`.
    fn duration_or_cost(&mut self) -> Option<()> {
        let is_closed = if self.skip_spaces().eat("[") {
            self.take_while(|character| !is_line_end(character) && !"(]".contains(character));
            self.eat("]")
        } else {
            self.eat("(") && self.number().is_some() && self.eat(")")
        };
        is_closed.then_some(())
    }

    /// Skips comments, and punctuation as VAL does: quotes, commas, bullets, a list of all steps.
    fn skip_between_items(&mut self) {
        loop {
            self.take_while(is_punctuation);
            let mut characters = self.rest().chars();
            match characters.next() {
                Some(';' | '#') => drop(self.take_while(|character| !is_line_end(character))),
                Some('(') if characters.as_str().trim_start().starts_with('(') => self.at += 1,
                Some('-') if !characters.next().is_some_and(|it| it.is_ascii_digit()) => {
                    self.at += 1
                }
                _ => return,
            }
        }
    }

    /// A first word, and those that follow it on the line.
    fn words(&mut self, first: &'a str) -> Vec<&'a str> {
        let mut words = vec![first];
        loop {
            self.take_while(|character| is_space(character) || character == ',');
            match self.word() {
                "" => return words,
                word => words.push(word),
            }
        }
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|character| character.is_ascii_graphic() && !"()[];:,".contains(character))
    }

    /// Adding zero makes one time of `-0` and `0`.
    fn number(&mut self) -> Option<f64> {
        let number: f64 = self.word().trim_end_matches('.').parse().ok()?;
        number.is_finite().then_some(number + 0.0)
    }

    /// Reads something, or stays where it was.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let result = read(self);
        if result.is_none() {
            self.at = start;
        }
        result
    }

    fn eat(&mut self, expected: &str) -> bool {
        let is_next = self.rest().starts_with(expected);
        self.at += if is_next { expected.len() } else { 0 };
        is_next
    }

    fn skip_spaces(&mut self) -> &mut Self {
        self.take_while(is_space);
        self
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !belongs(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn is_at_line_end(&self) -> bool {
        self.rest().chars().next().is_none_or(|next| is_line_end(next) || next == ';')
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

fn is_space(character: char) -> bool {
    character.is_whitespace() && !is_line_end(character)
}

/// White space counts too. What a binary file decodes to does not.
fn is_punctuation(character: char) -> bool {
    let has_meaning = character.is_alphanumeric() || "(;#-\u{fffd}".contains(character);
    character.is_whitespace() || !has_meaning && !character.is_control()
}
