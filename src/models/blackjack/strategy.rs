//! The parameter `strategy`: a way of playing by its name, or the path of a card file.

use std::any::Any;
use std::sync::Arc;

use crate::chunk::FileContents;
use crate::declare::{Domain, OpenDomain, ParameterValue, Word, Words, words};
use crate::error::{Fault, Result};
use crate::games::blackjack::StrategyCard;
use crate::input::card;
use crate::user_file::UserFile;
use crate::value::Value;

words! {
    pub(crate) enum NamedStrategy {
        Perfect = Word::new("perfect").or(&["perfect play"]).shown("perfect play").phrased("perfect play"),
        Basic = Word::new("basic").or(&["basic strategy"]).shown("basic strategy").phrased("basic strategy"),
        MimicDealer = Word::new("mimic_dealer")
            .or(&["mimic", "mimic the dealer"])
            .shown("mimic the dealer")
            .phrased("playing as the dealer does"),
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum Strategy {
    Named(NamedStrategy),
    FromFile(Arc<StrategyCard>),
}

impl ParameterValue for Strategy {
    const DOMAIN: Domain = Domain::Open(&OpenDomain {
        words: NamedStrategy::CHOICES,
        others: "the path of a card file",
        check: check_is_path,
    });
    const WORDS: &'static [Word] = <NamedStrategy as Words>::WORDS;

    #[inline]
    fn read(value: &Value, files: &FileContents) -> Self {
        match NamedStrategy::from_value(value) {
            Some(named) => Self::Named(named),
            None => Self::FromFile(files.get(&value.to_string())),
        }
    }
}

/// A bare word is far more likely to be a slip than a file's name. The file is checked when it is read.
fn check_is_path(text: &str) -> std::result::Result<(), Fault> {
    if text.contains(['.', '/', '\\']) {
        return Ok(());
    }
    let fault = Fault::unknown("name", text, NamedStrategy::CHOICES.iter().map(|(name, _)| *name));
    Err(Fault { fix: format!("{}; for a card file, give its path, such as card.csv or ./card", fault.fix), ..fault })
}

pub(super) fn read_card(file: &UserFile) -> Result<Arc<dyn Any + Send + Sync>> {
    Ok(Arc::new(card::read(file)?))
}
