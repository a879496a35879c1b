//! What makes one coin game differ from another.

use num_rational::BigRational;
use num_traits::One;

/// A chance beside its complement. Each is rounded from the exact value, since one taken from the
/// other would lose digits.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    /// That it happens.
    pub yes: f64,
    /// That it does not.
    pub no: f64,
}

impl Chance {
    pub(super) fn reversed(self) -> Self {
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
    #[inline]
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

    /// The chances of the player who flips first, and of the other.
    #[inline]
    pub(super) fn in_turn(&self) -> [&C; 2] {
        if self.alice_first { [&self.alice, &self.bob] } else { [&self.bob, &self.alice] }
    }
}

impl CoinRules<BigRational> {
    /// For the first player and the second: the chances that a flip takes the top stone, and that it
    /// takes the next. The two add up to 1, and the later stones repeat them.
    pub(super) fn takes(&self) -> [[BigRational; 2]; 2] {
        self.in_turn().map(|control| {
            let mut takes = [control.clone(), BigRational::one() - control];
            if self.informed && takes[0] < takes[1] {
                takes.reverse();
            }
            if !self.wants_top_of(self.stones) {
                takes.reverse();
            }
            takes
        })
    }
}
