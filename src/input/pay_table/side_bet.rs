//! The pay table of a side bet: what its lines can look at, and the built-in bets.

use std::sync::{Arc, OnceLock};

use super::{Fact, Judge, MOST_BYTES, PayTable, fact};
use crate::declare::{Domain, Numbers, Parameter, Word, joined, words};
use crate::error::{Error, Fault, Result, Source};
use crate::games::blackjack::{Count, MOST_CARDS};
use crate::games::side_bet::{Deal, SideBet, Sight, Suitings, rank_of, suits_of};
use crate::user_file::UserFile;

/// Compiles in these files of `pay-tables/`.
macro_rules! built_in {
    ($($name:literal: $title:literal),+) => {
        words! {
            /// One of the built-in bets. Readers see it by its title, which may be typed too.
            pub(crate) struct NamedBet(usize) = &[$(Word::new($name).or(&[$title]).shown($title).phrased($title)),+]
        }
        pub(super) const FILES: &[&str] = &[$(include_str!(concat!("../../../pay-tables/", $name, ".toml"))),+];
    };
}

built_in! {
    "perfect_pairs": "Perfect Pairs", "21_plus_3": "21+3", "lucky_ladies": "Lucky Ladies", "royal_match": "Royal Match",
    "lucky_lucky": "Lucky Lucky", "match_the_dealer": "Match the Dealer", "super_sevens": "Super Sevens",
    "buster": "Buster", "over_13": "Over 13", "under_13": "Under 13", "insurance": "Insurance"
}

/// What a line can pay. It may also lose some or all of the stake.
pub(crate) const PAYOUT: Parameter = Parameter::new("pays", "", "", Domain::Number(Numbers::Payout, -1, 1_000_000_000));

const VALUES: Domain = Domain::Words(super::VALUES);
const FACES: &[Word] = &[
    Word::new("J").or(&["jack"]),
    Word::new("Q").or(&["queen"]),
    Word::new("K").or(&["king"]),
    Word::new("A").or(&["ace"]),
];
const RANKS: Domain = Domain::Words(&joined::<13>(&[super::SPOTS, FACES]));
/// The red suits are the second and the third.
const SUITS: Domain =
    Domain::Words(&[Word::new("spades"), Word::new("hearts"), Word::new("diamonds"), Word::new("clubs")]);
const COLOURS: Domain = Domain::Words(&[Word::new("black"), Word::new("red")]);

/// From the worst hand up, so that `poker >= 'straight'` means a straight or better.
const POKER_HANDS: Domain = Domain::Words(&[
    Word::new("none"),
    Word::new("pair"),
    Word::new("flush"),
    Word::new("straight"),
    Word::new("three_of_a_kind"),
    Word::new("straight_flush"),
    Word::new("suited_trips"),
]);

/// The best of [`POKER_HANDS`] that the three cards make.
fn poker(&Deal { mut faces, .. }: &Deal, suiting: usize) -> usize {
    faces.sort_unstable();
    let ([low, middle, high], suits) = (faces, suits_of(suiting));
    let (pair, trips, flush) = (low == middle || middle == high, low == high, suits == [suits[0]; 3]);
    // The ace is the highest face, and also goes below a two and a three.
    let straight = (middle == low + 1 && high == low + 2) || faces == [0, 1, 12];
    [pair, flush, straight, trips, straight && flush, trips && flush]
        .iter()
        .rposition(|&is| is)
        .map_or(0, |best| best + 1)
}

fn player(deal: &Deal) -> Count {
    Count::of([deal.faces[0], deal.faces[1]].map(rank_of))
}

fn colour(suit: usize) -> usize {
    matches!(suit, 1 | 2).into()
}

