//! A user's spec that gives other ranges to a generator which has a spec of its own.

use bdl_source::Diagnostic;

use super::Original;
use crate::{Param, Parameters, Spec, Type, Value, evaluate::Frame, rules::Rule};

impl Spec {
    /// Makes this spec drive the generator of `original`, whose params it must declare in any order.
    /// What that spec says about the generator goes on to hold: its `require`s, `deterministic`,
    /// and its `size` unless this one has another.
    pub fn rescale(mut self, original: &Self) -> Result<Self, Diagnostic> {
        let generator = format!("the generator of {}", original.name);
        for Param { name, ty, span, .. } in &self.params {
            let Some(theirs) = original.params.iter().find(|theirs| theirs.name == *name) else {
                return Err(Diagnostic::new(
                    span.clone(),
                    format!("{generator} takes no `{name}`"),
                )
                .label("a name that it does not receive is declared with `let`")
                .suggest(name, original.params.iter().map(|theirs| &*theirs.name)));
            };
            if *ty != theirs.ty && (*ty, theirs.ty) != (Type::Int, Type::Real) {
                let message = format!("{generator} takes `{name}` with type {}", theirs.ty);
                let error = Diagnostic::new(span.clone(), message);
                return Err(error.label(format!("this has type {ty}")));
            }
        }
        let position = |Param { name, .. }: &Param| {
            self.param_index(name).map_err(|_| {
                Diagnostic::new(
                    self.name_span(),
                    format!("{generator} also needs the param `{name}`"),
                )
            })
        };
        let positions = original.params.iter().map(position).collect::<Result<_, _>>()?;
        self.original = Some(Box::new(Original { spec: original.clone(), positions }));
        self.deterministic |= original.deterministic;
        Ok(self)
    }

    /// Parameters that pass [`Self::require`], in the order and the types of the generator's spec.
    pub fn for_generator(&self, parameters: &Parameters) -> Parameters {
        self.original.as_ref().map_or_else(|| parameters.clone(), |it| it.convert(parameters))
    }
}

impl Original {
    /// The first `require` that cannot be shown to hold for the user's params.
    pub(crate) fn broken_rule(&self, values: &[Value]) -> Option<&Rule> {
        let frame = Frame { slots: &self.convert(values), ..Frame::default() };
        self.spec.rules.requires.iter().find(|rule| !frame.holds(&rule.condition).unwrap_or(false))
    }

    pub(crate) fn convert(&self, values: &[Value]) -> Parameters {
        let convert = |(param, &position): (&Param, &usize)| match values[position] {
            Value::Int(whole) if param.ty == Type::Real => Value::Real(whole.into()),
            ref value => value.clone(),
        };
        self.spec.params.iter().zip(&self.positions).map(convert).collect()
    }
}
