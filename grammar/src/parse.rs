//! From text to syntax tree, by way of pest's pairs.

use std::sync::LazyLock;

use bdl_source::Diagnostic;
use pest::{
    Parser,
    iterators::{Pair, Pairs},
    pratt_parser::{Assoc, Op, PrattParser},
};

use crate::{
    Expression, Form, Operator, Setting, Statement, StatementKind, Text, Token, errors,
    rules::{Grammar, Rule},
};

/// Real specs have a kilobyte or two.
const MAX_BYTES: usize = 64 * 1024;
/// Operators, brackets and `if`s in one statement. This bounds the depth of its tree.
const MAX_OPERATIONS: usize = 200;

/// Reads the statements of a spec, or says where the first mistake is.
pub fn parse(text: &str) -> Result<Vec<Statement<'_>>, Diagnostic> {
    check_limits(text)?;
    Ok(parse_as(Rule::spec, text)?.filter_map(statement).collect())
}

/// Reads a text that is one expression.
pub fn parse_expression(text: &str) -> Result<Expression<'_>, Diagnostic> {
    check_limits(text)?;
    Ok(expression(parse_as(Rule::formula, text.trim_end())?.next().expect("the rule has one")))
}

fn parse_as(rule: Rule, text: &str) -> Result<Pairs<'_, Rule>, Diagnostic> {
    let mut pairs = Grammar::parse(rule, text).map_err(|error| errors::explain(&error, text))?;
    Ok(pairs.next().expect("a match is one pair").into_inner())
}

fn check_limits(text: &str) -> Result<(), Diagnostic> {
    if text.len() > MAX_BYTES {
        let message = format!("a spec may have at most {MAX_BYTES} bytes, not {}", text.len());
        return Err(Diagnostic::new(0..0, message).hint("is this really a `.bdl` file?"));
    }
    let mut operations = 0;
    for pair in parse_as(Rule::outline, text)? {
        match pair.as_rule() {
            Rule::keyword => operations = 0,
            Rule::operation => operations += 1,
            _ => {}
        }
        if operations > MAX_OPERATIONS {
            return Err(Diagnostic::new(token(pair).span(), "this statement is too long")
                .label(format!("more than {MAX_OPERATIONS} operators and brackets"))
                .hint("name parts of it with `let`, or split it into several rules"));
        }
    }
    Ok(())
}

