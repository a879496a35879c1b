//! The game that the three dealer models share: one hand from a shoe.

use crate::error::Fault;
use crate::games::blackjack::sim::{Ends, Pack, card};
use crate::games::blackjack::{RANKS, Rank, Shoe, Soft17};
use crate::games::sim::Seed;
use crate::models::shoe::{ShoeParameters, check_lasts, draws_under};

#[derive(Clone, Copy)]
pub(crate) struct DealerHand {
    pub(super) shoe: Shoe,
    pub(super) soft_17: Soft17,
    pub(super) peek: bool,
}

impl DealerHand {
    #[inline]
    pub(super) fn new(parameters: &ShoeParameters) -> Result<Self, Fault> {
        let shoe = parameters.shoe()?;
        check_lasts(&shoe, 17, "the dealer's hand")?;
        Ok(Self { shoe, soft_17: parameters.soft_17, peek: parameters.peek })
    }

    /// The upcards that have rows.
    pub(super) fn upcards(&self) -> impl Iterator<Item = Rank> {
        (0..RANKS).filter(|&upcard| self.shoe.can_show(upcard, self.peek))
    }

    /// The draws of one trial under each of these upcards, which come in order and may repeat.
    pub(super) fn draws(&self, upcards: impl Iterator<Item = Rank>) -> f64 {
        let mut upcards: Vec<Rank> = upcards.collect();
        upcards.dedup();
        upcards.into_iter().map(|upcard| draws_under(&self.shoe, upcard, self.peek)).sum()
    }

    /// Plays hands under one upcard, or under whichever is dealt.
    pub(super) fn play(&self, upcard: Option<Rank>, seed: &Seed, trials: u64) -> Ends {
        let mut pack = Pack::new(&self.shoe, upcard.as_slice(), seed.stream(upcard.as_slice()));
        Ends::play(&mut pack, upcard.map(card), self.soft_17, self.peek, trials)
    }

    /// How often each upcard shows, in deals that are dealt again if a peek finds a blackjack.
    pub(super) fn count_upcards(&self, seed: &Seed, stream: usize, trials: u64) -> [u64; RANKS] {
        let mut pack = Pack::new(&self.shoe, &[], seed.stream(&[stream]));
        crate::games::blackjack::sim::count_upcards(&mut pack, self.peek, trials)
    }
}
