//! Reading results and saying what they mean.
