//! The pay table of a side bet: what its lines can look at, and the built-in bets.

use std::sync::{Arc, OnceLock};

use super::judge::{Judge, facts};
use super::{BuiltIn, MOST_BYTES, PayTable, built_in};
use crate::declare::{Choice, Domain, Parameter, Word, Words};
use crate::error::{Error, Fault, Result, Source};
use crate::games::blackjack::{Count, MOST_CARDS};
use crate::games::side_bet::{Deal, Face, SideBet, Sight, Suitings, rank_of, suits_of};
use crate::user_file::UserFile;
use crate::value::Number;

pub(super) const BUILT_IN: [BuiltIn; 11] = [
    built_in!("perfect_pairs"),
    built_in!("21_plus_3"),
    built_in!("lucky_ladies"),
    built_in!("royal_match"),
    built_in!("lucky_lucky"),
    built_in!("match_the_dealer"),
    built_in!("super_sevens"),
    built_in!("buster"),
    built_in!("over_13"),
    built_in!("under_13"),
    built_in!("insurance"),
];

/// What a line can pay. It may also lose some or all of the stake.
pub(crate) const PAYOUT: Parameter = Parameter::new("pays", "", "", Domain::Payout { least: -1, most: 1_000_000_000 });

const VALUES: Domain = Domain::Words(super::VALUES);
const RANKS: Domain = Domain::Words(&[
    ("2", &[]),
    ("3", &[]),
    ("4", &[]),
    ("5", &[]),
    ("6", &[]),
    ("7", &[]),
    ("8", &[]),
    ("9", &[]),
    ("10", &["ten", "T"]),
    ("J", &["jack"]),
    ("Q", &["queen"]),
    ("K", &["king"]),
    ("A", &["ace"]),
]);
/// The red suits are the second and the third.
const SUITS: Domain = Domain::Words(&[("spades", &[]), ("hearts", &[]), ("diamonds", &[]), ("clubs", &[])]);
const COLOURS: Domain = Domain::Words(&[("black", &[]), ("red", &[])]);

/// From the worst hand up, so that `poker >= 'straight'` means a straight or better.
#[derive(Clone, Copy)]
enum Poker {
    None,
    Pair,
    Flush,
    Straight,
    ThreeOfAKind,
    StraightFlush,
    SuitedTrips,
}

const POKER_HANDS: Domain = Domain::Words(&[
    ("none", &[]),
    ("pair", &[]),
    ("flush", &[]),
    ("straight", &[]),
    ("three_of_a_kind", &[]),
    ("straight_flush", &[]),
    ("suited_trips", &[]),
]);

impl Poker {
    fn of(mut faces: [Face; 3], suits: [usize; 3]) -> Self {
        faces.sort_unstable();
        let [low, middle, high] = faces;
        // The ace is the highest face, and also goes below a two and a three.
        let is_straight = (middle == low + 1 && high == low + 2) || faces == [0, 1, 12];
        match suits[0] == suits[1] && suits[1] == suits[2] {
            true if low == high => Self::SuitedTrips,
            true if is_straight => Self::StraightFlush,
            true => Self::Flush,
            false if low == high => Self::ThreeOfAKind,
            false if is_straight => Self::Straight,
            false if low == middle || middle == high => Self::Pair,
            false => Self::None,
        }
    }
}

// Those that depend on the suits come last.
facts! {
    Card1 = "card_1" in VALUES,
    Card2 = "card_2" in VALUES,
    Upcard = "upcard" in VALUES,
    Rank1 = "rank_1" in RANKS,
    Rank2 = "rank_2" in RANKS,
    RankUp = "rank_up" in RANKS,
    Total = "total" in Domain::Whole { least: 4, most: 21 },
    Total3 = "total_3" in Domain::Whole { least: 6, most: 30 },
    DealerTotal = "dealer_total" in Domain::Whole { least: 17, most: 26 },
    DealerCards = "dealer_cards" in Domain::Whole { least: 2, most: MOST_CARDS as i64 },
    DealerBlackjack = "dealer_blackjack" in Domain::Flag,
    Suit1 = "suit_1" in SUITS,
    Suit2 = "suit_2" in SUITS,
    SuitUp = "suit_up" in SUITS,
    Colour1 = "colour_1" in COLOURS,
    Colour2 = "colour_2" in COLOURS,
    ColourUp = "colour_up" in COLOURS,
    Poker = "poker" in POKER_HANDS,
}

