//! Plays one hand forward in every way, counting the orders of cards that lead to each ending.
//!
//! With a fixed strategy, all the orders of the same cards are equally likely. So an ending needs only its cards, its
//! stake and a count. If 10-2 hits below 17, say, it ends as 10-2-A-4 in two orders, since it draws on both 13 and 16,
//! and as 10-2-A-5 in one, since it stands on 10-2-5.

use rustc_hash::FxHashMap;

use super::cards::{Cards, Hand, RANKS, Shoe};
use super::hands::{HANDS, HandId, LiveHand};
use super::rules::{Action, Rules, Stake};

/// A hand to play on from.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub hand: LiveHand,
    /// In how many orders it is reached: above 0.
    pub orders: f64,
    /// What it does first. Not a split.
    pub action: Action,
}

/// One way for a hand to end.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    /// All its cards, those of its start included. It may be bust.
    pub hand: Hand,
    /// What is on it by then.
    pub stake: Stake,
    /// In how many orders it is reached.
    pub orders: f64,
}

/// Every way in which these hands can end, if `decide` makes each later move. Hands that `shoe` cannot hold are left out.
pub fn finishes(
    rules: &Rules,
    shoe: &Shoe,
    stake: Stake,
    starts: impl IntoIterator<Item = Start>,
    decide: impl Fn(LiveHand, Stake) -> Action,
) -> Vec<Finish> {
    let (mut finishes, mut busts) = (Vec::<Finish>::new(), FxHashMap::default());
    let start = |Start { hand, orders, action }| (hand.0, [orders, 0.0], action);
    let visit = |Step { hand, stake, orders: [orders, _], draws }| {
        let hand = HANDS.all[hand];
        if !draws {
            finishes.push(Finish { hand, stake, orders });
            return false;
        }
        for bust in (0..RANKS).map(|rank| hand.with(rank)).filter(|longer| longer.hard > 21 && shoe.holds(longer)) {
            let place = *busts.entry((Cards::of(&bust), stake)).or_insert_with(|| {
                finishes.push(Finish { hand: bust, stake, orders: 0.0 });
                finishes.len() - 1
            });
            finishes[place].orders += orders;
        }
        true
    };
    let (decide, can_deal) = (|hand, stake| decide(LiveHand(hand), stake), |hand| shoe.holds(&LiveHand(hand)));
    Walk::default().run((rules, stake), starts.into_iter().map(start), can_deal, |stake| stake, decide, visit);
    finishes
}

/// Two counts of orders that are carried side by side.
pub(super) type Orders = [f64; 2];

/// A hand that has made its move.
#[derive(Clone, Copy)]
pub(super) struct Step<Staked> {
    pub(super) hand: HandId,
    /// After the move.
    pub(super) stake: Staked,
    pub(super) orders: Orders,
    /// Whether it takes a card, which may bust it. Otherwise it has ended.
    pub(super) draws: bool,
}

/// The memory for a walk, worth keeping from one to the next.
#[derive(Default)]
pub(super) struct Walk {
    /// The hands that drawing has made, shortest first, each with the place of its stake among those met so far.
    /// Only the first `queued` entries count.
    queue: Vec<(u16, u8)>,
    queued: usize,
    /// By that place and by hand. They are all zero between walks.
    orders: Vec<Vec<Orders>>,
}

impl Walk {
    /// Shows `visit` each hand that can be dealt and is reached, with the move that it makes, and asks whether to follow
    /// its draw. Both it and `decide` see a stake as what `look_up` makes of it, which is asked once for each.
    #[inline(always)]
    pub(super) fn run<Staked: Copy>(
        &mut self,
        (rules, stake): (&Rules, Stake),
        mut starts: impl Iterator<Item = (HandId, Orders, Action)>,
        can_deal: impl Fn(HandId) -> bool,
        look_up: impl Fn(Stake) -> Staked,
        mut decide: impl FnMut(HandId, Staked) -> Action,
        mut visit: impl FnMut(Step<Staked>) -> bool,
    ) {
        let (hands, mut stakes) = (&*HANDS, vec![(stake, look_up(stake))]);
        self.queued = 0;
        // The queue is in order of size, so every way to a hand is counted before its turn comes.
        let mut turn = 0;
        loop {
            let (hand, mut place, orders, first_action) = if let Some((hand, orders, action)) = starts.next() {
                (hand, 0, orders, Some(action))
            } else if turn < self.queued {
                let (hand, place) = (usize::from(self.queue[turn].0), usize::from(self.queue[turn].1));
                turn += 1;
                (hand, place, std::mem::take(&mut self.orders[place][hand]), None)
            } else {
                return;
            };
            if !can_deal(hand) {
                continue;
            }
            let action = first_action.unwrap_or_else(|| decide(hand, stakes[place].1));
            if !matches!(action, Action::Stand | Action::Hit) {
                let stake = rules.after(hands.all[hand].count(), stakes[place].0, action);
                place = stakes.iter().position(|(known, _)| *known == stake).unwrap_or_else(|| {
                    stakes.push((stake, look_up(stake)));
                    stakes.len() - 1
                });
            }
            let draws = matches!(action, Action::Hit | Action::Double);
            if visit(Step { hand, stake: stakes[place].1, orders, draws }) {
                self.draw(hands.after_any(hand), place, orders);
            }
        }
    }

    #[inline(always)]
    fn draw(&mut self, longer_hands: impl Iterator<Item = HandId>, place: usize, orders: Orders) {
        if place >= self.orders.len() {
            self.orders.resize_with(place + 1, || vec![[0.0; 2]; HANDS.all.len()]);
        }
        if self.queue.len() < self.queued + RANKS {
            self.queue.resize(2 * self.queued + RANKS, (0, 0));
        }
        let (by_hand, queue, mut queued) = (&mut self.orders[place][..], &mut self.queue[..], self.queued);
        for longer in longer_hands {
            // Whether a hand is new is too hard to predict for a branch, so it is written in any case.
            let so_far = by_hand[longer];
            queue[queued] = (longer as u16, place as u8);
            queued += usize::from(so_far[0] + so_far[1] == 0.0);
            by_hand[longer] = [so_far[0] + orders[0], so_far[1] + orders[1]];
        }
        self.queued = queued;
    }
}
