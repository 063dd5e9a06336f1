//! How a command ends, and its exit code.

use bdl::Error;

use crate::terminal;

/// How a command that did its work ends.
pub(crate) enum Answer {
    Done,
    /// A negative answer, such as no plan or an invalid one.
    No,
    /// An exit code whose cause has been reported.
    Code(u8),
}

/// Tells the user of an error, and returns its exit code.
pub(crate) fn report(error: &Error) -> u8 {
    let (heading, code) = match error {
        Error::Detached => ("", 0),
        Error::Input(_) => ("error: ", 2),
        Error::Internal(_) => ("error: ", 3),
        Error::Machine(_) => ("error: ", 4),
        Error::Interrupted => ("", 130),
    };
    terminal::message(format_args!("{heading}{error}"));
    code
}
