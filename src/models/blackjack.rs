//! The `blackjack` model, and what the three player models have in common.

use super::shoe::{self, can_show, peek, shoe, soft_17};
use super::{Cache, Cost, Model, Trials, joined, set_mean};
use crate::error::Fault;
use crate::games::blackjack::{Action, DoubleOn, Game, Rank, Rules, Shoe, Surrender};
use crate::play::blackjack::Table;
use crate::play::cards::Pack;
use crate::play::{RatioTally, Tally};
use crate::table::{Cell, Choice, Declaration, Domain, Job, Output, Parameter, Point, Unit, Wanted};

const BLACKJACK_PAYS: usize = 13;
const DOUBLE_ON: usize = 14;
const DOUBLE_AFTER_SPLIT: usize = 15;
const SPLIT_HANDS: usize = 16;
const RESPLIT_ACES: usize = 17;
const HIT_SPLIT_ACES: usize = 18;
const SURRENDER: usize = 19;
const SURRENDER_TO_ACE: usize = 20;

pub const ACTION_WORDS: &[Choice] =
    &[("stand", &[]), ("hit", &[]), ("double", &[]), ("split", &[]), ("surrender", &[])];

pub const PARAMETERS: [Parameter; 21] = joined(
    shoe::PARAMETERS,
    [
        Parameter::new(
            "blackjack_pays",
            "Blackjack pays",
            "What a blackjack wins, per bet.",
            Domain::Payout { least: 1, most: 10 },
        )
        .or("1.5"),
        Parameter::new(
            "double_on",
            "Doubling allowed on",
            "Which two cards may be doubled. The ranges are hard totals.",
            Domain::Words(&[
                ("any", &["any two", "DA2"]),
                ("9_to_11", &["9 11", "D9"]),
                ("10_to_11", &["10 11", "D10"]),
                ("none", &["no", "false"]),
            ]),
        )
        .or("any"),
        Parameter::new(
            "double_after_split",
            "Double after split",
            "Whether a split hand may be doubled.",
            Domain::Flag,
        )
        .or("true"),
        Parameter::new(
            "split_hands",
            "Hands by splitting",
            "The most hands that splitting may make; 1 is no splitting.",
            Domain::Whole { least: 1, most: 4 },
        )
        .or("4"),
        Parameter::new("resplit_aces", "Resplit aces", "Whether aces may be split more than once.", Domain::Flag)
            .or("false"),
        Parameter::new(
            "hit_split_aces",
            "Hit split aces",
            "Whether a split ace is played like any hand, rather than getting one card.",
            Domain::Flag,
        )
        .or("false"),
        Parameter::new(
            "surrender",
            "Surrender",
            "Whether two cards may be given up for half the bet. With late, a dealer blackjack still takes all of it.",
            Domain::Words(&[("none", &["no", "false", "NS"]), ("late", &["LS"]), ("early", &["ES"])]),
        )
        .or("none"),
        Parameter::new(
            "surrender_to_ace",
            "Surrender to an ace",
            "Whether surrender is also offered against an ace.",
            Domain::Flag,
        )
        .or("true"),
    ],
);

static DECLARATION: Declaration = Declaration {
    name: "blackjack",
    about: "One round of blackjack off the top of the shoe, with the best play for the exact cards held and no insurance.",
    parameters: &PARAMETERS,
    keys: &[],
    outputs: &[
        Output::new("house_edge", "House edge", "The player's mean loss per first bet.", Unit::Gain),
        Output::new("hands_won", "Hands won", "The share of hands won. Each split hand counts as one.", Unit::Chance),
        Output::new("hands_pushed", "Hands pushed", "The share of hands that tie.", Unit::Chance),
        Output::new("hands_lost", "Hands lost", "The share of hands lost, bust or surrendered.", Unit::Chance),
        Output::new("hands_bust", "Hands bust", "The share of hands in which the player goes over 21.", Unit::Chance),
        Output::new("hands_per_round", "Hands per round", "The mean number of hands played in a round.", Unit::Mean),
    ],
};

fn split_hands(point: Point) -> usize {
    point.whole(SPLIT_HANDS) as usize
}

pub fn rules(point: Point) -> Rules {
    Rules {
        peek: peek(point),
        blackjack_pays: point.number(BLACKJACK_PAYS).to_f64(),
        double_on: point
            .choice(DOUBLE_ON, &[DoubleOn::Any, DoubleOn::NineToEleven, DoubleOn::TenToEleven, DoubleOn::None]),
        double_after_split: point.flag(DOUBLE_AFTER_SPLIT),
        split_hands: split_hands(point),
        resplit_aces: point.flag(RESPLIT_ACES),
        hit_split_aces: point.flag(HIT_SPLIT_ACES),
        surrender: point.choice(SURRENDER, &[Surrender::None, Surrender::Late, Surrender::Early]),
        surrender_to_ace: point.flag(SURRENDER_TO_ACE),
    }
}

