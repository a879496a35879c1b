//! Which work release 0.1.0 took its models to share, and what it took them to cost.
//!
//! Its shards were cut by these, so they stay as they are however the models change.

use super::request::Cost;
use super::shoe::ShoeParameters;
use crate::chunk::Point;
use crate::declare::{Declaration, Parameter, Parameters};
use crate::value::Value;

pub(crate) const VERSION: &str = "0.1.0";

pub(crate) fn shares_work(model: &Declaration) -> bool {
    ["dice", "blackjack", "blackjack-hands", "blackjack-strategy"].contains(&model.name)
}

/// Whether the work that points shared depended on this parameter.
pub(crate) fn is_shared(parameter: &Parameter) -> bool {
    let of_dice = ["roll", "faces", "dice", "weights", "players", "winner", "repeats", "indifferent"];
    let of_shoe = ["decks", "soft_17"].contains(&parameter.name) || parameter.name.starts_with("removed_");
    of_shoe || of_dice.contains(&parameter.name)
}

/// The cost of every point, for the model whose points were not looked at.
pub(crate) fn uniform_cost(model: &Declaration) -> Option<f64> {
    (model.name == "coin").then_some(20.0)
}

/// The cost of a valid point.
pub(crate) fn cost(model: &Declaration, point: Point) -> Cost {
    let value = |name: &str| point.value(model.parameter(name).expect("a released parameter stays"));
    let whole = |name: &str| value(name).as_whole().unwrap_or(0);
    let is_word = |name: &str, word: &str| matches!(value(name), Value::Word(_, own) if *own == word);
    let outcomes = || match value("weights") {
        Value::Weights(weights) => weights.typed().len() as f64,
        _ if is_word("roll", "sum") => (whole("dice") * (whole("faces") - 1) + 1) as f64,
        _ => whole("faces") as f64,
    };
    let own = |own: f64| Cost { shared: 0.0, own };
    match model.name {
        "dealer" | "dealer-overall" => own(1000.0),
        "dealer-cards" => own(8000.0),
        "dice-roll" => own(outcomes() * (700.0 + outcomes() / 2.0)),
        "dice" => {
            let (outcomes, depth) = (outcomes(), whole("players") - i64::from(!is_word("indifferent", "random")));
            let subgames: f64 = (1..=depth).map(|picks| outcomes / picks as f64).product();
            Cost { shared: 30.0 * subgames + 300.0 * outcomes, own: 3000.0 + 30.0 * outcomes }
        }
        "blackjack" | "blackjack-hands" | "blackjack-strategy" => {
            let shoe = ShoeParameters::read(point, 0, point.files()).shoe().expect("the point is valid");
            let hands = if shoe.is_infinite() { 1100 } else { 60 + shoe.live_hands() };
            let depth = [1.0, 2.0, 4.0, 5.0][whole("split_hands") as usize - 1];
            Cost { shared: 900.0 * depth * f64::from(hands), own: 20_000.0 + 5000.0 * depth }
        }
        _ => own(uniform_cost(model).unwrap_or(0.0)),
    }
}
