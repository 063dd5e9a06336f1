//! The syntax tree, which borrows from the text.

use bdl_source::Span;

/// One statement of a spec.
#[derive(Debug)]
pub struct Statement<'a> {
    /// The word that it begins with.
    pub keyword: Token<'a>,
    /// The rest.
    pub kind: StatementKind<'a>,
}

/// What follows a statement's keyword. Each field is named in its variant's pattern.
#[derive(Debug)]
#[expect(missing_docs)]
pub enum StatementKind<'a> {
    /// `domain NAME`
    Domain(Token<'a>),
    /// `pddl "FILE"`
    Pddl(Text),
    /// `command "WORDS" [within SECONDS] [solvable]`
    Command { words: Text, seconds: Option<Token<'a>>, solvable: bool },
    /// `tasks "GLOB" [solvable] [by "GROUP_BY"]`
    Tasks { glob: Text, solvable: bool, group_by: Option<Text> },
    /// `deterministic`
    Deterministic,
    /// `param NAMES = VALUE` or `let NAMES = VALUE`, with one name or a pair.
    Declaration { is_param: bool, names: Vec<Token<'a>>, value: Expression<'a> },
    /// `accelerate SHARE`
    Accelerate(Expression<'a>),
    /// `require CONDITION [, "REASON"]`
    Require { condition: Expression<'a>, reason: Option<Text> },
    /// `restrict [at STEP:] CONDITION`
    Restrict { step: Option<Token<'a>>, condition: Expression<'a> },
    /// `quota COUNT where CONDITION`
    Quota { count: Token<'a>, condition: Expression<'a> },
    /// `size VALUE`
    Size(Expression<'a>),
}

/// An expression. Its depth is bounded, so it is safe to walk by recursion.
#[derive(Debug)]
pub struct Expression<'a> {
    /// Where it stands, with any brackets around it.
    pub span: Span,
    /// What it is.
    pub form: Form<'a>,
}

/// The forms of an [`Expression`].
#[derive(Debug)]
pub enum Form<'a> {
    /// `3` or `0.25`
    Number(Token<'a>),
    /// `true` or `false`
    Bool(bool),
    /// `"text"`
    Text(Text),
    /// `cars`
    Name(Token<'a>),
    /// `-A`
    Negate(Box<Expression<'a>>),
    /// `not A`
    Not(Box<Expression<'a>>),
    /// `A + B`
    Binary(Operator, Box<[Expression<'a>; 2]>),
    /// `if A then B else C`
    If(Box<[Expression<'a>; 3]>),
    /// `min(A, B)`, and also `choice(A, B)`
    Call(Token<'a>, Vec<Expression<'a>>),
    /// `linear(base 1..5, slope 1)`
    Linear(Vec<Setting<'a>>),
    /// `grid(base 1..5, slope 1)`
    Grid(Vec<Setting<'a>>),
}

/// An operator between two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

/// `NAME [ALTERNATIVE or] LOW[..HIGH]` within `linear` or `grid`.
#[derive(Debug)]
pub struct Setting<'a> {
    /// Should be `base`, `slope` or `skew`.
    pub name: Token<'a>,
    /// Should be `0`.
    pub alternative: Option<Token<'a>>,
    /// The first number.
    pub low: Token<'a>,
    /// The second number, or the first again.
    pub high: Token<'a>,
}

/// A word or a number as it was written.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// Its characters.
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
}

impl Token<'_> {
    /// Where it stands.
    pub fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }
}

/// A text in double quotes.
#[derive(Clone, Debug)]
pub struct Text {
    /// What is between the quotes. `\"` and `\\` lose their first character; any other backslash
    /// stays, so that regular expressions read as usual.
    pub value: String,
    /// Where it stands, with the quotes.
    pub span: Span,
}
