//! The ways in which the dealer's hand can end, and one of the player's, by what it then wins.

use std::collections::BTreeMap;

use super::amounts::{Amounts, Nets, add_scaled};
use super::polynomial::Polynomial;
use crate::games::blackjack::{
    Cards, Dealer, DealerEnding, DealerSums, Endings, Game, Hand, LANES, LiveHand, RANKS, Rank, Settled, Shoe,
    ShoeLanes, Showdown, Stake, Start, Summed, Upcards, Urn, final_hands, finishes,
};

/// A figure for each [`DealerEnding`], at its index.
pub(super) type ByEnding = [f64; DealerEnding::ALL.len()];

/// Every way for the dealer to end under one upcard.
pub(super) struct DealerDraws {
    /// Those that can occur, and against which hands are played out: a peek ends the round on a blackjack.
    pub(super) endings: Vec<DealerEnding>,
    /// The cards that are added to the upcard, and their orders. The busts are many and long, so they are left out, and
    /// taken as all but these. A 22 is one unless a rule tells it.
    pub(super) draws: Vec<(DealerEnding, Cards, f64)>,
    sums: DealerSums,
}

impl DealerDraws {
    pub(super) fn new(game: &Game, upcard: Rank) -> Self {
        let (setup, mut draws) = (&game.setup, Vec::new());
        for (hand, orders) in final_hands(setup.soft_17).iter().filter(|(_, orders)| orders[upcard] > 0) {
            let is_bust = hand.total() > 21 + u8::from(game.tells_22());
            let ending = if is_bust { DealerEnding::Bust } else { DealerEnding::of(hand.count()) };
            let draw = (ending, Cards::of(hand).less(Cards::card(upcard)), orders[upcard].into());
            draws.extend(setup.shoe.holds(hand).then_some(draw));
        }
        let mut endings = Vec::from(DealerEnding::ALL);
        endings.retain(|&ending| ending != DealerEnding::Blackjack || !setup.rules.peek);
        endings.retain(|&ending| draws.iter().any(|draw| draw.0 == ending));
        draws.retain(|(ending, ..)| *ending != DealerEnding::Bust);
        let summed = Summed::telling(game.tells_22());
        Self { endings, draws, sums: DealerSums { soft_17: setup.soft_17, upcards: Upcards::Given(upcard), summed } }
    }

    pub(super) fn polynomial(&self, ending: DealerEnding, urn: &Urn) -> Polynomial {
        let is_bust = ending == DealerEnding::Bust;
        let (sign, whole) = if is_bust { (-1.0, Some((Cards::NONE, 1.0))) } else { (1.0, None) };
        let draws = self.draws.iter().filter(|draw| is_bust || draw.0 == ending);
        let terms = whole.into_iter().chain(draws.map(|&(_, cards, orders)| (cards, sign * orders)));
        Polynomial::new(1, urn, terms.map(|(cards, orders)| (cards, &[1.0][..], orders)))
    }

    /// For each set of cards: the chance that one order of them is drawn, and the dealer then ends in each way.
    pub(super) fn chances_after(&self, kernel: &mut Dealer, urn: &Urn, sets: &[Cards]) -> Vec<ByEnding> {
        let order_chances = sets.iter().map(|&set| urn.picks(set) * urn.per_pick(set.size())).enumerate();
        let (mut chances, mut shoes) = (vec![ByEnding::default(); sets.len()], ShoeLanes::default());
        let mut endings = Endings::default();
        for dealt in Vec::from_iter(order_chances.filter(|(_, chance)| *chance > 0.0)).chunks(LANES) {
            kernel.endings(self.sums, 0, shoes.set_after(&urn.shoe, dealt.iter().map(|set| sets[set.0])), &mut endings);
            for (lane, &(set, chance)) in dealt.iter().enumerate() {
                chances[set] = std::array::from_fn(|ending| chance * endings[ending][0].0[lane]);
            }
        }
        chances
    }
}

/// All that matters of a finished hand when it is settled.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Showing {
    /// Every total under 17 counts as 16, and so does any that does not wait for the dealer.
    total: u8,
    /// With the bits of the chance of the suits that give each.
    settlements: Vec<(u64, [Settled; 5])>,
}

