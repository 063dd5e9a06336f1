//! The three attributes: `linear`, `grid` and `choice`.

use std::ops::RangeInclusive;

use bdl_grammar::{Expression as Syntax, Setting, Token};
use bdl_source::Diagnostic;
use itertools::Itertools;

use super::{Checker, Place, Result, expression::mismatch, literal, whole};
use crate::{
    Attribute, Range, Real, Slopes, Type, Value,
    evaluate::{Expression, Frame},
    space::UNIT_SLOPE,
};

// These bounds keep the values of every step within `i64`, and the walk through a grid short.
const MAX_BASE: i64 = 1_000_000_000;
const MAX_SLOPE: i64 = 1_000_000;
const MAX_GRID_SIDE: i64 = 1_000_000;
const MAX_GRID_SLOPE: i64 = 100;
const MAX_SKEW: i64 = 100;
const DEFAULT_SKEW: RangeInclusive<i64> = 0..=5;

impl<'a> Checker<'a> {
    /// Adds a `linear` that fills `slot`.
    pub(super) fn linear(
        &mut self,
        syntax: &Syntax<'a>,
        settings: &[Setting<'a>],
        slot: usize,
    ) -> Result<Type> {
        let name = self.attribute_name(syntax)?;
        let settings = Settings::new(syntax, settings, &["base", "slope"])?;
        let range = Range::Linear {
            base: whole_range(settings.needed("base")?, -MAX_BASE, MAX_BASE)?,
            slope: slopes(settings.needed("slope")?, MAX_SLOPE)?,
        };
        self.add(syntax, name, range, slot)?;
        Ok(Type::Int)
    }

    /// Adds a `grid` that fills `slot` and the next.
    pub(super) fn grid(
        &mut self,
        syntax: &Syntax<'a>,
        settings: &[Setting<'a>],
        slot: usize,
    ) -> Result<Type> {
        let settings = Settings::new(syntax, settings, &["base", "slope", "skew"])?;
        let skew = settings.get("skew").map(|skew| whole_range(skew, 0, MAX_SKEW));
        let range = Range::Grid {
            base: whole_range(settings.needed("base")?, 1, MAX_GRID_SIDE)?,
            slope: slopes(settings.needed("slope")?, MAX_GRID_SLOPE)?,
            skew: skew.unwrap_or(Ok(DEFAULT_SKEW))?,
        };
        self.add(syntax, "grid", range, slot)?;
        Ok(Type::Int)
    }

    pub(super) fn choice(
        &mut self,
        syntax: &Syntax<'a>,
        arguments: &[Syntax<'a>],
    ) -> Result<Expression> {
        let name = self.attribute_name(syntax)?;
        let outside = std::mem::replace(&mut self.place, Place::Choice);
        let mut values: Vec<_> = arguments
            .iter()
            .map(|argument| -> Result<_> {
                Ok(Frame::default().value(&self.expression(argument)?)?)
            })
            .try_collect()?;
        self.place = outside;

        if values.iter().any(|value| value.ty() == Type::Real) {
            for value in &mut values {
                *value = value.to_real().map_or_else(|| value.clone(), Value::Real);
            }
        }
        let ty = values[0].ty();
        for (index, (value, argument)) in values.iter().zip(arguments).enumerate() {
            if value.ty() != ty {
                let error = mismatch(argument, ty, value.ty());
                return Err(error.hint("the values of a `choice` are all of one type"));
            }
            if values[..index].contains(value) {
                return Err(Diagnostic::new(argument.span.clone(), "this value is listed twice"));
            }
        }
        let slot = self.new_slots(1);
        self.add(syntax, name, Range::Choice(values), slot)?;
        Ok(Expression::slot(ty, slot))
    }

    fn attribute_name(&self, syntax: &Syntax<'_>) -> Result<&'a str> {
        let message = match self.place {
            Place::Declaration(name) => return Ok(name),
            Place::Choice => "the values of a `choice` must be constants",
            _ => "an attribute can stand only in a `param` or a `let`",
        };
        Err(Diagnostic::new(syntax.span.clone(), message))
    }

    fn add(&mut self, syntax: &Syntax<'_>, name: &str, range: Range, slot: usize) -> Result<()> {
        if self.attributes.iter().any(|attribute| attribute.name == name) {
            let span = syntax.span.clone();
            return Err(if name == "grid" {
                Diagnostic::new(span, "a spec has only one attribute named `grid`")
            } else if self.symbols.iter().any(|symbol| symbol.name == name) {
                // Declaring the name again is the mistake, and is reported next.
                return Ok(());
            } else {
                Diagnostic::new(span, "a declaration has at most one attribute")
                    .label("this is the second")
                    .hint("give it a name of its own with `let`")
            });
        }
        self.attributes.push(Attribute { name: name.to_owned(), range });
        self.program.inputs.push(slot);
        Ok(())
    }
}

/// The settings of one attribute, each known and given once.
struct Settings<'s, 'a> {
    attribute: &'s Syntax<'a>,
    given: &'s [Setting<'a>],
}

impl<'s, 'a> Settings<'s, 'a> {
    fn new(attribute: &'s Syntax<'a>, given: &'s [Setting<'a>], known: &[&str]) -> Result<Self> {
        for (index, Setting { name, .. }) in given.iter().enumerate() {
            if !known.contains(&name.text) {
                let known = known.iter().map(|name| format!("`{name}`")).join(", ");
                return Err(Diagnostic::new(
                    name.span(),
                    format!("unknown setting `{}`", name.text),
                )
                .hint(format!("the settings here are {known}")));
            }
            if given[..index].iter().any(|earlier| earlier.name.text == name.text) {
                return Err(Diagnostic::new(
                    name.span(),
                    format!("`{}` is given twice", name.text),
                ));
            }
        }
        Ok(Self { attribute, given })
    }

    fn get(&self, name: &str) -> Option<&'s Setting<'a>> {
        self.given.iter().find(|setting| setting.name.text == name)
    }

    fn needed(&self, name: &str) -> Result<&'s Setting<'a>> {
        self.get(name).ok_or_else(|| {
            Diagnostic::new(self.attribute.span.clone(), format!("this attribute needs a `{name}`"))
                .hint("its settings look like `(base 2..10, slope 0.5..4)`")
        })
    }
}

fn whole_range(setting: &Setting<'_>, least: i64, most: i64) -> Result<RangeInclusive<i64>> {
    if let Some(alternative) = setting.alternative {
        return Err(Diagnostic::new(alternative.span(), "only a slope can have an `or`"));
    }
    range(setting, |bound| whole(bound, &format!("a {}", setting.name.text), least, most))
}

fn slopes(setting: &Setting<'_>, most: i64) -> Result<Slopes> {
    let hundredths = |bound: Token<'_>| {
        let slope = literal(bound)?.0;
        let message = if slope < Real::from(0) {
            "a slope cannot be negative".to_owned()
        } else if slope > Real::from(most) {
            format!("this slope must be at most {most}")
        } else if UNIT_SLOPE % slope.denominator() != 0 {
            "a slope has at most two decimals".to_owned()
        } else {
            return Ok(slope.numerator() * (UNIT_SLOPE / slope.denominator()));
        };
        Err(Diagnostic::new(bound.span(), message))
    };
    if let Some(alternative) = setting.alternative
        && hundredths(alternative)? != 0
    {
        return Err(Diagnostic::new(alternative.span(), "only `0` can stand before `or`")
            .hint("`slope 0 or 0.5..2` lets the slope be off"));
    }
    Ok(Slopes {
        hundredths: range(setting, hundredths)?,
        may_be_off: setting.alternative.is_some(),
    })
}

fn range(
    Setting { low, high, .. }: &Setting<'_>,
    read: impl Fn(Token<'_>) -> Result<i64>,
) -> Result<RangeInclusive<i64>> {
    let range = read(*low)?..=read(*high)?;
    if range.is_empty() {
        return Err(Diagnostic::new(low.start..high.span().end, "this range is empty")
            .hint(format!("did you mean `{}..{}`?", high.text, low.text)));
    }
    Ok(range)
}
