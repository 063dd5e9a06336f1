//! Puts pest's list of the rules that it tried into the user's words.

use bdl_source::{Diagnostic, closest};
use pest::error::{Error, ErrorVariant, InputLocation};

use crate::rules::Rule;

const KEYWORDS: [&str; 12] = [
    "domain",
    "pddl",
    "command",
    "tasks",
    "deterministic",
    "param",
    "let",
    "accelerate",
    "require",
    "restrict",
    "quota",
    "size",
];

pub(crate) fn explain(error: &Error<Rule>, text: &str) -> Diagnostic {
    let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
    let tried = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let (before, rest) = text.split_at(start);
    let found = first_token(rest);
    let span = start..start + found.len();
    let line_so_far = before.rsplit(['\n', '\r']).next().unwrap_or_default();

    let statement_may_begin = tried.contains(&Rule::keyword) || tried.contains(&Rule::line_breaks);
    if statement_may_begin && line_so_far.trim().is_empty() && found.starts_with(is_letter) {
        let hint = match closest(found, KEYWORDS) {
            _ if rest[found.len()..].trim_start().starts_with('=') => {
                format!("declare it with `param {found} = ...` or `let {found} = ...`")
            }
            _ if found == "solvable" => "it goes at the end of `command` or `tasks`".into(),
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("a statement begins with {}", one_of(&KEYWORDS.map(quoted))),
        };
        return Diagnostic::new(span, format!("unknown statement `{found}`")).hint(hint);
    }
    if found == "*" && before.ends_with('*') {
        return Diagnostic::new(start - 1..span.end, "unknown operator `**`")
            .hint("a power is written `a ^ b`");
    }
    if found == "\"" {
        return Diagnostic::new(span, "this text has no closing quote")
            .hint("a text ends on the line where it begins");
    }

    let expected = expected(tried);
    let message = format!("expected {expected}, found {}", describe(found));
    let mut diagnostic = Diagnostic::new(span, message).label(format!("expected {expected}"));
    diagnostic.hints.extend(hint(tried, found).map(String::from));
    diagnostic
}

/// What could have stood at the place of the error.
fn expected(tried: &[Rule]) -> String {
    if tried.contains(&Rule::expression) || tried.contains(&Rule::negate) {
        return "an expression".into();
    }
    let mut all: Vec<_> = tried.iter().filter_map(|&rule| words(rule)).collect();
    // Punctuation is the likelier remedy, so it goes first.
    all.sort_by_key(|words| (!words.starts_with('`'), *words));
    all.dedup();
    if all.is_empty() { "a statement".into() } else { one_of(&all) }
}

fn words(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::line_breaks => "the end of the line",
        Rule::domain_name => "the domain's name",
        Rule::name => "a name",
        Rule::setting | Rule::setting_name => "`base` or `slope`",
        Rule::number | Rule::bound | Rule::alternative => "a number",
        Rule::text => "a text in double quotes",
        // Stands for all operators, which are always tried together.
        Rule::multiply => "an operator",
        Rule::solvable => "`solvable`",
        Rule::by => "`by`",
        Rule::within => "`within`",
        Rule::where_ => "`where`",
        Rule::then => "`then`",
        Rule::else_ => "`else`",
        Rule::open => "`(`",
        Rule::close => "`)`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::equals => "`=`",
        Rule::dots => "`..`",
        _ => return None,
    })
}

/// Advice for habits from other languages, and for the marks of a word processor.
fn hint(tried: &[Rule], found: &str) -> Option<&'static str> {
    let wanted = |rule| tried.contains(&rule);
    Some(match found {
        "'" | "“" | "”" | "„" | "‘" | "’" => "a text stands in straight double quotes",
        "//" | ";" | "%" if !wanted(Rule::multiply) => "a comment begins with `#`",
        "//" => "a comment begins with `#`, and `floor(a / b)` divides whole numbers",
        ";" => "a statement ends with its line",
        "&&" | "&" | "||" | "|" | "!" => "write `and`, `or` and `not` as words",
        "=" if wanted(Rule::equal) => "compare with `==`",
        "-" if wanted(Rule::equals) => "only a domain's name may hold hyphens; use `_`",
        "." => "a decimal has digits on both sides of its point, and a range has two dots",
        "and" | "or" | "not" | "if" | "then" | "else" | "true" | "false"
            if wanted(Rule::name) && !wanted(Rule::negate) =>
        {
            "this word belongs to the language, so it cannot be a name"
        }
        "\u{fffd}" | "\0" => "save the file as UTF-8",
        _ if found.contains(|c: char| c.is_alphabetic() && !c.is_ascii()) => {
            "a name consists of ASCII letters, digits and `_`"
        }
        _ if wanted(Rule::dots) || wanted(Rule::bound) || wanted(Rule::setting_name) => {
            "an attribute looks like `linear(base 2..10, slope 0.5..4)`"
        }
        _ if wanted(Rule::else_) => "every `if` needs an `else`",
        _ if wanted(Rule::colon) => "a rule for one step looks like `restrict at 20: ports >= 5`",
        _ if wanted(Rule::where_) => "a quota looks like `quota 5 where ports > 2`",
        _ if wanted(Rule::line_breaks) && KEYWORDS.contains(&found) => {
            "each statement begins a new line"
        }
        _ => return None,
    })
}

/// The word, number, text or sign that `rest` begins with. It is empty at the end of a line.
fn first_token(rest: &str) -> &str {
    let line = rest.split(['\n', '\r']).next().unwrap_or_default();
    let length = match line.chars().next() {
        None => 0,
        Some('"') => line[1..]
            .find('"')
            .filter(|&end| !line[..=end].ends_with('\\'))
            .map_or(1, |end| end + 2),
        Some(first) if is_letter(first) => line.find(|c| !is_letter(c)).unwrap_or(line.len()),
        Some(first @ ('=' | '&' | '|' | '/' | '.')) if line[1..].starts_with(first) => 2,
        Some(first) => first.len_utf8(),
    };
    &line[..length]
}

fn describe(token: &str) -> String {
    match token.chars().next() {
        None => "the end of the line".into(),
        Some(first) if first.is_ascii_graphic() || is_letter(first) => quoted(token),
        Some(first) if first.is_control() => format!("the character U+{:04X}", u32::from(first)),
        Some(first) => format!("`{first}` (U+{:04X})", u32::from(first)),
    }
}

fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn quoted(word: &str) -> String {
    format!("`{word}`")
}

fn one_of(items: &[impl AsRef<str>]) -> String {
    let mut items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last.into() } else { format!("{} or {last}", items.join(", ")) }
}