/// A hand takes at most 30 points, and the dealer needs 17.
pub fn check(point: Point) -> Result<(), Fault> {
    let shorter = |fault: Fault| Fault { fix: format!("{}; a lower `split_hands` needs fewer", fault.fix), ..fault };
    shoe::check(point, 0, "")?;
    shoe::check(point, 17 + 30 * split_hands(point) as u32, "a round").map_err(shorter)
}

pub fn cost(point: Point) -> Cost {
    let (depth, shoe) = ([1.0, 2.0, 4.0, 5.0][split_hands(point) - 1], shoe(point));
    // Fitted to timings. Short shoes differ twentyfold, so equal numbers of them are not equal work.
    let hands = if shoe.is_infinite() { 1100 } else { 60 + shoe.live_hands() };
    Cost { shared: 900.0 * depth * f64::from(hands), own: 20_000.0 + 5000.0 * depth }
}

/// The chance of a deal that has a row, and the shoe less the player's cards.
pub fn shown_deal(shoe: &Shoe, peek: bool, upcard: Rank, (first, second): (Rank, Rank)) -> Option<(f64, Shoe)> {
    shoe.deal(upcard, first, second).filter(|(_, left)| can_show(left, upcard, peek))
}

/// How far apart two rounds that start with an action can end.
pub fn gain_span(rules: &Rules, action: Action) -> f64 {
    match action {
        Action::Stand => rules.blackjack_pays.max(2.0),
        Action::Hit | Action::Surrender => 2.0,
        Action::Double => 4.0,
        Action::Split => 4.0 * rules.split_hands as f64,
    }
}

/// Hands each job its game, analysing each shoe once however the jobs are ordered.
pub fn with_games(jobs: &mut [Job], cache: &mut Cache, mut fill: impl FnMut(&mut Job, &Game)) {
    let mut by_shoe: Vec<_> = jobs.iter_mut().map(|job| ((shoe(job.point), soft_17(job.point)), job)).collect();
    by_shoe.sort_by_key(|((shoe, soft_17), _)| (shoe.counts, shoe.step, *soft_17 as u8));
    for alike in by_shoe.chunk_by_mut(|a, b| a.0 == b.0) {
        let (shoe, soft_17) = alike[0].0;
        let most_hands = alike.iter().map(|(_, job)| split_hands(job.point)).max().unwrap_or(1);
        cache.analysis.take_if(|analysis| !analysis.serves(shoe, soft_17, most_hands));
        let analysis = cache
            .analysis
            .get_or_insert_with(|| cache.analyst.get_or_insert_default().analyse(shoe, soft_17, most_hands));
        for (_, job) in alike {
            let game = Game::new(analysis, rules(job.point));
            fill(job, &game);
        }
    }
}

/// Seats a job's player at a table.
pub fn at_table(job: &mut Job, cache: &mut Cache, mut play: impl FnMut(&mut Job, &Table)) {
    with_games(std::slice::from_mut(job), cache, |job, game| play(job, &Table { game, soft_17: soft_17(job.point) }));
}

pub struct Blackjack;

impl Model for Blackjack {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn shares_work(&self) -> bool {
        true
    }

    fn check(&self, point: Point) -> Result<(), Fault> {
        check(point)
    }

    fn cost(&self, point: Point) -> Cost {
        cost(point)
    }

    fn draws_per_trial(&self, _: &mut Job, _: &mut Cache) -> f64 {
        6.0
    }

    fn evaluate(&self, jobs: &mut [Job], _: Wanted, cache: &mut Cache) {
        with_games(jobs, cache, |job, game| {
            let summary = game.summary();
            let [won, pushed, lost, bust] = summary.shares;
            job.only_row().set([summary.house_edge, won, pushed, lost, bust, summary.hands_per_round].map(Cell::real));
        });
    }

    fn simulate(&self, job: &mut Job, trials: &Trials, cache: &mut Cache) {
        at_table(job, cache, |job, table| {
            let mut pack = Pack::new(&shoe(job.point), &[], trials.seed.stream(&[]));
            let (mut losses, mut hands, mut shares) = (Tally::default(), Tally::default(), [RatioTally::default(); 4]);
            for _ in 0..trials.count {
                let round = table.round(&mut pack);
                losses.add(-round.gain);
                hands.add(round.hands_played().into());
                shares
                    .iter_mut()
                    .zip(round.hands)
                    .for_each(|(share, counted)| share.add(counted, round.hands_played()));
            }
            let (rules, mut row) = (&table.game.rules, job.only_row());
            let most_hands = rules.split_hands as f64;
            set_mean(&mut row, 0, losses.estimate(), 2.0 * most_hands + rules.blackjack_pays.max(2.0 * most_hands));
            for (place, share) in shares.iter().enumerate() {
                set_mean(&mut row, 1 + place, share.estimate(), most_hands);
            }
            set_mean(&mut row, 5, hands.estimate(), most_hands - 1.0);
        });
    }
}
