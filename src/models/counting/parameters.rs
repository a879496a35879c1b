//! The parameters of the counting models: how the shoe is counted, where rounds start, and what the counter does.

use std::sync::Arc;

use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::{Counting, Subject};
use crate::declare::{
    Domain, IN_DOMAIN, Numbers, OpenDomain, OpenText, Word, Words, keys, parameter_value, parameters, words,
};
use crate::error::{Fault, counted, quoted};
use crate::games::blackjack::{ACE, RANKS};
use crate::games::counting::{CountBy, CountedShoe, Depths, IndexPlay, System};
use crate::input::index_plays;
use crate::models::blackjack::{NamedStrategy, Player, PlayerParameters, Strategy};
use crate::value::spelling::{self, Notation};
use crate::value::{Number, Value};

/// With fewer cards than this, a round could run out of them.
const FEWEST_CARDS_LEFT: usize = 26;

/// No tag is larger than this, or finer than 1 over it.
const TAG_LIMIT: i64 = 100;

/// No bet is larger than this.
const BET_LIMIT: f64 = 1e9;

words! {
    pub(crate) enum NamedSystem {
        HiLo = Word::new("hi_lo").or(&["hilo", "high low"]).shown("Hi-Lo"),
        Ko = Word::new("ko").or(&["knock out", "knockout"]).shown("KO"),
        HiOpt1 = Word::new("hi_opt_1").or(&["hi opt I"]).shown("Hi-Opt I"),
        HiOpt2 = Word::new("hi_opt_2").or(&["hi opt II"]).shown("Hi-Opt II"),
        Omega2 = Word::new("omega_2").or(&["omega II"]).shown("Omega II"),
        Zen = Word::new("zen").shown("Zen"),
        Halves = Word::new("halves").or(&["wong halves"]).shown("Halves"),
    }
}

words! {
    impl CountBy {
        TrueCount = Word::new("true_count").phrased("by the true count"),
        RunningCount = Word::new("running_count").phrased("by the running count"),
    }
}

parameters! {
    pub(crate) struct CountParameters {
        /// The counting system: its name, or its ten tags from the two to the ace.
        system: Tags = "Counting system".or("hi_lo").sharing_work().headline().phrased("counting with {}"),
        /// What the count is, rounded down: the running count for each 52 unseen cards, or the running count itself.
        /// Left out, it is the first if a deck's tags sum to 0.
        count_by: Option<CountBy> = "Count by".sharing_work().headline(),
        /// The running count after a shuffle. Left out, it is 0, but 4 − 4 × `decks` for `ko`.
        start_count: Option<i64> = "Starting count".within(-10_000, 10_000).sharing_work().phrased("counting from {}"),
        /// One depth: so many cards are unseen as the round starts. Every figure is then exact.
        cards_left: Option<usize> = "Cards left".within(1, 52_000).headline().phrased("{} cards left"),
        /// In place of `cards_left`, a whole shoe: a round starts while fewer than this share of the cards, rounded,
        /// are dealt. How often a round starts at each depth and count is then a model.
        penetration: Option<Number> = "Penetration".of(Numbers::Chance, 0, 1).headline().phrased_by(penetration_in_words),
    }
}

parameters! {
    pub(crate) struct CounterParameters {
        player: PlayerParameters = group.or_for("strategy", "basic").sharing_work().setting_size(),
        count: CountParameters = group.setting_size(),
    }
}

parameters! {
    pub(crate) struct PlaysParameters {
        counter: CounterParameters = group,
        /// Where the player leaves the strategy, by the count after the deal: nowhere; wherever another first action or
        /// insurance gains; or as a sheet says, such as `blackjack-indices` writes.
        index_plays: PlaysChoice = "Index plays"
            .or("none")
            .sharing_work()
            .setting_size()
            .headline()
            .phrased("the index plays of {}"),
    }
}

fn penetration_in_words(share: &Value) -> String {
    let percent = share.as_number().map_or(0.0, |share| (1e4 * share.to_f64()).round() / 100.0);
    format!("{percent}% of the shoe dealt")
}

keys! {
    pub(crate) struct CountKey {
        /// The count as the round starts, rounded down: the true count, unless the system is unbalanced or `count_by`
        /// says otherwise.
        count: i64 = "Count".within(-1_000_000_000, 1_000_000_000).phrased("a count of {}"),
    }
}

impl PlaysParameters {
    pub(super) fn counting(&self) -> Result<Counting, Fault> {
        Ok(Counting { subject: Subject::Round(self.index_plays.clone()), ..self.counter.counting()? })
    }
}

