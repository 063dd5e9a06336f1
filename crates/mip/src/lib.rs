//! Mixed integer programs, solved by CBC.
