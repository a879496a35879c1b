//! The reader's form of a table: words for names, one sentence for what never changes, and parts under headings.
//!
//! The page, Markdown and LaTeX all set a [`ReaderTable`], so they cannot disagree.

mod columns;
mod describe;
mod layout;
mod links;
mod markup;
mod part;
mod store;
mod table;

pub(crate) use super::words::{ReaderCell, TextForm, rules_sentence, title};
pub(crate) use layout::{Purpose, ReaderColumn, spans};
pub(crate) use links::{Piece, bare_links, is_safe, pieces};
pub(crate) use markup::{MarkupLanguage, MarkupSink};
pub(crate) use part::{TablePart, heading};
pub(crate) use table::ReaderTable;
