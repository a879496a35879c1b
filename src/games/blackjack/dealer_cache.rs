//! The dealer's endings for each shoe that an analysis asks for, each worked out once.

use super::dealer::HalfEndings;
use super::fate::Fates;
use super::hands::HANDS;
use super::kernel::Batch;
use super::split::MOST_DEPTH;
use super::{Dealer, Half, LANES, Rank, Shoe, Soft17};

#[derive(Default)]
pub struct DealerCache {
    dealer: Dealer,
    /// Eight shoes to an entry. Entries outlive their shoes, to save allocating them again.
    endings: Vec<HalfEndings>,
    shoes: Vec<Shoe>,
    worked_out: usize,
    /// By hand and the pair cards out beyond it: the shoe's place plus 1, or 0.
    places: Vec<[u32; MOST_DEPTH + 1]>,
}

impl DealerCache {
    /// The place of `shoe`, which lacks `hand` and `extra` cards of rank `pair`.
    #[inline]
    pub fn request(&mut self, shoe: Shoe, mut hand: usize, pair: Rank, mut extra: usize) -> usize {
        // The same cards have one name: as many of them as fit go into the hand.
        while let Some(longer) = HANDS.after(hand, pair).filter(|_| extra > 0) {
            (hand, extra) = (longer, extra - 1);
        }
        let place = if shoe.is_infinite() { &mut self.places[0][0] } else { &mut self.places[hand][extra] };
        if *place == 0 {
            self.shoes.push(shoe);
            *place = self.shoes.len() as u32;
        }
        *place as usize - 1
    }

    /// Works out the shoes requested since the last call.
    pub fn work_out(&mut self, soft_17: Soft17, half: Half) {
        let entries = self.shoes.len().div_ceil(LANES);
        self.endings.resize_with(entries.max(self.endings.len()), HalfEndings::default);
        if self.worked_out < self.shoes.len() {
            for (shoes, endings) in self.shoes.chunks(LANES).zip(&mut self.endings).skip(self.worked_out / LANES) {
                self.dealer.half_endings(soft_17, half, shoes, &Batch::of(shoes), endings);
            }
        }
        self.worked_out = self.shoes.len();
    }

    pub fn worked_out(&self) -> usize {
        self.worked_out
    }

    /// Keeps only the first shoes.
    pub fn truncate(&mut self, kept: usize) {
        self.shoes.truncate(kept);
        self.worked_out = kept;
        self.places.resize(HANDS.all.len(), [0; _]);
        for place in self.places.as_flattened_mut() {
            *place = if *place > kept as u32 { 0 } else { *place };
        }
    }

    #[inline(always)]
    pub fn standing(&self, place: usize, total: u8) -> Fates {
        Fates::standing(total, &self.endings[place / LANES], place % LANES)
    }
}
