//! The dealer's endings for each shoe that an analysis asks for, each worked out once.

use std::array::from_fn;

use super::dealer::HalfEndings;
use super::fate::{ByUpcard, Fates};
use super::hands::HANDS;
use super::kernel::Batch;
use super::split::MOST_DEPTH;
use super::{Dealer, ENDINGS, Half, LANES, Rank, Shoe, Soft17};

#[derive(Default)]
pub struct DealerCache {
    dealer: Dealer,
    shoes: Vec<Shoe>,
    /// For each shoe that has been worked out.
    endings: Vec<[ByUpcard; ENDINGS]>,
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
        let mut lanes = HalfEndings::default();
        for shoes in self.shoes[self.endings.len()..].chunks(LANES) {
            self.dealer.half_endings(soft_17, half, &Batch::of(shoes), &mut lanes);
            // A shoe's figures are read several times, so they go side by side.
            let of_lane = |lane: usize| from_fn(|ending| from_fn(|place| lanes[ending][place].0[lane]));
            self.endings.extend((0..shoes.len()).map(of_lane));
        }
    }

    pub fn worked_out(&self) -> usize {
        self.endings.len()
    }

    /// Keeps only the first shoes.
    pub fn truncate(&mut self, kept: usize) {
        self.shoes.truncate(kept);
        self.endings.truncate(kept);
        // Growing by steps would touch each page twice.
        self.endings.reserve(HANDS.all.len() * (MOST_DEPTH + 1) - kept);
        self.places.resize(HANDS.all.len(), [0; _]);
        for place in self.places.as_flattened_mut() {
            *place = if *place > kept as u32 { 0 } else { *place };
        }
    }

    #[inline(always)]
    pub fn standing(&self, place: usize, total: u8) -> Fates {
        Fates::standing(total, &self.endings[place])
    }
}
