//! The rules, run once over every hand and stake into tables. The kernels see nothing else of the game.
//!
//! Stakes whose tables come out equal share one, and so share all later work. In the usual game that leaves two: one
//! for undoubled hands, split or not, and one for doubled hands.

use rustc_hash::FxHashMap;

use crate::games::blackjack::hands::{HANDS, HandId};
use crate::games::blackjack::{Action, Count, Hand, Moves, Origin, RANKS, Rank, Rules, Settled, Shoe, Showdown, Stake};

/// Expected amounts. They are numbers, or numbers by upcard.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Means<T = f64> {
    /// In first bets.
    pub(super) gain: T,
    /// How many hands have each [`HandResult`](crate::games::blackjack::HandResult).
    pub(super) hands: [T; 4],
}

impl<T> Means<T> {
    #[inline(always)]
    pub(super) fn map<Other>(&self, change: impl Fn(&T) -> Other) -> Means<Other> {
        Means { gain: change(&self.gain), hands: std::array::from_fn(|result| change(&self.hands[result])) }
    }

    /// Changes each amount by the same one of `other`.
    #[inline(always)]
    pub(super) fn combine<Other>(&mut self, other: &Means<Other>, change: impl Fn(&mut T, &Other)) {
        change(&mut self.gain, &other.gain);
        for result in 0..4 {
            change(&mut self.hands[result], &other.hands[result]);
        }
    }
}

impl Means {
    #[inline(always)]
    pub(super) fn add(&mut self, weight: f64, other: &Self) {
        self.combine(other, |own, other| *own += weight * other);
    }
}

/// What a finished hand gets, on average over its suits.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Payoff {
    /// By [`Showdown`].
    pub(super) means: [Means; 5],
    /// Whether it depends on the dealer's total.
    pub(super) waits: bool,
}

impl Payoff {
    pub(super) fn new(rules: &Rules, settlements: impl IntoIterator<Item = (f64, [Settled; 5])>) -> Self {
        let mut means = [Means::default(); 5];
        for (chance, by_showdown) in settlements {
            for (sum, settled) in means.iter_mut().zip(by_showdown) {
                sum.gain += chance * rules.net(settled);
                sum.hands[settled.result as usize] += chance;
            }
        }
        Self { means, waits: Showdown::matters(|showdown| means[showdown as usize]) }
    }

    #[inline(always)]
    pub(super) fn at(&self, showdown: Showdown) -> &Means {
        &self.means[showdown as usize]
    }
}

/// An index into [`Tables::payoffs`].
pub(super) type PayoffId = u32;

/// What the rules say of one count under one stake.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CountRules {
    pub(super) moves: Moves,
    /// The table that it moves to by doubling, if it may.
    pub(super) doubled: u8,
    pub(super) standing: PayoffId,
    /// If it may be given up.
    pub(super) given_up: PayoffId,
}

/// What the rules say of every hand under one stake.
#[derive(PartialEq)]
pub(super) struct StakeTable {
    pub(super) is_doubled: bool,
    /// Whether some hand of three cards or more may do other than stand, and whether one may double.
    pub(super) has_choices: bool,
    pub(super) has_long_doubles: bool,
    /// By [`count_index`].
    by_count: Vec<CountRules>,
    /// The payoff of standing, by hand and upcard. Empty without bonuses, since the count then tells it.
    with_bonuses: Vec<[PayoffId; RANKS]>,
    pub(super) bust: PayoffId,
    /// That of standing under 17 with no bonus.
    pub(super) stiff: PayoffId,
    /// Gains the most that a hand of three cards or more can by any play, against a blackjack and against none.
    pub(super) ceiling: PayoffId,
}

#[inline(always)]
fn count_index(count: Count) -> usize {
    (2 * usize::from(count.cards) + usize::from(count.is_soft)) * 22 + usize::from(count.total)
}

/// Every unbusted count of two cards or more, and a few that no hand has.
fn counts() -> impl Iterator<Item = Count> {
    let hard = (2..=21).flat_map(|cards| (cards..=21).map(move |total| Count { cards, total, is_soft: false }));
    let soft = hard.clone().filter(|count| count.total >= count.cards + 10);
    hard.chain(soft.map(|count| Count { is_soft: true, ..count }))
}

impl StakeTable {
    #[inline(always)]
    pub(super) fn of(&self, hand: &Hand) -> &CountRules {
        &self.by_count[count_index(hand.count())]
    }

    #[inline(always)]
    pub(super) fn standing(&self, id: HandId, hand: &Hand, upcard: Rank) -> PayoffId {
        self.with_bonuses.get(id).map_or_else(|| self.of(hand).standing, |by_upcard| by_upcard[upcard])
    }
}

/// The tables of every stake that can be reached.
pub(super) struct Tables {
    /// As [`Rules::for_longer_hands`] gives them.
    pub(super) rules: Rules,
    pub(super) full_shoe: Shoe,
    /// Each comes after those that its hands can move to by doubling.
    pub(super) by_stake: Vec<StakeTable>,
    pub(super) payoffs: Vec<Payoff>,
    /// Whether some payoff tells a dealer's 22 from another bust.
    pub(super) tell_22: bool,
    /// Whether no hand gains more against any of the dealer's totals than against a bust.
    pub(super) is_ahead_best: bool,
    /// Whether some payoff depends on the upcard.
    pub(super) see_upcard: bool,
    /// By a stake's index.
    places: [Option<u8>; Stake::COUNT],
    /// The payoffs made so far, by their settlements with the bits of their chances.
    known: FxHashMap<Vec<(u64, [Settled; 5])>, PayoffId>,
}

