//! Blackjack dealt out in the real order of play: the hole card, each split hand in turn, and then the dealer's draws.
//! Only small shoes are within its reach, and of 128-bit fractions.

use std::collections::{BTreeMap, HashMap};

use num_rational::{BigRational, Ratio};
use num_traits::{One, ToPrimitive, Zero};

use super::blackjack_card::Card;
use super::{Counts, dealer_draws, total, whole};

pub(crate) type Fraction = Ratio<i128>;

/// Each net with its chance.
pub(crate) type Chances = BTreeMap<Fraction, Fraction>;

pub(crate) const ACTIONS: [&str; 5] = ["stand", "hit", "double", "split", "surrender"];

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    /// With `spanish_decks`, the full shoe, by which suits and a card's play after a double go.
    pub decks: u32,
    pub spanish_decks: bool,
    pub hits_soft_17: bool,
    pub peek: bool,
    pub pays: Fraction,
    pub double_on: &'static str,
    pub double_cards: usize,
    pub double_after_split: bool,
    pub redoubles: u32,
    pub rescue: bool,
    pub free_double: &'static str,
    pub free_split: &'static str,
    pub split_hands: usize,
    pub resplit_aces: bool,
    pub hit_split_aces: bool,
    pub surrender: &'static str,
    pub surrender_to_ace: bool,
    pub charlie: Option<usize>,
    pub pushes_22: bool,
    pub ties_lose_to: Option<u8>,
    pub blackjack_always_wins: bool,
    pub twenty_one_always_wins: bool,
    pub doubles_refunded: bool,
    /// `none`, `spanish_21`, or `odd` for [`ODD_BONUSES`].
    pub bonuses: &'static str,
    /// The card that the player follows. Without one, play is perfect.
    pub card: Option<Card>,
}

/// A pay table that asks about all that a bonus can. [`Rules::bonus`] says the same in Rust.
pub(crate) const ODD_BONUSES: &str = r#"
title = "Odd bonuses"
line = [
  { name = "Twenty in hearts", when = "cards = 2 and total = 20 and suit = 'hearts' and not split", pays = "7:5", always = true },
  { name = "Suited 21", when = "cards <= 3 and total = 21 and suit <> 'mixed'", pays = 3 },
  { name = "Long and doubled", when = "cards >= 4 and doubled", pays = 2 },
  { name = "Long and split", when = "cards >= 4 and split", pays = "3:2", always = true },
  { name = "Eighteen under a ten", when = "total = 18 and upcard = 10", pays = 0 },
]
"#;

/// What a line pays, and whether it always wins.
type Bonus = Option<(Fraction, bool)>;

/// The money on a hand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Money {
    own: i128,
    free: i128,
    /// The player's part of it before any double.
    undoubled: i128,
    doubles: u32,
    /// The card that was split, or 0.
    pair: u8,
}

const ONE_BET: Money = Money { own: 1, free: 0, undoubled: 1, doubles: 0, pair: 0 };

/// All that matters of a hand that takes no more cards.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Finished {
    /// All totals under 17 fare alike, and so do all busts.
    total: u8,
    is_blackjack: bool,
    is_charlie: bool,
    is_given_up: bool,
    money: Money,
    /// With the chance of the suits that give each.
    bonuses: BTreeMap<Bonus, Fraction>,
}

/// Stands for the total of a dealer's blackjack.
const BLACKJACK: u8 = 0;

const WON: usize = 0;
const PUSHED: usize = 1;
const LOST: usize = 2;
const BUST: usize = 3;

fn includes(range: &str, hand: &[u8]) -> bool {
    let (points, soft) = total(hand);
    let (least, most) = range.split_once("_to_").unwrap_or((range, range));
    range == "any" || (range != "none" && !soft && (least.parse().unwrap()..=most.parse().unwrap()).contains(&points))
}

impl Rules {
    pub(crate) fn full_shoe(&self) -> Counts {
        let tens = if self.spanish_decks { 12 } else { 16 };
        [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, tens].map(|cards| cards * self.decks)
    }