impl Showing {
    pub(super) fn new(game: &Game, hand: &Hand, stake: Stake, upcard: Rank) -> Self {
        let all = game.setup.rules.settlements(hand, stake, upcard, &game.setup.full_shoe);
        let settlements: Vec<_> = all.map(|(chance, by_showdown)| (chance.to_bits(), by_showdown)).collect();
        let waits =
            settlements.iter().any(|(_, by_showdown)| Showdown::matters(|showdown| by_showdown[showdown as usize]));
        Self { total: if waits { hand.total().max(16) } else { 16 }, settlements }
    }

    /// Adds `weight` to what the hand wins against this ending.
    pub(super) fn add_to(&self, nets: &mut [f64], amounts: &Amounts, dealer: DealerEnding, weight: f64) {
        for (chance, by_showdown) in &self.settlements {
            nets[amounts.index(by_showdown[dealer.showdown(self.total) as usize])] += weight * f64::from_bits(*chance);
        }
    }
}

/// The cards that a hand takes from the shoe, and in how many orders, by what it then shows.
pub(super) type Finishes = BTreeMap<Showing, Vec<(Cards, f64)>>;

/// Plays out two-card hands by the game's policy. `shoe` holds all their cards, of which `dealt` are not counted as drawn.
pub(super) fn play_out(
    game: &Game,
    shoe: &Shoe,
    upcard: Rank,
    stake: Stake,
    dealt: Cards,
    starts: impl Iterator<Item = Start>,
) -> Finishes {
    let mut by_showing = Finishes::new();
    for finish in finishes(&game.setup.rules, shoe, stake, starts, |hand, stake| game.action(hand, stake, upcard)) {
        let alike = by_showing.entry(Showing::new(game, &finish.hand, finish.stake, upcard)).or_default();
        alike.push((Cards::of(&finish.hand).less(dealt), finish.orders));
    }
    by_showing
}

/// One hand of a split pair that is not split again.
pub(super) struct SplitHand {
    pub(super) finishes: Finishes,
    /// That the hand has one of its second cards, whatever follows.
    pub(super) anything: Vec<(Cards, f64)>,
}

impl SplitHand {
    /// `shoe` lacks the upcard and the other card of the pair. An unpaired hand's second card is no pair card.
    pub(super) fn new(game: &Game, shoe: &Shoe, upcard: Rank, pair: Rank, stake: Stake, is_unpaired: bool) -> Self {
        let hands =
            (0..RANKS).filter(|&second| second != pair || !is_unpaired).map(|second| LiveHand::of_two(pair, second));
        let starts = hands.map(|hand| Start { hand, orders: 1.0, action: game.action(hand, stake, upcard) });
        let anything =
            [(Cards::NONE, 1.0)].into_iter().chain(is_unpaired.then_some((Cards::card(pair), -1.0))).collect();
        Self { finishes: play_out(game, shoe, upcard, stake, Cards::card(pair), starts), anything }
    }

    /// The hand's net against one of the dealer's endings.
    ///
    /// Most finishes have the same net. So the hand is written as that net whatever happens, with a correction for each
    /// finish that has another.
    pub(super) fn against(&self, dealer: DealerEnding, amounts: &Amounts, urn: &Urn) -> Polynomial {
        let mut groups: Vec<_> = self.finishes.values().map(|alike| (vec![0.0; amounts.of_one_hand], alike)).collect();
        for (showing, (nets, _)) in self.finishes.keys().zip(&mut groups) {
            showing.add_to(nets, amounts, dealer, 1.0);
        }
        let count =
            |nets: &Nets| groups.iter().filter(|(other, _)| other == nets).map(|(_, alike)| alike.len()).sum::<usize>();
        let usual = groups.iter().map(|(nets, _)| nets).max_by_key(|nets| count(nets)).cloned().unwrap_or_default();
        groups.retain(|(nets, _)| *nets != usual);
        groups.iter_mut().for_each(|(nets, _)| add_scaled(nets, &usual, -1.0));
        groups.push((usual, &self.anything));
        let terms =
            groups.iter().flat_map(|(nets, alike)| alike.iter().map(|&(cards, orders)| (cards, &nets[..], orders)));
        Polynomial::new(amounts.of_one_hand, urn, terms)
    }

    /// The showing with the most finishes.
    pub(super) fn usual_showing(&self) -> &Showing {
        self.finishes.iter().max_by_key(|(_, alike)| alike.len()).expect("the shoe outlasts a round").0
    }
}
