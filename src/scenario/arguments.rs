//! A table from the words of a command line: `dealer decks=6,8 peek=false`.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::assemble::{Context, assemble};
use super::draft::{Draft, Entry, Item, Typed};
use super::{Limits, Table};
use crate::error::{Diagnostic, Diagnostics, Fault, Result, Source, quoted};
use crate::models;
use crate::value::spelling;

pub fn table_from_arguments(
    model: &str,
    settings: &[String],
    columns: &[String],
    decimals: Option<usize>,
    limits: Limits,
) -> Result<Table> {
    let words = [model].into_iter().chain(settings.iter().chain(columns).map(String::as_str));
    let source = Source::new("command line", words.clone().collect::<Vec<_>>().join(" "), 1);
    let mut start = 0;
    let mut words = words.map(|word| {
        start += word.len() + 1;
        Word { source: &source, bytes: start - word.len() - 1..start - 1 }
    });

    let mut errors = Diagnostics::default();
    let named = words.next().expect("the model is the first word").typed();
    let table = errors.keep(named.read(models::find)).map(|model| {
        let mut draft = Draft::new(model.declaration().name.to_owned(), named.span, model);
        draft.grid = words.by_ref().take(settings.len()).filter_map(|word| errors.keep(entry(&word))).collect();
        draft.columns = (!columns.is_empty()).then(|| words.map(|word| word.typed()).collect());
        draft.style.decimals = decimals;
        draft.incomplete = errors.count() > 0;
        assemble(draft, &mut Context::new(Path::new(""), limits), &mut errors)
    });
    errors.finish()?;
    Ok(table.expect("a table is missing only after an error"))
}

#[derive(Clone)]
struct Word<'a> {
    source: &'a Arc<Source>,
    bytes: Range<usize>,
}

impl Word<'_> {
    fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    fn typed(&self) -> Typed {
        Typed { text: self.text().to_owned(), span: self.source.span(self.bytes.clone()) }
    }

    fn split_once(&self, divider: &str) -> Option<(Self, Self)> {
        let at = self.bytes.start + self.text().find(divider)?;
        Some((
            Self { bytes: self.bytes.start..at, ..*self },
            Self { bytes: at + divider.len()..self.bytes.end, ..*self },
        ))
    }
}

fn entry(word: &Word) -> Result<Entry, Diagnostic> {
    let refuse =
        |cause: &str, fix: &str| Fault::new(format!("{} {cause}", quoted(word.text())), fix).at(&word.typed().span);
    let (name, mut rest) =
        word.split_once("=").ok_or_else(|| refuse("is not NAME=VALUES", "write, say, decks=6,8 or stones=1..20"))?;
    let mut values = Vec::new();
    while let Some((value, after)) = rest.split_once(",") {
        values.push(value);
        rest = after;
    }
    values.push(rest);

    if spelling::plain_name(name.text()) == "weights"
        && values.len() > 1
        && values.iter().any(|value| !value.text().trim().contains(' '))
    {
        return Err(refuse(
            "has commas between single weights",
            "put spaces between weights, in quotes: weights=\"1 2 1\"",
        ));
    }
    if values[1..].iter().any(|value| matches!(value.text().as_bytes(), [b'0', b'0'..=b'9', ..])) {
        return Err(refuse("could be a list or one number", "a comma separates values here: write 1000 or 0.05"));
    }
    Ok(Entry { name: name.typed(), items: values.iter().map(item).collect() })
}

fn item(word: &Word) -> Item {
    let Some((from, rest)) = word.split_once("..") else { return Item::One(word.typed()) };
    let (to, step) = rest.split_once(":").map_or((rest, None), |(to, step)| (to, Some(step.typed())));
    Item::Range { from: from.typed(), to: to.typed(), step, span: word.typed().span }
}
