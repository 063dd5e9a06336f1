//! What a spec's rules say of one task.

use std::collections::BTreeSet;

use bdl_source::{Diagnostic, SourceError, Span};

use crate::{
    Configuration, Parameters, Quota, Real, Spec, Value,
    evaluate::Frame,
    rules::{learn_signs, one_line},
};

impl Spec {
    /// Checks that a task's parameters have the right types and meet every `require`.
    pub fn require(&self, parameters: &Parameters) -> Result<(), SourceError> {
        let frame = self.frame(parameters)?;
        for rule in &self.rules.requires {
            if !frame.holds(&rule.condition).map_err(|fault| self.blame(fault, parameters))? {
                let message = rule.reason.clone().unwrap_or_else(|| {
                    format!("{} requires `{}`", self.name, self.quote(rule.span.clone()))
                });
                let values = self.describe_some(parameters, rule.mentions.iter().copied());
                let broken = Diagnostic::new(rule.span.clone(), message);
                return Err(broken.label(format!("not true for {values}")).locate(&self.source));
            }
        }
        self.original.as_ref().map_or(Ok(()), |it| it.spec.require(&it.convert(parameters)))
    }

    /// A task's `size`, if the spec defines one. It is never negative.
    pub fn size(&self, parameters: &Parameters) -> Result<Option<f64>, SourceError> {
        let frame = self.frame(parameters)?;
        let Some((size, span)) = &self.rules.size else {
            return self
                .original
                .as_ref()
                .map_or(Ok(None), |it| it.spec.size(&it.convert(parameters)));
        };
        match frame.number(size) {
            Ok(size) if size >= Real::from(0) => Ok(Some(size.to_f64())),
            Ok(size) => {
                let message = format!("a size cannot be negative, but this is {size}");
                Err(self.blame(Diagnostic::new(span.clone(), message), parameters))
            }
            Err(fault) => Err(self.blame(fault, parameters)),
        }
    }

    /// The spec's quotas.
    pub fn quotas(&self) -> &[Quota] {
        &self.rules.quotas
    }

    /// Whether a task from the sequence of `configuration` counts for the quota at this position.
    /// It does not if the condition cannot be computed.
    pub fn satisfies(
        &self,
        quota: usize,
        configuration: &Configuration,
        task: &Parameters,
    ) -> bool {
        let rule = &self.rules.quotas[quota].rule;
        let holds = |slots: &[Value]| {
            let frame = Frame { slots, settings: &configuration.0, ..Frame::default() };
            frame.holds(&rule.condition).unwrap_or(false)
        };
        if !self.allows(configuration) || !self.fits(task) {
            false
        } else if rule.mentions.iter().all(|&slot| slot < self.params.len()) {
            holds(task)
        } else {
            self.slots_of(configuration, task).is_some_and(|slots| holds(&slots))
        }
    }

    /// The positions of the params that the `require`s plainly keep from being negative.
    pub fn never_negative(&self) -> BTreeSet<usize> {
        let mut known = BTreeSet::new();
        loop {
            let before = known.len();
            self.rules.requires.iter().for_each(|rule| learn_signs(&rule.condition, &mut known));
            if known.len() == before {
                return known;
            }
        }
    }

    /// A part of the spec, on one line.
    pub(crate) fn quote(&self, span: Span) -> String {
        one_line(&self.source.text[span])
    }

    fn fits(&self, parameters: &Parameters) -> bool {
        parameters.iter().map(Value::ty).eq(self.params.iter().map(|param| param.ty))
    }

    fn frame<'a>(&self, parameters: &'a Parameters) -> Result<Frame<'a>, SourceError> {
        if !self.fits(parameters) {
            let message = "the values given do not have the types of this domain's params";
            return Err(Diagnostic::new(self.name_span(), message).locate(&self.source));
        }
        Ok(Frame { slots: parameters, ..Frame::default() })
    }

    fn blame(&self, problem: impl Into<Diagnostic>, parameters: &Parameters) -> SourceError {
        problem.into().label(format!("for {}", self.describe(parameters))).locate(&self.source)
    }
}
