//! What a name means, and where it may be used.

use bdl_grammar::{Expression as Syntax, Form, Token};
use bdl_source::{Diagnostic, Span};

use super::{Checker, Place, Result, Symbol};
use crate::{
    Range, Type,
    evaluate::{Expression, Number, Text},
};

impl<'a> Checker<'a> {
    pub(super) fn define(&mut self, name: Token<'a>, symbol: Symbol<'a>) -> Result<()> {
        let message = if matches!(name.text, "step" | "track") {
            format!("`{}` belongs to the language, so it cannot be declared", name.text)
        } else if self.symbols.iter().any(|earlier| earlier.name == name.text) {
            format!("`{}` is declared twice", name.text)
        } else {
            self.symbols.push(symbol);
            return Ok(());
        };
        Err(Diagnostic::new(name.span(), message))
    }

    pub(super) fn name(&mut self, name: Token<'a>) -> Result<Expression> {
        match (name.text, self.place) {
            (_, Place::Formula) => Ok(self.input(name.text, name.span())),
            ("step", Place::Restrict) => Ok(Expression::Int(Number::Step)),
            ("track", Place::Restrict) => Ok(Expression::Text(Text::Track)),
            ("step" | "track", _) => {
                let message = format!("only a `restrict` can use `{}`", name.text);
                Err(Diagnostic::new(name.span(), message))
            }
            _ => self.resolve(name.text, name.span()).map(|(ty, slot)| Expression::slot(ty, slot)),
        }
    }

    /// The type and the slot of a declared name.
    pub(super) fn resolve(&mut self, name: &str, span: Span) -> Result<(Type, usize)> {
        let Some(symbol) = self.symbols.iter().find(|symbol| symbol.name == name) else {
            return Err(self.unknown(name, span));
        };
        let statement = match self.place {
            Place::Choice => {
                return Err(Diagnostic::new(span, "the values of a `choice` must be constants"));
            }
            Place::Require if !symbol.is_param => "require",
            Place::Size if !symbol.is_param => "size",
            _ => {
                self.mentions.insert(symbol.slot);
                return Ok((symbol.ty, symbol.slot));
            }
        };
        let error = Diagnostic::new(span, format!("`{statement}` can use only params"))
            .label(format!("`{name}` is a `let`, which a task does not record"));
        Err(match self.place {
            Place::Require => error.hint("to narrow the search, use `restrict`"),
            _ => error,
        })
    }

    fn unknown(&self, name: &str, span: Span) -> Diagnostic {
        if self.place == Place::Declaration(name) {
            return Diagnostic::new(span, format!("`{name}` is defined in terms of itself"));
        }
        if self.all_names.contains(&name) {
            return Diagnostic::new(span, format!("`{name}` is used before it is declared"))
                .hint("move its declaration above this one");
        }
        let built_in = if self.place == Place::Restrict { &["step", "track"][..] } else { &[] };
        let known = self.symbols.iter().map(|symbol| symbol.name).chain(built_in.iter().copied());
        let error = Diagnostic::new(span, format!("unknown name `{name}`"))
            .label("not declared")
            .suggest(name, known);
        match self.place {
            Place::Choice => error.hint(format!("a text needs quotes: `\"{name}\"`")),
            _ => error,
        }
    }

    /// The position of the attribute that `base(NAME)` or `slope(NAME)` is about.
    pub(super) fn line(&self, function: Token<'_>, arguments: &[Syntax<'_>]) -> Result<usize> {
        if !matches!(self.place, Place::Restrict | Place::Quota) {
            let message = format!("only a `restrict` or a `quota` can use `{}`", function.text);
            return Err(Diagnostic::new(function.span(), message));
        }
        let [Syntax { form: Form::Name(name), .. }] = arguments else {
            let message = format!("`{}` takes the name of one attribute", function.text);
            return Err(Diagnostic::new(function.span(), message));
        };
        let lines = self.attributes.iter().enumerate();
        let lines = lines.filter(|(_, attribute)| !matches!(attribute.range, Range::Choice(_)));
        let lines: Vec<_> = lines.map(|(index, attribute)| (index, &*attribute.name)).collect();
        if let Some(&(index, _)) = lines.iter().find(|(_, known)| *known == name.text) {
            return Ok(index);
        }
        let message = format!("`{}` is not the name of a `linear` or a `grid`", name.text);
        let names: Vec<_> = lines.iter().map(|(_, name)| format!("`{name}`")).collect();
        let error = Diagnostic::new(name.span(), message);
        Err(match names.is_empty() {
            true => error,
            false => error.hint(format!("these have a {}: {}", function.text, names.join(", "))),
        })
    }
}