    fn is_charlie(&self, hand: &[u8]) -> bool {
        total(hand).0 <= 21 && self.charlie.is_some_and(|cards| hand.len() >= cards)
    }

    fn doubles_free(&self, hand: &[u8]) -> bool {
        hand.len() == 2 && includes(self.free_double, hand)
    }

    /// The actions that are open, but for splitting again.
    fn allowed(&self, upcard: u8, hand: &[u8], money: Money) -> Vec<&'static str> {
        let is_first_move = hand.len() == 2 && money.pair == 0;
        let may = |action: &&str| match *action {
            "stand" => true,
            _ if total(hand).0 >= 21 || self.is_charlie(hand) || (money.pair == 1 && !self.hit_split_aces) => false,
            "hit" => money.doubles == 0,
            "double" if money.doubles > 0 => money.doubles <= self.redoubles,
            "double" if money.pair != 0 && !self.double_after_split => false,
            "double" => self.doubles_free(hand) || (hand.len() <= self.double_cards && includes(self.double_on, hand)),
            "split" => is_first_move && hand[0] == hand[1] && self.split_hands > 1,
            _ if money.doubles > 0 => self.rescue,
            _ => is_first_move && self.surrender != "none" && (upcard != 1 || self.surrender_to_ace),
        };
        ACTIONS.into_iter().filter(may).collect()
    }

    fn doubled(&self, hand: &[u8], money: Money) -> Money {
        let more = money.own + money.free;
        let (own, free) = if self.doubles_free(hand) { (0, more) } else { (more, 0) };
        Money { own: money.own + own, free: money.free + free, doubles: money.doubles + 1, ..money }
    }

    /// `hand` is in rising order.
    fn bonus(&self, upcard: u8, hand: &[u8], money: Money, suit: &str) -> Bonus {
        let (points, cards, split, doubled) = (total(hand).0, hand.len(), money.pair != 0, money.doubles > 0);
        let (pays, always) = match self.bonuses {
            "spanish_21" if points == 21 && !doubled => match (hand, suit) {
                ([6, 7, 8] | [7, 7, 7], "mixed") => ((3, 2), false),
                ([6, 7, 8] | [7, 7, 7], "spades") => ((3, 1), false),
                ([6, 7, 8] | [7, 7, 7], _) => ((2, 1), false),
                _ if cards >= 5 => ([(3, 2), (2, 1), (3, 1)][cards.min(7) - 5], false),
                _ => return None,
            },
            "odd" if cards == 2 && points == 20 && suit == "hearts" && !split => ((7, 5), true),
            "odd" if cards <= 3 && points == 21 && suit != "mixed" => ((3, 1), false),
            "odd" if cards >= 4 && doubled => ((2, 1), false),
            "odd" if cards >= 4 && split => ((3, 2), true),
            "odd" if points == 18 && upcard == 10 => ((0, 1), false),
            _ => return None,
        };
        Some((pays.into(), always))
    }

    fn finished(&self, upcard: u8, hand: &[u8], money: Money, is_given_up: bool) -> Finished {
        let bonus = |suit| self.bonus(upcard, hand, money, suit).filter(|_| total(hand).0 <= 21);
        let mut bonuses = BTreeMap::from([(bonus("mixed"), Fraction::one())]);
        for suit in ["spades", "hearts", "diamonds", "clubs"].into_iter().filter(|suit| bonus(suit) != bonus("mixed")) {
            let (mut chance, mut shoe) = (Fraction::one(), self.full_shoe());
            let mut of_suit = shoe.map(|cards| cards / 4);
            for card in hand.iter().map(|&card| usize::from(card)) {
                chance *= Fraction::new(of_suit[card].into(), shoe[card].into());
                (of_suit[card], shoe[card]) = (of_suit[card].saturating_sub(1), shoe[card] - 1);
            }
            *bonuses.entry(bonus(suit)).or_default() += chance;
            *bonuses.entry(bonus("mixed")).or_default() -= chance;
        }
        bonuses.retain(|_, chance| !chance.is_zero());
        Finished {
            total: total(hand).0.clamp(16, 22),
            is_blackjack: hand.len() == 2 && total(hand).0 == 21 && money.pair == 0,
            is_charlie: self.is_charlie(hand),
            is_given_up,
            money,
            bonuses,
        }
    }

    /// The hand's net, and how it counts.
    fn settle(&self, hand: &Finished, bonus: Bonus, dealer: u8) -> (Fraction, usize) {
        let Money { own, free, undoubled, doubles, .. } = hand.money;
        let pays = bonus.map_or(if hand.is_blackjack { self.pays } else { Fraction::one() }, |(pays, _)| pays);
        let win = (pays * (own + free), if pays.is_zero() { PUSHED } else { WON });
        let (push, loss) = ((Fraction::zero(), PUSHED), (Fraction::from(-own), LOST));
        match () {
            () if hand.total > 21 => (loss.0, BUST),
            () if hand.is_given_up && doubles == 0 && dealer == BLACKJACK && self.surrender == "late" => loss,
            () if hand.is_given_up => (loss.0 / 2, LOST),
            () if bonus.is_some_and(|(_, always)| always) => win,
            () if hand.is_blackjack && dealer == BLACKJACK && !self.blackjack_always_wins => push,
            () if hand.is_blackjack || (hand.total == 21 && self.twenty_one_always_wins) => win,
            () if dealer == BLACKJACK && self.doubles_refunded => (Fraction::from(-undoubled), LOST),
            () if dealer == BLACKJACK => loss,
            () if hand.is_charlie => win,
            () if dealer == 22 && self.pushes_22 => push,
            () if dealer > 21 || hand.total > dealer => win,
            () if hand.total == dealer && Some(dealer) > self.ties_lose_to => push,
            () => loss,
        }
    }
}