impl CounterParameters {
    pub(super) fn counting(&self) -> Result<Counting, Fault> {
        let player = Player::new(&self.player)?;
        if player.strategy == Strategy::Named(NamedStrategy::Perfect) {
            let cause = "perfect play needs the rank of every unseen card, and a counter knows only the count";
            let fix = "set `strategy` to basic or a card, and `index_plays` to all for the best plays";
            return Err(Fault::new(cause, fix));
        }
        self.count.counting(player, Subject::Round(PlaysChoice::Listed(Arc::default())))
    }
}

impl CountParameters {
    /// With flat bets.
    pub(super) fn counting(&self, player: Player, subject: Subject) -> Result<Counting, Fault> {
        let shoe = player.shoe;
        if shoe.is_infinite() {
            return Err(Fault::new("an infinite shoe cannot be counted", "give `decks` a number"));
        }
        if shoe != player.full_shoe {
            let fix = "remove no cards, and give `cards_left`: the model then sums over every shoe of that size";
            return Err(Fault::new("a count starts from a full shoe, but cards are removed", fix));
        }
        let Tags { tags, parts_per_point, name } = self.system;
        let is_balanced = (0..RANKS).map(|rank| i64::from(tags[rank]) * i64::from(shoe.counts[rank])).sum::<i64>() == 0;
        let count_by = self.count_by.unwrap_or(if is_balanced { CountBy::TrueCount } else { CountBy::RunningCount });
        // KO starts so that it ends at +4, and a shoe has four aces a deck.
        let usual_start = if name == Some(NamedSystem::Ko) { 4 - i64::from(shoe.counts[ACE]) } else { 0 };
        let start_count = self.start_count.unwrap_or(usual_start);
        let shoe = CountedShoe::new(shoe, System { tags, parts_per_point, start_count, count_by });
        Ok(Counting {
            depths: self.depths(shoe.size())?,
            player,
            shoe,
            subject,
            bets: Bets { units: vec![1.0], from: 0 },
        })
    }

    fn depths(&self, size: usize) -> Result<Depths, Fault> {
        const CHOICE: &str =
            "give `cards_left` for one depth, such as 156, or `penetration` for a whole shoe, such as 0.75";
        let most_dealt = size - FEWEST_CARDS_LEFT;
        match (self.cards_left, &self.penetration) {
            (Some(left), None) if (FEWEST_CARDS_LEFT..=size).contains(&left) => Ok(Depths::At(size - left)),
            (Some(left), None) => Err(Fault::new(
                format!("`cards_left` is {left}, but the shoe has {size} cards, and a round needs {FEWEST_CARDS_LEFT}"),
                format!("give it a value from {FEWEST_CARDS_LEFT} to {size}, or change `decks`"),
            )),
            (None, Some(share)) => {
                let dealt = (share.to_ratio() * BigRational::from_integer(size.into())).round();
                let cut = dealt.to_usize().expect("it is a share of the shoe");
                (1..=most_dealt).contains(&cut).then_some(Depths::UpToCut(cut)).ok_or_else(|| {
                    let cut = counted(cut as u64, "card");
                    let cause =
                        format!("`penetration` deals {cut} of {size}, but must deal one and leave {FEWEST_CARDS_LEFT}");
                    Fault::new(
                        cause,
                        format!("give it a value from 1/{size} to {most_dealt}/{size}, or change `decks`"),
                    )
                })
            }
            (Some(_), Some(_)) => Err(Fault::new("`cards_left` and `penetration` are both given", CHOICE)),
            (None, None) => Err(Fault::new("neither `cards_left` nor `penetration` is given", CHOICE)),
        }
    }
}

/// The value of `system`.
#[derive(Clone, Copy)]
pub(crate) struct Tags {
    tags: [i32; RANKS],
    parts_per_point: i32,
    name: Option<NamedSystem>,
}

impl Tags {
    fn of(name: NamedSystem) -> Self {
        let (tags, parts_per_point) = match name {
            NamedSystem::HiLo => ([1, 1, 1, 1, 1, 0, 0, 0, -1, -1], 1),
            NamedSystem::Ko => ([1, 1, 1, 1, 1, 1, 0, 0, -1, -1], 1),
            NamedSystem::HiOpt1 => ([0, 1, 1, 1, 1, 0, 0, 0, -1, 0], 1),
            NamedSystem::HiOpt2 => ([1, 1, 2, 2, 1, 1, 0, 0, -2, 0], 1),
            NamedSystem::Omega2 => ([1, 1, 2, 2, 2, 1, 0, -1, -2, 0], 1),
            NamedSystem::Zen => ([1, 1, 2, 2, 2, 1, 0, 0, -2, -1], 1),
            NamedSystem::Halves => ([1, 2, 2, 3, 2, 1, 0, -1, -2, -2], 2),
        };
        Self { tags, parts_per_point, name: Some(name) }
    }