/// Those that depend on the suits come last.
const FACTS: &[Fact<Deal>] = &[
    fact("card_1", VALUES, |deal, _| rank_of(deal.faces[0])),
    fact("card_2", VALUES, |deal, _| rank_of(deal.faces[1])),
    fact("upcard", VALUES, |deal, _| rank_of(deal.faces[2])),
    fact("rank_1", RANKS, |deal, _| deal.faces[0]),
    fact("rank_2", RANKS, |deal, _| deal.faces[1]),
    fact("rank_up", RANKS, |deal, _| deal.faces[2]),
    fact("total", Domain::whole(4, 21), |deal, _| player(deal).total.into()),
    fact("total_3", Domain::whole(6, 30), |deal, _| player(deal).with(rank_of(deal.faces[2])).total.into()),
    fact("dealer_total", Domain::whole(17, 26), |deal, _| deal.dealer.total.into()),
    fact("dealer_cards", Domain::whole(2, MOST_CARDS as i64), |deal, _| deal.dealer.cards.into()),
    fact("dealer_blackjack", Domain::Flag, |deal, _| deal.dealer.is_blackjack().into()),
    fact("suit_1", SUITS, |_, suiting| suits_of(suiting)[0]),
    fact("suit_2", SUITS, |_, suiting| suits_of(suiting)[1]),
    fact("suit_up", SUITS, |_, suiting| suits_of(suiting)[2]),
    fact("colour_1", COLOURS, |_, suiting| colour(suits_of(suiting)[0])),
    fact("colour_2", COLOURS, |_, suiting| colour(suits_of(suiting)[1])),
    fact("colour_up", COLOURS, |_, suiting| colour(suits_of(suiting)[2])),
    fact("poker", POKER_HANDS, poker),
];

/// A side bet's pay table, judged.
pub(crate) struct SideBetTable {
    pub(crate) title: Option<String>,
    /// Each line's name, and last the loss.
    pub(crate) events: Vec<Arc<str>>,
    /// What each line pays.
    pub(crate) pays: Vec<f64>,
    pub(crate) is_always_offered: bool,
    pub(crate) bet: SideBet,
}

impl SideBetTable {
    pub(crate) fn read(file: &UserFile) -> Result<Self> {
        Self::of(&file.source(MOST_BYTES)?)
    }

    fn of(source: &Arc<Source>) -> Result<Self> {
        let table = PayTable::read(source, FACTS, &PAYOUT)?;
        if let Some(always) = table.lines.iter().find_map(|line| line.always.as_ref()) {
            let fix = "leave it out: a side bet's line is paid whenever it is the first that holds";
            return Err(Error::input(Fault::new("`always` is for bonuses, not for side bets", fix).at(&always.span)));
        }
        let sight = match (table.reads("dealer_total") || table.reads("dealer_cards"), table.reads("dealer_blackjack"))
        {
            (true, _) => Sight::WholeHand,
            (false, true) => Sight::HoleCard,
            (false, false) => Sight::Upcard,
        };
        let is_dealers = |name: &str| name == "upcard" || name.ends_with("_up") || name.starts_with("dealer_");
        let sees_player = FACTS.iter().any(|fact| !is_dealers(fact.declared.name) && table.reads(fact.declared.name));
        let (mut judge, outcomes) = (Judge::new(&table, FACTS), table.lines.len() + 1);
        let bet =
            SideBet::new(outcomes, sight, sees_player, |deal, verdict| judge.judge(deal, Suitings::MAX, verdict))?;
        judge.finish()?;
        let events = table.lines.iter().map(|line| line.name.text.as_str()).chain(["Loss"]).map(Arc::from).collect();
        let pays = table.lines.iter().map(|line| line.pays.to_f64()).collect();
        Ok(Self { title: table.title, events, pays, is_always_offered: table.offered.is_none(), bet })
    }
}

impl NamedBet {
    /// It is read and judged on first use.
    pub(crate) fn table(self) -> Arc<SideBetTable> {
        static TABLES: [OnceLock<Arc<SideBetTable>>; FILES.len()] = [const { OnceLock::new() }; _];
        let read = || SideBetTable::of(&Source::new("", FILES[self.0], 1)).expect("a built-in pay table is sound");
        Arc::clone(TABLES[self.0].get_or_init(|| Arc::new(read())))
    }
}