/// How a round ends.
#[derive(Clone, Default)]
pub(crate) struct Ending {
    pub nets: Chances,
    /// The mean numbers of hands won, pushed, lost and bust. A bust hand is lost too.
    pub hands: [Fraction; 4],
}

impl Ending {
    pub(crate) fn gain(&self) -> Fraction {
        self.nets.iter().map(|(net, chance)| net * chance).sum()
    }

    pub(crate) fn add(&mut self, chance: Fraction, other: &Self) {
        other.nets.iter().for_each(|(net, later)| *self.nets.entry(*net).or_default() += chance * later);
        self.hands.iter_mut().zip(other.hands).for_each(|(sum, hands)| *sum += chance * hands);
    }
}

/// A round in progress.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Round {
    shoe: Counts,
    upcard: u8,
    hole: u8,
    /// Split hands that still have only their first card.
    waiting: usize,
    hand: Vec<u8>,
    money: Money,
    finished: Vec<Finished>,
}

/// An upcard, a hand and its money.
type Position = (u8, Vec<u8>, Money);

pub(crate) struct Oracle {
    shoe: Counts,
    rules: Rules,
    gains: HashMap<(Position, &'static str), Fraction>,
    rounds: HashMap<Round, Ending>,
    dealers: HashMap<(Counts, Vec<u8>), BTreeMap<u8, Fraction>>,
    after_doubles: HashMap<Position, (f64, &'static str)>,
}

/// Each card that can come, with its chance and the shoe after it.
pub(crate) fn draws(shoe: Counts) -> impl Iterator<Item = (u8, Fraction, Counts)> {
    let size: u32 = shoe.iter().sum();
    (1..=10).filter(move |&card| shoe[card] > 0).map(move |card| {
        let mut left = shoe;
        left[card] -= 1;
        (card as u8, Fraction::new(shoe[card].into(), size.into()), left)
    })
}

fn with(cards: &[u8], card: u8) -> Vec<u8> {
    let mut cards = [cards, &[card]].concat();
    cards.sort_unstable();
    cards
}

fn less(mut shoe: Counts, upcard: u8, hand: &[u8]) -> Counts {
    hand.iter().chain([&upcard]).for_each(|&card| shoe[usize::from(card)] -= 1);
    shoe
}

fn dealer_total(hand: &[u8]) -> u8 {
    if hand.len() == 2 && total(hand).0 == 21 { BLACKJACK } else { total(hand).0.min(23) }
}

impl Oracle {
    pub(crate) fn new(shoe: Counts, rules: Rules) -> Self {
        let (gains, rounds, dealers, after_doubles) = Default::default();
        Self { shoe, rules, gains, rounds, dealers, after_doubles }
    }

    /// What an unsplit, undoubled hand may do.
    pub(crate) fn allowed(&self, upcard: u8, hand: &[u8]) -> Vec<&'static str> {
        self.rules.allowed(upcard, hand, ONE_BET)
    }

    /// What the player does with it.
    pub(crate) fn played(&mut self, upcard: u8, hand: &[u8]) -> &'static str {
        self.played_with(upcard, hand, ONE_BET)
    }

