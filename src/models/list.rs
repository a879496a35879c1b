//! Every model, family by family.

use super::any::Model;
use super::{blackjack, coin, counting, dealer, dice, side_bet};
use crate::declare::{joined, total_len};
use crate::error::Fault;
use crate::value::spelling;

const FAMILIES: &[&[&dyn Model]] =
    &[coin::MODELS, dice::MODELS, dealer::MODELS, blackjack::MODELS, counting::MODELS, side_bet::MODELS];

pub(crate) static MODELS: [&dyn Model; total_len(FAMILIES)] = joined(FAMILIES);

pub(crate) fn find(typed: &str) -> Result<&'static dyn Model, Fault> {
    let name = spelling::plain_name(typed).replace('_', "-");
    let found = MODELS.into_iter().find(|model| model.declaration().name == name);
    found.ok_or_else(|| Fault::unknown("model", typed, MODELS.map(|model| model.declaration().name)))
}
