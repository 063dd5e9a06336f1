//! From syntax tree to [`Spec`]: names, types, and which statements go together.

mod attribute;
mod checker;
mod expression;
mod formula;
mod literal;
mod names;
mod origin;

use std::collections::BTreeSet;

use bdl_grammar::{Expression as Syntax, Form, Statement, StatementKind, Token};
use bdl_source::{Diagnostic, Source, SourceError};
use itertools::Itertools;

pub use self::formula::Formula;
use self::{
    checker::{Checker, Place, Result, Symbol},
    literal::{literal, whole},
};
use crate::{
    Attribute, Param, Quota, Range, Spec,
    rules::{Rule, Rules, one_line},
};

/// For `restrict at N` and `quota N`. Sets have some thirty tasks.
const MAX_COUNT: i64 = 10_000;

impl Spec {
    /// Reads and checks a spec.
    pub fn parse(source: &Source) -> std::result::Result<Self, SourceError> {
        bdl_grammar::parse(&source.text)
            .and_then(|statements| check(source, &statements))
            .map_err(|diagnostic| diagnostic.locate(source))
    }
}

fn check(source: &Source, statements: &[Statement<'_>]) -> Result<Spec> {
    refuse_repeats(statements)?;
    let name = statements
        .iter()
        .find_map(|statement| match statement.kind {
            StatementKind::Domain(name) => Some(name),
            _ => None,
        })
        .ok_or_else(|| {
            let start = statements.first().map_or(0..0, |first| first.keyword.span());
            Diagnostic::new(start, "this spec does not name its domain")
                .hint("begin it with a line like `domain ferry`")
        })?;

    let mut checker = Checker::new(&source.text, statements);
    for statement in statements {
        if let StatementKind::Declaration { is_param, names, value } = &statement.kind {
            checker.declare(*is_param, names, value)?;
        }
    }
    for statement in statements {
        if let StatementKind::Accelerate(share) = &statement.kind {
            checker.accelerate(share)?;
        }
    }
    let rules = checker.rules(statements)?;
    Ok(Spec {
        source: source.clone(),
        name: name.text.to_owned(),
        name_span: name.span(),
        origin: origin::check(&checker, statements)?,
        deterministic: statements.iter().any(|it| matches!(it.kind, StatementKind::Deterministic)),
        declarations: statements.iter().filter_map(|it| declaration(&source.text, it)).collect(),
        params: checker.params,
        attributes: checker.attributes,
        program: checker.program,
        rules,
        original: None,
    })
}

/// A statement that shapes the sequences, without the blanks that align it with others.
fn declaration(text: &str, Statement { keyword, kind }: &Statement<'_>) -> Option<String> {
    let (StatementKind::Declaration { value, .. } | StatementKind::Accelerate(value)) = kind else {
        return None;
    };
    let head = one_line(&text[keyword.start..value.span.start]);
    Some(format!("{head} {}", text[value.span.clone()].lines().map(str::trim).join("\n    ")))
}

fn refuse_repeats(statements: &[Statement<'_>]) -> Result<()> {
    let mut seen = BTreeSet::new();
    for Statement { keyword, .. } in statements {
        let may_repeat = matches!(keyword.text, "param" | "let" | "require" | "restrict" | "quota");
        if !may_repeat && !seen.insert(keyword.text) {
            let message = format!("a spec has only one `{}` statement", keyword.text);
            return Err(Diagnostic::new(keyword.span(), message).label("this is the second"));
        }
    }
    Ok(())
}

impl<'a> Checker<'a> {
    fn declare(&mut self, is_param: bool, names: &[Token<'a>], value: &Syntax<'a>) -> Result<()> {
        let slot = if is_param { self.params.len() } else { self.new_slots(names.len()) };
        let earlier_attributes = self.attributes.len();
        self.enter(Place::Declaration(names[0].text));

        // An attribute that is the whole value goes straight to the declaration's slot.
        let (ty, expression) = match (names, &value.form) {
            ([_, _], Form::Grid(settings)) => (self.grid(value, settings, slot)?, None),
            ([_, _], _) => {
                return Err(Diagnostic::new(value.span.clone(), "only a `grid` gives two values")
                    .hint("write `grid(base 3..8, slope 0.1..3)` alone, or declare one name"));
            }
            (_, Form::Linear(settings)) => (self.linear(value, settings, slot)?, None),
            _ => self.expression(value).map(|expression| (expression.ty(), Some(expression)))?,
        };

        let attributes = self.attributes_used(earlier_attributes);
        let grows = self.any_grows(&attributes);
        let part = if grows { &mut self.program.each_step } else { &mut self.program.once };
        part.extend(expression.map(|expression| (slot, expression)));

        for (&name, slot) in names.iter().zip(slot..) {
            let attributes = attributes.clone();
            self.define(
                name,
                Symbol { name: name.text, is_param, ty, slot, attributes: attributes.clone() },
            )?;
            if is_param {
                let (name, span) = (name.text.to_owned(), name.span());
                self.params.push(Param { name, ty, grows, span, attributes });
            }
        }
        Ok(())
    }

    fn accelerate(&mut self, share: &Syntax<'a>) -> Result<()> {
        let earlier_attributes = self.attributes.len();
        self.enter(Place::Declaration(Attribute::ACCELERATION));
        self.program.acceleration = Some(self.number(share)?.0);
        if self.any_grows(&self.attributes_used(earlier_attributes)) {
            let message = "an acceleration is the same through the whole sequence";
            return Err(Diagnostic::new(share.span.clone(), message)
                .hint("write a number, or a `choice` such as `choice(0, 0.1, 0.2)`"));
        }
        Ok(())
    }

    /// Those of the expression in hand: the ones behind its names, and all from `first_new` on.
    fn attributes_used(&self, first_new: usize) -> BTreeSet<usize> {
        let mentioned = self.symbols.iter().filter(|symbol| self.mentions.contains(&symbol.slot));
        let behind_names = mentioned.flat_map(|symbol| symbol.attributes.iter().copied());
        behind_names.chain(first_new..self.attributes.len()).collect()
    }

    fn any_grows(&self, attributes: &BTreeSet<usize>) -> bool {
        attributes.iter().any(|&index| !matches!(self.attributes[index].range, Range::Choice(_)))
    }

    fn rules(&mut self, statements: &[Statement<'a>]) -> Result<Rules> {
        let mut rules = Rules::default();
        for Statement { keyword, kind } in statements {
            match kind {
                StatementKind::Require { condition, reason } => {
                    let reason = reason.as_ref().map(|reason| reason.value.clone());
                    rules.requires.push(Rule { reason, ..self.rule(Place::Require, condition)? });
                }
                StatementKind::Restrict { step, condition } => {
                    let step = step.map(|step| whole(step, "a step", 0, MAX_COUNT)).transpose()?;
                    let rule = self.rule(Place::Restrict, condition)?;
                    match step {
                        Some(step) => rules.at_step.push((step, rule)),
                        None => rules.for_every_task.push(rule),
                    }
                }
                StatementKind::Quota { count, condition } => rules.quotas.push(Quota {
                    count: whole(*count, "a quota", 0, MAX_COUNT)? as usize,
                    text: one_line(&self.text[keyword.start..condition.span.end]),
                    rule: self.rule(Place::Quota, condition)?,
                }),
                StatementKind::Size(size) => {
                    self.enter(Place::Size);
                    rules.size = Some((self.number(size)?.0, size.span.clone()));
                }
                _ => {}
            }
        }
        rules.at_step.sort_by_key(|(step, _)| *step);
        Ok(rules)
    }

    fn rule(&mut self, place: Place<'a>, syntax: &Syntax<'a>) -> Result<Rule> {
        self.enter(place);
        let condition = self.condition(syntax)?;
        let mentions = std::mem::take(&mut self.mentions);
        Ok(Rule { condition, span: syntax.span.clone(), reason: None, mentions })
    }
}