impl Tables {
    pub(super) fn new(rules: Rules, full_shoe: Shoe) -> Self {
        let mut tables = Self {
            see_upcard: rules.bonuses.as_ref().is_some_and(|bonuses| bonuses.sees.upcard),
            rules,
            full_shoe,
            by_stake: Vec::new(),
            payoffs: Vec::new(),
            tell_22: false,
            is_ahead_best: false,
            places: [None; _],
            known: FxHashMap::default(),
        };
        tables.add(Stake::DEALT);
        for pair in 0..RANKS {
            tables.rules.split_stakes(pair).into_iter().for_each(|stake| _ = tables.add(stake));
        }
        tables.tell_22 =
            tables.payoffs.iter().any(|payoff| payoff.at(Showdown::Against22) != payoff.at(Showdown::Ahead));
        tables.is_ahead_best = tables
            .payoffs
            .iter()
            .all(|Payoff { means, .. }| means[..4].iter().all(|other| other.gain <= means[0].gain));
        tables
    }

    /// The index of a stake's table.
    #[inline(always)]
    pub(super) fn place(&self, stake: Stake) -> usize {
        self.places[stake.index()].expect("the stake can be reached").into()
    }

    /// Makes a stake's table, unless that is done, after those of the stakes that it leads to.
    fn add(&mut self, stake: Stake) -> u8 {
        if let Some(place) = self.places[stake.index()] {
            return place;
        }
        // A dealt blackjack is paid with the first move. Entering it as a split 21 lets those stakes share a table.
        let as_split = Stake { origin: Origin::Split, ..stake };
        let staked = |count: Count| if count.is_blackjack() { as_split } else { stake };
        let bust = self.plain_payoff(Count { cards: 3, total: 22, is_soft: false }, stake);
        let unset = CountRules { moves: Moves::STAND, doubled: 0, standing: bust, given_up: bust };
        let mut table = StakeTable {
            is_doubled: stake.doubles > 0,
            has_choices: false,
            has_long_doubles: false,
            by_count: vec![unset; count_index(Count { cards: 22, total: 0, is_soft: false })],
            with_bonuses: Vec::new(),
            bust,
            stiff: self.plain_payoff(Count { cards: 3, total: 16, is_soft: false }, stake),
            ceiling: bust,
        };
        let mut of_long_hands = vec![bust];
        for count in counts() {
            let moves = self.rules.moves(count, stake);
            let mut entry = CountRules { moves, standing: self.plain_payoff(count, staked(count)), ..unset };
            if moves.allow(Action::Double) {
                entry.doubled = self.add(self.rules.after(count, stake, Action::Double));
            }
            if moves.allow(Action::Surrender) {
                entry.given_up = self.plain_payoff(count, self.rules.after(count, stake, Action::Surrender));
            }
            table.by_count[count_index(count)] = entry;
            if count.cards > 2 {
                table.has_choices |= moves != Moves::STAND;
                table.has_long_doubles |= moves.allow(Action::Double);
                of_long_hands.extend([entry.standing, entry.given_up]);
                if moves.allow(Action::Double) {
                    of_long_hands.push(self.by_stake[usize::from(entry.doubled)].ceiling);
                }
            }
        }
        let mut settlements = Vec::new();
        for hand in HANDS.all.iter().take(if self.rules.bonuses.is_some() { usize::MAX } else { 0 }) {
            let mut by_upcard = [bust; RANKS];
            for upcard in 0..if self.see_upcard { RANKS } else { 1 } {
                settlements.clear();
                let all = self.rules.settlements(hand, staked(hand.count()), upcard, &self.full_shoe);
                settlements.extend(all.map(|(chance, by_showdown)| (chance.to_bits(), by_showdown)));
                by_upcard[upcard..].fill(self.payoff(&settlements));
                of_long_hands.extend((hand.size > 2).then_some(by_upcard[upcard]));
            }
            table.with_bonuses.push(by_upcard);
        }
        of_long_hands.dedup();
        table.ceiling = self.ceiling(&of_long_hands);
        *self.places[stake.index()].insert(place_among(&mut self.by_stake, table) as u8)
    }

    fn ceiling(&mut self, payoffs: &[PayoffId]) -> PayoffId {
        let best = |showdowns: std::ops::Range<usize>| {
            let means = payoffs.iter().flat_map(|&payoff| &self.payoffs[payoff as usize].means[showdowns.clone()]);
            Means { gain: means.fold(f64::MIN, |best, means| best.max(means.gain)), hands: [0.0; 4] }
        };
        let (mut means, blackjack) = ([best(0..4); 5], Showdown::AgainstBlackjack as usize);
        means[blackjack] = best(blackjack..blackjack + 1);
        place_among(&mut self.payoffs, Payoff { means, waits: false }) as PayoffId
    }

    /// That of a hand with no bonus.
    fn plain_payoff(&mut self, count: Count, stake: Stake) -> PayoffId {
        self.payoff(&[(1_f64.to_bits(), self.rules.settle_each(count, stake, None))])
    }

    fn payoff(&mut self, settlements: &[(u64, [Settled; 5])]) -> PayoffId {
        self.known.get(settlements).copied().unwrap_or_else(|| {
            let with_chances = settlements.iter().map(|&(bits, by_showdown)| (f64::from_bits(bits), by_showdown));
            self.payoffs.push(Payoff::new(&self.rules, with_chances));
            *self.known.entry(settlements.to_vec()).or_insert(self.payoffs.len() as PayoffId - 1)
        })
    }
}

/// The index of an entry, which is added unless there is an equal one.
fn place_among<T: PartialEq>(entries: &mut Vec<T>, entry: T) -> usize {
    entries.iter().position(|other| *other == entry).unwrap_or_else(|| {
        entries.push(entry);
        entries.len() - 1
    })
}