    pub(crate) fn best(&mut self, upcard: u8, hand: &[u8]) -> &'static str {
        self.best_with(upcard, hand, ONE_BET)
    }

    /// An action's gain, as the player sees it when deciding.
    pub(crate) fn gain(&mut self, upcard: u8, hand: &[u8], action: &'static str) -> Fraction {
        self.gain_with(upcard, hand, ONE_BET, action)
    }

    /// Whether some hole card passes the peek, if there is one.
    pub(crate) fn can_go_on(&self, upcard: u8, hand: &[u8]) -> bool {
        draws(less(self.shoe, upcard, hand))
            .any(|(hole, ..)| !self.rules.peek || dealer_total(&[upcard, hole]) != BLACKJACK)
    }

    /// How a round ends that starts with these four cards and this action.
    pub(crate) fn deal(&mut self, upcard: u8, hole: u8, hand: &[u8], action: &'static str) -> Ending {
        self.start(upcard, hole, hand, ONE_BET, action)
    }

    /// The same over all hole cards, as the player plays.
    pub(crate) fn over_holes(&mut self, upcard: u8, hand: &[u8]) -> Ending {
        let (action, mut sum) = (self.played(upcard, hand), Ending::default());
        for (hole, chance, _) in draws(less(self.shoe, upcard, hand)) {
            sum.add(chance, &self.deal(upcard, hole, hand, action));
        }
        sum
    }

    /// A whole round.
    pub(crate) fn round(&mut self) -> Ending {
        let mut sum = Ending::default();
        for (first, chance_1, shoe) in draws(self.shoe) {
            for (upcard, chance_2, shoe) in draws(shoe) {
                for (second, chance_3, _) in draws(shoe) {
                    sum.add(chance_1 * chance_2 * chance_3, &self.over_holes(upcard, &[first, second]));
                }
            }
        }
        sum
    }

    fn played_with(&mut self, upcard: u8, hand: &[u8], money: Money) -> &'static str {
        let allowed = self.rules.allowed(upcard, hand, money);
        match &self.rules.card {
            _ if allowed.len() == 1 => "stand",
            Some(_) if money.doubles > 0 => self.after_double(upcard, hand, money).1,
            Some(card) => card.action(upcard, hand, &allowed, self.rules.double_after_split),
            None => self.best_with(upcard, hand, money),
        }
    }

    fn best_with(&mut self, upcard: u8, hand: &[u8], money: Money) -> &'static str {
        let allowed = self.rules.allowed(upcard, hand, money);
        let gains: Vec<Fraction> = allowed.iter().map(|action| self.gain_with(upcard, hand, money, action)).collect();
        allowed[gains.iter().position(|gain| Some(gain) == gains.iter().max()).unwrap()]
    }

    /// With only this hand and the upcard out of the shoe.
    fn gain_with(&mut self, upcard: u8, hand: &[u8], money: Money, action: &'static str) -> Fraction {
        let key = ((upcard, with(&hand[1..], hand[0]), money), action);
        if let Some(gain) = self.gains.get(&key) {
            return *gain;
        }
        let is_before_peek = self.rules.surrender == "early" && hand.len() == 2 && money.pair == 0;
        let (mut sum, mut counted) = (Fraction::zero(), Fraction::zero());
        for (hole, chance, _) in draws(less(self.shoe, upcard, hand)) {
            if !self.rules.peek || is_before_peek || dealer_total(&[upcard, hole]) != BLACKJACK {
                sum += chance * self.start(upcard, hole, hand, money, action).gain();
                counted += chance;
            }
        }
        *self.gains.entry(key).or_insert(if counted.is_zero() { counted } else { sum / counted })
    }

    fn start(&mut self, upcard: u8, hole: u8, hand: &[u8], money: Money, action: &'static str) -> Ending {
        let is_stopped = self.rules.peek
            && dealer_total(&[upcard, hole]) == BLACKJACK
            && !(action == "surrender" && self.rules.surrender == "early");
        let (shoe, hand) = (less(self.shoe, upcard, &with(hand, hole)), with(&hand[1..], hand[0]));
        let round = Round { shoe, upcard, hole, waiting: 0, hand, money, finished: Vec::new() };
        self.act(round, if is_stopped { "stand" } else { action })
    }

    fn act(&mut self, mut round: Round, action: &str) -> Ending {
        match action {
            "stand" | "surrender" => return self.finish_hand(round, action == "surrender"),
            "split" => {
                round.money.pair = round.hand.pop().unwrap();
                round.waiting += 1;
            }
            "double" => round.money = self.rules.doubled(&round.hand, round.money),
            _ => {}
        }
        let mut sum = Ending::default();
        for (card, chance, shoe) in draws(round.shoe) {
            sum.add(chance, &self.play_on(Round { shoe, hand: with(&round.hand, card), ..round.clone() }));
        }
        sum
    }

    fn play_on(&mut self, round: Round) -> Ending {
        if let Some(ending) = self.rounds.get(&round) {
            return ending.clone();
        }
        let (rules, hands, pair) = (&self.rules, round.finished.len() + 1 + round.waiting, round.money.pair);
        let splits_again = round.hand == [pair; 2] && hands < rules.split_hands && (pair != 1 || rules.resplit_aces);
        let action = if splits_again { "split" } else { self.played_with(round.upcard, &round.hand, round.money) };
        let ending = self.act(round.clone(), action);
        self.rounds.insert(round, ending.clone());
        ending
    }

    fn finish_hand(&mut self, mut round: Round, is_given_up: bool) -> Ending {
        round.finished.push(self.rules.finished(round.upcard, &round.hand, round.money, is_given_up));
        round.finished.sort_unstable();
        if round.waiting > 0 {
            let pair = round.money.pair;
            let free =
                i128::from(self.rules.free_split == "any" || (self.rules.free_split == "not_tens" && pair != 10));
            let money = Money { own: 1 - free, free, undoubled: 1 - free, doubles: 0, pair };
            return self.act(Round { waiting: round.waiting - 1, hand: vec![pair], money, ..round }, "hit");
        }
        let mut sum = Ending::default();
        for (dealer, chance) in self.dealer(round.shoe, with(&[round.upcard], round.hole)) {
            let mut ending = Ending { nets: Chances::from([(Fraction::zero(), Fraction::one())]), ..Ending::default() };
            // The suits of split hands count as independent.
            for hand in &round.finished {
                let so_far = std::mem::take(&mut ending.nets);
                for (&bonus, of_suits) in &hand.bonuses {
                    let (net, result) = self.rules.settle(hand, bonus, dealer);
                    so_far
                        .iter()
                        .for_each(|(sum, chance)| *ending.nets.entry(sum + net).or_default() += chance * of_suits);
                    ending.hands[result] += of_suits;
                    ending.hands[LOST] += of_suits * i128::from(result == BUST);
                }
            }
            sum.add(chance, &ending);
        }
        sum
    }

    fn dealer(&mut self, shoe: Counts, hand: Vec<u8>) -> BTreeMap<u8, Fraction> {
        if !dealer_draws(&hand, self.rules.hits_soft_17) {
            return BTreeMap::from([(dealer_total(&hand), Fraction::one())]);
        }
        if let Some(totals) = self.dealers.get(&(shoe, hand.clone())) {
            return totals.clone();
        }
        let mut totals = BTreeMap::new();
        for (card, chance, left) in draws(shoe) {
            for (total, later) in self.dealer(left, with(&hand, card)) {
                *totals.entry(total).or_insert(Fraction::zero()) += chance * later;
            }
        }
        self.dealers.entry((shoe, hand)).or_insert(totals).clone()
    }

    /// The best gain and action of a doubled hand in the full shoe, jointly with passing any peek. That shoe is beyond
    /// fractions, but doubles serve, since only the action is used.
    fn after_double(&mut self, upcard: u8, hand: &[u8], money: Money) -> (f64, &'static str) {
        if let Some(best) = self.after_doubles.get(&(upcard, hand.to_vec(), money)) {
            return *best;
        }
        let (shoe, mut dealers) = (less(self.rules.full_shoe(), upcard, hand), [0.0; 24]);
        let needs_totals = total(hand).0 <= 21;
        add_dealer_totals(&mut { shoe }, &mut vec![upcard], 1.0, &self.rules, needs_totals, &mut dealers);
        let mut best = (f64::MIN, "");
        for action in self.rules.allowed(upcard, hand, money) {
            let mut gain = 0.0;
            if action == "double" {
                for (card, chance, _) in draws(shoe) {
                    let later = self.after_double(upcard, &with(hand, card), self.rules.doubled(hand, money));
                    gain += chance.to_f64().unwrap() * later.0;
                }
            } else {
                let finished = self.rules.finished(upcard, hand, money, action == "surrender");
                for ((&bonus, of_suits), dealer) in
                    finished.bonuses.iter().flat_map(|bonus| (0..24).map(move |dealer| (bonus, dealer)))
                {
                    gain += (of_suits * self.rules.settle(&finished, bonus, dealer).0).to_f64().unwrap()
                        * dealers[usize::from(dealer)];
                }
            }
            if gain > best.0 + 1e-13 {
                best = (gain, action);
            }
        }
        *self.after_doubles.entry((upcard, hand.to_vec(), money)).or_insert(best)
    }
}

