//! Parses TOML, and explains its syntax errors.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Diagnostics, Fault, MOST_DIAGNOSTICS, Source};

pub(super) struct ParsedToml<'a> {
    pub(super) root: Spanned<DeValue<'a>>,
    /// Where each line with a syntax error starts. What the parser made of such a line cannot be trusted.
    pub(super) broken_lines: Vec<usize>,
}

/// The document, unless its syntax errors leave too little of it to check any further.
pub(super) fn parse<'a>(source: &'a Arc<Source>, errors: &mut Diagnostics) -> Option<ParsedToml<'a>> {
    let text = &source.text;
    let (document, mut faults) = DeTable::parse_recoverable(text);
    faults.sort_by_key(|fault| fault.span().map(|span| span.start));
    let (mut structure_is_sound, mut reported_until) = (true, None);
    let mut broken_lines = Vec::new();
    for fault in &faults {
        let bytes = fault.span().unwrap_or(0..0);
        if errors.count() >= MOST_DIAGNOSTICS {
            return None;
        }
        if reported_until >= Some(bytes.start) {
            continue;
        }
        let (before, after) = text.as_bytes().split_at(bytes.start.min(text.len()));
        let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let end = before.len() + after.iter().position(|&byte| byte == b'\n').unwrap_or(after.len());
        let line = &text[start..end];
        errors.push(
            Fault::new(format!("this is not valid TOML: {}", fault.message()), syntax_fix(line, fault.message()))
                .at(&source.span(bytes)),
        );
        errors.mute(source.span(start..end));
        reported_until = Some(end);
        broken_lines.push(start);
        structure_is_sound &= line.contains('=') && !line.contains(['[', '{']);
    }
    let root = Spanned::new(0..0, DeValue::Table(document.into_inner()));
    structure_is_sound.then_some(ParsedToml { root, broken_lines })
}

fn syntax_fix(line: &str, message: &str) -> &'static str {
    let has_decimal_comma = line.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']));
    if message.contains("recursion") || message.contains("recurse") {
        "the nesting is too deep: a scenario needs no more than a list of lists"
    } else if message.contains("duplicate") {
        "give each key once; for several values write a list, such as [1, 2]"
    } else if line.contains(['“', '”', '‘', '’', '„']) {
        "write straight quotes (\"), not curly ones"
    } else if line.contains(['\u{a0}', '\u{200b}', '\u{202f}']) {
        "the line holds a special space; type it again with plain ones"
    } else if line.contains('\\') {
        "write a path with / between its parts, or put it in single quotes"
    } else if line.contains("..") {
        "write a range as { from = 1, to = 10, step = 1 }"
    } else if has_decimal_comma && !line.contains('[') {
        "write decimals with a point (0.5), and a list in brackets ([1, 2])"
    } else {
        "write key = value, with words, fractions and percentages in quotes: \"hit\", \"3:2\", \"55%\""
    }
}
