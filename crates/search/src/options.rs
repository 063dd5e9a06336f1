//! The options that components declare, and the values that a planner string gives them.

/// An option. The component that reads it declares it as a constant.
pub(crate) struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) values: Values,
    pub(crate) description: &'static str,
}

/// What an option can be set to.
pub(crate) enum Values {
    Switch,
    Number,
    Choice(fn() -> Vec<&'static str>),
}

/// The options that a component takes, each with its default as a user would write it.
pub(crate) type Defaults = &'static [(&'static Parameter, &'static str)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Switch(bool),
    Number(u64),
    Choice(&'static str),
}

/// A planner's options. One that the planner does not take reads as off, zero or `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Options(Vec<(&'static str, Value)>);

impl Options {
    pub(crate) fn set(&mut self, parameter: &Parameter, value: Value) {
        self.0.retain(|(name, _)| *name != parameter.name);
        self.0.push((parameter.name, value));
    }

    pub(crate) fn is_on(&self, parameter: &Parameter) -> bool {
        self.get(parameter) == Some(Value::Switch(true))
    }

    pub(crate) fn number(&self, parameter: &Parameter) -> u64 {
        if let Some(Value::Number(number)) = self.get(parameter) { number } else { 0 }
    }

    pub(crate) fn choice(&self, parameter: &Parameter) -> Option<&'static str> {
        if let Some(Value::Choice(choice)) = self.get(parameter) { Some(choice) } else { None }
    }

    fn get(&self, parameter: &Parameter) -> Option<Value> {
        self.0.iter().find(|(name, _)| *name == parameter.name).map(|&(_, value)| value)
    }
}
