//! The macro that embeds a .bdl spec in a generator crate.