    fn parse(text: &str) -> Result<Self, Fault> {
        const EXAMPLE: &str = "give one tag each for 2 to 9, the tens and the ace, as in 1 1 1 1 1 0 0 0 -1 -1";
        if !text.contains(|c: char| c.is_whitespace() || c == ',') || text.starts_with(char::is_alphabetic) {
            let fault = Fault::unknown("name", text, Word::names(NamedSystem::WORDS));
            return Err(Fault { fix: format!("{} (or {EXAMPLE})", fault.fix), ..fault });
        }
        let tags: Vec<BigRational> = numbers(text)?.iter().map(Number::to_ratio).collect();
        let tags = <[_; RANKS]>::try_from(tags)
            .map_err(|tags| Fault::new(format!("{} has {} tags, not ten", quoted(text), tags.len()), EXAMPLE))?;
        let parts = tags.iter().fold(1.into(), |parts, tag| tag.denom().lcm(&parts));
        let limit = BigRational::from_integer(TAG_LIMIT.into());
        if parts > TAG_LIMIT.into() || tags.iter().any(|tag| *tag > limit || *tag < -&limit) {
            let cause = format!("{} has tags beyond ±{TAG_LIMIT}, or finer than 1/{TAG_LIMIT}", quoted(text));
            return Err(Fault::new(cause, "round the tags; the fewer values they take, the less work they are"));
        }
        let tags = tags.map(|tag| (tag * &parts).to_i32().expect("it is within the limits"));
        Ok(Self { tags, parts_per_point: parts.to_i32().expect("it is within the limits"), name: None })
    }
}

const SYSTEMS: OpenDomain = OpenDomain {
    words: NamedSystem::WORDS,
    others: "ten tags from the two to the ace, with spaces between them",
    text: OpenText::Checked(|text| Tags::parse(text).map(drop)),
};

parameter_value!(Tags: Domain::Open(&SYSTEMS), |value, _| {
    NamedSystem::from_value(value).map_or_else(|| Self::parse(&value.to_string()).expect(IN_DOMAIN), Self::of)
});

/// A ramp.
pub(crate) struct Bets {
    /// One at least: for the count `from`, and for each above.
    pub(super) units: Vec<f64>,
    pub(super) from: i64,
}

impl Bets {
    pub(super) fn at(&self, count: i64) -> f64 {
        self.units[((count - self.from).max(0) as usize).min(self.units.len() - 1)]
    }

    fn parse(text: &str) -> Result<Self, Fault> {
        let bets: Vec<f64> = numbers(text)?.iter().map(Number::to_f64).collect();
        if bets.is_empty() || bets.iter().any(|bet| !(0.0..=BET_LIMIT).contains(bet)) {
            let cause = format!("{} is no list of bets from 0 to 1,000,000,000", quoted(text));
            return Err(Fault::new(cause, "give the bet for each count, as in 1 2 4 8"));
        }
        Ok(Self { units: bets, from: 0 })
    }
}

const RAMPS: OpenDomain = OpenDomain {
    words: &[],
    others: "numbers with spaces between them, such as 1 2 4 8",
    text: OpenText::Checked(|text| Bets::parse(text).map(drop)),
};

parameter_value!(Bets: Domain::Open(&RAMPS), |value, _| Self::parse(&value.to_string()).expect(IN_DOMAIN));

/// Numbers with spaces between them. `1,2` could be one number or two, so no comma is read.
fn numbers(text: &str) -> Result<Vec<Number>, Fault> {
    let number = |item: &str| {
        let reading = spelling::number(item).ok().filter(|reading| reading.if_grouped.is_none() && !item.contains(','));
        let reading = reading.filter(|reading| matches!(reading.notation, Notation::Decimal(_) | Notation::Fraction));
        reading.map(|reading| reading.number).ok_or_else(|| {
            let fix = "put spaces between the numbers, and write them as 2, -1.5 or 1/2, with no mark for thousands";
            Fault::new(format!("{} is not plainly one number", quoted(item)), fix)
        })
    };
    text.split_whitespace().map(number).collect()
}

/// The value of `index_plays`.
#[derive(Clone)]
pub(crate) enum PlaysChoice {
    All,
    /// From a sheet, or none.
    Listed(Arc<Vec<IndexPlay>>),
}

const PLAYS: OpenDomain = OpenDomain {
    words: &[Word::NONE.phrased("no index plays"), Word::new("all").phrased("the best play at each count")],
    others: "the path of a sheet",
    text: OpenText::Path(|file| Ok(Arc::new(index_plays::read(file)?))),
};

parameter_value!(PlaysChoice: Domain::Open(&PLAYS), |value, files| match value {
    Value::Word(_, "all") => Self::All,
    Value::Word(..) => Self::Listed(Arc::default()),
    path => Self::Listed(files.get(&path.to_string())),
});