fn statement(pair: Pair<'_, Rule>) -> Option<Statement<'_>> {
    let whole = token(pair.clone());
    let word = whole.text.split(|c: char| !c.is_ascii_alphabetic()).next()?;
    let parts = Parts::of(&pair);
    let value = || expression(parts.one(Rule::expression));
    let kind = match pair.as_rule() {
        Rule::domain => StatementKind::Domain(token(parts.one(Rule::domain_name))),
        Rule::pddl => StatementKind::Pddl(text(parts.one(Rule::text))),
        Rule::command => StatementKind::Command {
            words: text(parts.one(Rule::text)),
            seconds: parts.first(Rule::number).map(token),
            solvable: parts.first(Rule::solvable).is_some(),
        },
        Rule::tasks => StatementKind::Tasks {
            glob: text(parts.one(Rule::text)),
            solvable: parts.first(Rule::solvable).is_some(),
            group_by: parts.all(Rule::text).nth(1).map(text),
        },
        Rule::deterministic => StatementKind::Deterministic,
        Rule::declaration => StatementKind::Declaration {
            is_param: parts.first(Rule::param).is_some(),
            names: parts.all(Rule::name).map(token).collect(),
            value: value(),
        },
        Rule::accelerate => StatementKind::Accelerate(value()),
        Rule::require => {
            StatementKind::Require { condition: value(), reason: parts.first(Rule::text).map(text) }
        }
        Rule::restrict => StatementKind::Restrict {
            step: parts.first(Rule::number).map(token),
            condition: value(),
        },
        Rule::quota => {
            StatementKind::Quota { count: token(parts.one(Rule::number)), condition: value() }
        }
        Rule::size => StatementKind::Size(value()),
        _ => return None,
    };
    Some(Statement { keyword: Token { text: word, ..whole }, kind })
}

/// From the loosest operator to the tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule| Op::infix(rule, Assoc::Left);
    let equality = infix(Rule::equal) | infix(Rule::unequal);
    let order =
        infix(Rule::less) | infix(Rule::at_most) | infix(Rule::greater) | infix(Rule::at_least);
    PrattParser::new()
        .op(infix(Rule::or))
        .op(infix(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(equality)
        .op(order)
        .op(infix(Rule::add) | infix(Rule::subtract))
        .op(infix(Rule::multiply) | infix(Rule::divide))
        .op(Op::prefix(Rule::negate))
        .op(Op::infix(Rule::power, Assoc::Right))
});

fn expression(pair: Pair<'_, Rule>) -> Expression<'_> {
    PRECEDENCE
        .map_primary(primary)
        .map_prefix(|prefix, operand| Expression {
            span: prefix.as_span().start()..operand.span.end,
            form: match prefix.as_rule() {
                Rule::not => Form::Not(Box::new(operand)),
                _ => Form::Negate(Box::new(operand)),
            },
        })
        .map_infix(|left, infix, right| Expression {
            span: left.span.start..right.span.end,
            form: Form::Binary(operator(infix.as_rule()), Box::new([left, right])),
        })
        .parse(pair.into_inner())
}

fn primary(pair: Pair<'_, Rule>) -> Expression<'_> {
    let parts = Parts::of(&pair);
    let mut span = token(pair.clone()).span();
    let mut operands = parts.all(Rule::expression).map(expression);
    let mut operand = || operands.next().expect("the grammar demands it");
    let form = match pair.as_rule() {
        Rule::number => Form::Number(token(pair)),
        Rule::boolean => Form::Bool(pair.as_str() == "true"),
        Rule::text => Form::Text(text(pair)),
        Rule::name => Form::Name(token(pair)),
        Rule::group => operand().form,
        Rule::conditional => {
            let branches = [operand(), operand(), operand()];
            // The pair's own span takes in any comment that follows.
            span.end = branches[2].span.end;
            Form::If(Box::new(branches))
        }
        Rule::call => Form::Call(token(parts.one(Rule::function)), operands.collect()),
        Rule::attribute => {
            let settings = parts.all(Rule::setting).map(setting).collect();
            match parts.first(Rule::linear) {
                Some(_) => Form::Linear(settings),
                None => Form::Grid(settings),
            }
        }
        rule => unreachable!("{rule:?} is not an operand"),
    };
    Expression { span, form }
}

fn operator(rule: Rule) -> Operator {
    match rule {
        Rule::or => Operator::Or,
        Rule::and => Operator::And,
        Rule::equal => Operator::Equal,
        Rule::unequal => Operator::Unequal,
        Rule::less => Operator::Less,
        Rule::at_most => Operator::AtMost,
        Rule::greater => Operator::Greater,
        Rule::at_least => Operator::AtLeast,
        Rule::add => Operator::Add,
        Rule::subtract => Operator::Subtract,
        Rule::multiply => Operator::Multiply,
        Rule::divide => Operator::Divide,
        Rule::power => Operator::Power,
        rule => unreachable!("{rule:?} is not an operator"),
    }
}

fn setting(pair: Pair<'_, Rule>) -> Setting<'_> {
    let parts = Parts::of(&pair);
    let low = token(parts.one(Rule::bound));
    Setting {
        name: token(parts.one(Rule::setting_name)),
        alternative: parts.first(Rule::alternative).map(token),
        low,
        high: parts.all(Rule::bound).nth(1).map_or(low, token),
    }
}

fn text(pair: Pair<'_, Rule>) -> Text {
    let quoted = token(pair);
    let mut characters = quoted.text[1..quoted.text.len() - 1].chars().peekable();
    let mut value = String::new();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|&next| character == '\\' && matches!(next, '"' | '\\'));
        value.push(escaped.unwrap_or(character));
    }
    Text { value, span: quoted.span() }
}

fn token(pair: Pair<'_, Rule>) -> Token<'_> {
    Token { text: pair.as_str(), start: pair.as_span().start() }
}

/// The children of a pair, picked by rule so that punctuation never gets in the way.
struct Parts<'a>(Pairs<'a, Rule>);

impl<'a> Parts<'a> {
    fn of(pair: &Pair<'a, Rule>) -> Self {
        Self(pair.clone().into_inner())
    }

    fn all(&self, rule: Rule) -> impl Iterator<Item = Pair<'a, Rule>> + use<'a> {
        self.0.clone().filter(move |part| part.as_rule() == rule)
    }

    fn first(&self, rule: Rule) -> Option<Pair<'a, Rule>> {
        self.all(rule).next()
    }

    fn one(&self, rule: Rule) -> Pair<'a, Rule> {
        self.first(rule).expect("the grammar demands it")
    }
}