/// Leaves out the blackjacks that a peek finds. Without `needs_totals`, it deals only the hole card.
fn add_dealer_totals(
    shoe: &mut Counts,
    hand: &mut Vec<u8>,
    chance: f64,
    rules: &Rules,
    needs_totals: bool,
    sums: &mut [f64; 24],
) {
    if hand.len() > 1 && !(needs_totals && dealer_draws(hand, rules.hits_soft_17)) {
        let ending = dealer_total(hand);
        sums[usize::from(ending)] += if ending == BLACKJACK && rules.peek { 0.0 } else { chance };
        return;
    }
    let size = f64::from(shoe.iter().sum::<u32>());
    for card in 1..=10 {
        let Some(left) = shoe[card].checked_sub(1) else { continue };
        shoe[card] = left;
        hand.push(card as u8);
        add_dealer_totals(shoe, hand, chance * f64::from(left + 1) / size, rules, needs_totals, sums);
        hand.pop();
        shoe[card] += 1;
    }
}

/// Each final net of a session with its chance. One that has reached the bankroll stays as it is.
pub(crate) fn session(round: &Chances, rounds: usize, bankroll: Option<Fraction>) -> BTreeMap<Fraction, BigRational> {
    let (mut nets, no_round) = (BTreeMap::from([(Fraction::zero(), whole(1))]), Chances::from([(0.into(), 1.into())]));
    for _ in 0..rounds {
        for (net, chance) in std::mem::take(&mut nets) {
            for (gain, its_chance) in if bankroll.is_some_and(|bets| net <= -bets) { &no_round } else { round } {
                *nets.entry(net + gain).or_insert(whole(0)) += &chance * big(*its_chance);
            }
        }
    }
    nets
}

pub(crate) fn big(fraction: Fraction) -> BigRational {
    BigRational::new((*fraction.numer()).into(), (*fraction.denom()).into())
}
