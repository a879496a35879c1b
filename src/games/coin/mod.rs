//! The coin game: its rules, and a game played a flip at a time.
//!
//! `closed_form` says who wins it, and `length` how long it lasts.

mod closed_form;
mod length;

use super::sim::Stream;
pub use closed_form::CoinEnding;
pub use length::FinalFlip;

/// A chance beside its complement. Each is rounded from the exact value, since one taken from the
/// other would lose digits.
#[derive(Clone, Copy, Debug)]
pub struct Chance<T = f64> {
    /// That it happens.
    pub yes: T,
    /// That it does not.
    pub no: T,
}

impl<T> Chance<T> {
    fn reversed(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }
}

/// One game, whose two chances are of the type `C`.
#[derive(Clone, Copy, Debug)]
pub struct CoinRules<C = Chance> {
    /// The pile, at least 1.
    pub stones: u64,
    /// That Alice's flip lands as she wishes.
    pub alice: C,
    /// That Bob's flip lands as he wishes.
    pub bob: C,
    /// Whether Alice flips first.
    pub alice_first: bool,
    /// Whether taking the last stone wins.
    pub last_stone_wins: bool,
    /// Whether a player whose wishes mostly fail wishes for the other side.
    pub informed: bool,
}

impl<C> CoinRules<C> {
    /// Whether both players wish to take the top stone of a pile of this size.
    #[inline]
    pub fn wants_top_of(&self, pile: u64) -> bool {
        (pile % 2 == 1) == self.last_stone_wins
    }

    /// Whether Alice wins if this flip takes the last stone. The first flip is 1.
    #[inline]
    pub fn alice_wins_on(&self, flip: u64) -> bool {
        let alice_flips = (flip % 2 == 1) == self.alice_first;
        alice_flips == self.last_stone_wins
    }

    /// The same game, with its chances in another form.
    #[inline(always)]
    pub fn with_chances<D>(&self, convert: impl Fn(&C) -> D) -> CoinRules<D> {
        let Self { stones, alice_first, last_stone_wins, informed, .. } = *self;
        CoinRules {
            stones,
            alice: convert(&self.alice),
            bob: convert(&self.bob),
            alice_first,
            last_stone_wins,
            informed,
        }
    }
}

impl<T: Clone + PartialOrd> CoinRules<Chance<T>> {
    /// For the first player and the second: the chance that a flip takes the top stone. Its complement is the chance
    /// that it takes the next, and the later stones repeat the two.
    #[inline(always)]
    fn takes(&self) -> [Chance<T>; 2] {
        let takes = |control: &Chance<T>| {
            let wishes_the_opposite = self.informed && control.yes < control.no;
            if self.wants_top_of(self.stones) != wishes_the_opposite {
                control.clone()
            } else {
                control.clone().reversed()
            }
        };
        if self.alice_first { [takes(&self.alice), takes(&self.bob)] } else { [takes(&self.bob), takes(&self.alice)] }
    }
}

/// Gives whether Alice won and the number of flips, unless the game is still going after `most_flips`.
pub(crate) fn play(rules: &CoinRules, most_flips: u64, stream: &mut Stream) -> Option<(bool, u64)> {
    let (mut stones, mut alices_turn, mut flips) = (rules.stones, rules.alice_first, 0);
    while flips < most_flips {
        let control = if alices_turn { rules.alice } else { rules.bob };
        let wishes_the_opposite = rules.informed && control.yes < 0.5;
        let wishes_heads = rules.wants_top_of(stones) != wishes_the_opposite;
        let lands_heads = wishes_heads == (stream.unit() < control.yes);
        flips += 1;
        stones -= u64::from(lands_heads);
        if stones == 0 {
            return Some((alices_turn == rules.last_stone_wins, flips));
        }
        alices_turn = !alices_turn;
    }
    None
}