impl Fact {
    fn value(self, &Deal { faces, dealer }: &Deal, suits: [usize; 3]) -> usize {
        let place = |first: Self| self as usize - first as usize;
        let player = || Count::of([faces[0], faces[1]].map(rank_of));
        match self {
            Self::Card1 | Self::Card2 | Self::Upcard => rank_of(faces[place(Self::Card1)]),
            Self::Rank1 | Self::Rank2 | Self::RankUp => faces[place(Self::Rank1)],
            Self::Total => player().total.into(),
            Self::Total3 => player().with(rank_of(faces[2])).total.into(),
            Self::DealerTotal => dealer.total.into(),
            Self::DealerCards => dealer.cards.into(),
            Self::DealerBlackjack => dealer.is_blackjack().into(),
            Self::Suit1 | Self::Suit2 | Self::SuitUp => suits[place(Self::Suit1)],
            Self::Colour1 | Self::Colour2 | Self::ColourUp => matches!(suits[place(Self::Colour1)], 1 | 2).into(),
            Self::Poker => Poker::of(faces, suits) as usize,
        }
    }

    fn is_of_dealer_alone(self) -> bool {
        let is_of_upcard = matches!(self, Self::Upcard | Self::RankUp | Self::SuitUp | Self::ColourUp);
        is_of_upcard || matches!(self, Self::DealerTotal | Self::DealerCards | Self::DealerBlackjack)
    }
}

/// A side bet's pay table, judged.
pub(crate) struct SideBetTable {
    pub(crate) title: Option<String>,
    /// Each line's name, and what it pays.
    pub(crate) lines: Vec<(Arc<str>, Number)>,
    pub(crate) is_always_offered: bool,
    pub(crate) bet: SideBet,
}

impl SideBetTable {
    pub(crate) fn read(file: &UserFile) -> Result<Self> {
        Self::of(&file.source(MOST_BYTES)?)
    }

    fn of(source: &Arc<Source>) -> Result<Self> {
        let table = PayTable::read(source, Fact::DECLARED, &PAYOUT)?;
        if let Some(always) = table.lines.iter().find_map(|line| line.always.as_ref()) {
            let fix = "leave it out: a side bet's line is paid whenever it is the first that holds";
            return Err(Error::input(Fault::new("`always` is for bonuses, not for side bets", fix).at(&always.span)));
        }
        let reads = |fact: Fact| table.reads(fact as usize);
        let sight = match (reads(Fact::DealerTotal) || reads(Fact::DealerCards), reads(Fact::DealerBlackjack)) {
            (true, _) => Sight::WholeHand,
            (false, true) => Sight::HoleCard,
            (false, false) => Sight::Upcard,
        };
        let sees_player = Fact::ALL.iter().any(|&fact| !fact.is_of_dealer_alone() && reads(fact));
        let mut judge = Judge::new(&table, Fact::Suit1 as usize);
        let bet = SideBet::new(table.lines.len() + 1, sight, sees_player, |deal, verdict| {
            judge.judge(&|fact, suiting| Fact::ALL[fact].value(deal, suits_of(suiting)), Suitings::MAX, verdict)
        })?;
        table.check_all_are_paid(&judge)?;
        let lines = table.lines.into_iter().map(|line| (line.name.text.into(), line.pays)).collect();
        Ok(Self { title: table.title, lines, is_always_offered: table.offered.is_none(), bet })
    }
}

/// One of the built-in bets. Readers see it by its title, which may be typed too.
#[derive(Clone, Copy)]
pub(crate) struct NamedBet(usize);

impl Words for NamedBet {
    const WORDS: &'static [Word] = &{
        const TITLES: &[&str] = &{
            let (mut titles, mut index) = ([""; BUILT_IN.len()], 0);
            while index < titles.len() {
                titles[index] = BUILT_IN[index].title();
                index += 1;
            }
            titles
        };
        let (mut words, mut index) = ([Word::new(""); BUILT_IN.len()], 0);
        while index < words.len() {
            let title = &TITLES[index];
            words[index] = Word::new(BUILT_IN[index].name).or(std::slice::from_ref(title)).shown(title).phrased(title);
            index += 1;
        }
        words
    };
    const CHOICES: &'static [Choice] = &Word::choices::<{ BUILT_IN.len() }>(Self::WORDS);

    fn index(self) -> usize {
        self.0
    }

    fn from_index(index: usize) -> Self {
        Self(index)
    }
}

impl NamedBet {
    /// It is read and judged on first use.
    pub(crate) fn table(self) -> Arc<SideBetTable> {
        static TABLES: [OnceLock<Arc<SideBetTable>>; BUILT_IN.len()] = [const { OnceLock::new() }; _];
        let read = || SideBetTable::of(&BUILT_IN[self.0].source()).expect("a built-in pay table is sound");
        Arc::clone(TABLES[self.0].get_or_init(|| Arc::new(read())))
    }
}
