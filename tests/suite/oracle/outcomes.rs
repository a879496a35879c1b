//! The chance of each net win, by dealing a round in its real order: the four first cards, each
//! split hand in turn, and then the dealer's draws. A session is one such round after another.

use std::collections::{BTreeMap, HashMap};

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::blackjack::{Fraction, Oracle, Rules, draws};
use super::{Counts, dealer_draws, total, whole};

/// Each net with its chance.
pub(crate) type Chances = BTreeMap<Fraction, Fraction>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Ended {
    Bust,
    /// All totals under 17 fare alike, and count as 16.
    Total(u8),
    Charlie,
}

/// The cards on the table, and those left.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Layout {
    shoe: Counts,
    upcard: u8,
    /// The upcard among them.
    dealer: Vec<u8>,
    /// The card that was split, if any was.
    pair: Option<u8>,
    /// Split hands that still have only their first card.
    waiting: usize,
    /// Empty once it is the dealer's turn.
    hand: Vec<u8>,
    /// With their bets.
    finished: Vec<(Ended, i128)>,
}

struct Croupier {
    rules: Rules,
    /// Asked only what the player does.
    player: Oracle,
    known: HashMap<Layout, Chances>,
}

fn with(cards: &[u8], card: u8) -> Vec<u8> {
    let mut cards = [cards, &[card]].concat();
    cards.sort_unstable();
    cards
}

fn certainly(net: impl Into<Fraction>) -> Chances {
    Chances::from([(net.into(), Fraction::one())])
}

fn over_next_card(shoe: Counts, mut then: impl FnMut(u8, Counts) -> Chances) -> Chances {
    let mut chances = Chances::new();
    for (card, chance, left) in draws(shoe) {
        for (net, later) in then(card, left) {
            *chances.entry(net).or_default() += chance * later;
        }
    }
    chances
}

fn is_blackjack(cards: &[u8]) -> bool {
    cards.len() == 2 && total(cards).0 == 21
}

pub(crate) fn round(shoe: Counts, rules: &Rules) -> Chances {
    let mut croupier =
        Croupier { rules: rules.clone(), player: Oracle::new(shoe, rules.clone()), known: HashMap::new() };
    over_next_card(shoe, |first, shoe| {
        over_next_card(shoe, |upcard, shoe| {
            over_next_card(shoe, |second, shoe| {
                over_next_card(shoe, |hole, shoe| {
                    let (hand, dealer) = (with(&[first], second), with(&[upcard], hole));
                    croupier.start(Layout { shoe, upcard, dealer, pair: None, waiting: 0, hand, finished: Vec::new() })
                })
            })
        })
    })
}

impl Croupier {
    fn start(&mut self, layout: Layout) -> Chances {
        let dealer_has_blackjack = is_blackjack(&layout.dealer);
        if is_blackjack(&layout.hand) {
            return if dealer_has_blackjack { certainly(0) } else { certainly(self.rules.pays) };
        }
        let allowed = self.player.allowed(layout.upcard, &layout.hand);
        match self.player.played(layout.upcard, &layout.hand, &allowed) {
            "surrender" if dealer_has_blackjack && self.rules.surrender == "late" => certainly(-1),
            "surrender" => certainly((-1, 2)),
            _ if dealer_has_blackjack && self.rules.peek => certainly(-1),
            action => self.act(layout, action),
        }
    }

    fn act(&mut self, layout: Layout, action: &str) -> Chances {
        match action {
            "stand" => self.finish_hand(layout, 1),
            "split" => {
                let pair = layout.hand[0];
                self.act(Layout { pair: Some(pair), waiting: layout.waiting + 1, hand: vec![pair], ..layout }, "hit")
            }
            _ => over_next_card(layout.shoe, |card, shoe| {
                let next = Layout { shoe, hand: with(&layout.hand, card), ..layout.clone() };
                if action == "double" { self.finish_hand(next, 2) } else { self.play_on(next) }
            }),
        }
    }

    fn play_on(&mut self, layout: Layout) -> Chances {
        if let Some(chances) = self.known.get(&layout) {
            return chances.clone();
        }
        let chances = if layout.hand.is_empty() {
            self.dealers_turn(&layout)
        } else {
            let action = self.later_action(&layout);
            self.act(layout.clone(), action)
        };
        self.known.insert(layout, chances.clone());
        chances
    }

    fn later_action(&mut self, Layout { upcard, pair, waiting, hand, finished, .. }: &Layout) -> &'static str {
        let (rules, has_split_aces) = (&self.rules, *pair == Some(1));
        let has_room = finished.len() + 1 + waiting < rules.split_hands && (!has_split_aces || rules.resplit_aces);
        if has_room && pair.is_some_and(|pair| *hand == [pair, pair]) {
            return "split";
        }
        if total(hand).0 > 21 || (has_split_aces && !rules.hit_split_aces) {
            return "stand";
        }
        let mut allowed = self.player.allowed(*upcard, hand);
        allowed.retain(|&action| matches!(action, "stand" | "hit") || (action == "double" && rules.double_after_split));
        self.player.played(*upcard, hand, &allowed)
    }

    fn finish_hand(&mut self, mut layout: Layout, bet: i128) -> Chances {
        let ended = match total(&layout.hand).0 {
            22.. => Ended::Bust,
            _ if self.rules.charlie.is_some_and(|cards| layout.hand.len() >= cards) => Ended::Charlie,
            points => Ended::Total(points.max(16)),
        };
        layout.finished.push((ended, bet));
        layout.finished.sort_unstable();
        match layout.pair {
            Some(pair) if layout.waiting > 0 => {
                self.act(Layout { waiting: layout.waiting - 1, hand: vec![pair], ..layout }, "hit")
            }
            _ => self.play_on(Layout { hand: Vec::new(), pair: None, ..layout }),
        }
    }

    fn dealers_turn(&mut self, layout: &Layout) -> Chances {
        if dealer_draws(&layout.dealer, self.rules.hits_soft_17) {
            return over_next_card(layout.shoe, |card, shoe| {
                self.play_on(Layout { shoe, dealer: with(&layout.dealer, card), ..layout.clone() })
            });
        }
        let dealer = total(&layout.dealer).0;
        let settled = |&(ended, bet): &(Ended, i128)| match ended {
            _ if is_blackjack(&layout.dealer) => -bet,
            Ended::Bust => -bet,
            Ended::Total(points) if dealer <= 21 => bet * (i128::from(points) - i128::from(dealer)).signum(),
            Ended::Total(_) | Ended::Charlie => bet,
        };
        certainly(layout.finished.iter().map(settled).sum::<i128>())
    }
}

/// Each final net with its chance. One that has reached the bankroll stays as it is.
pub(crate) fn session(round: &Chances, rounds: usize, bankroll: Option<i64>) -> BTreeMap<Fraction, BigRational> {
    let mut nets = BTreeMap::from([(Fraction::zero(), whole(1))]);
    for _ in 0..rounds {
        let mut next = BTreeMap::new();
        for (net, chance) in nets {
            let is_ruined = bankroll.is_some_and(|bets| net <= Fraction::from(-i128::from(bets)));
            let gains = if is_ruined { certainly(0) } else { round.clone() };
            for (gain, its_chance) in gains {
                let its_chance = BigRational::new((*its_chance.numer()).into(), (*its_chance.denom()).into());
                *next.entry(net + gain).or_insert(whole(0)) += &chance * its_chance;
            }
        }
        nets = next;
    }
    nets
}
