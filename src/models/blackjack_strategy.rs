use super::blackjack::{self, ACTION_WORDS, PARAMETERS, at_table, gain_span, rules, shown_deal, with_games};
use super::shoe::{UPCARD, draws_under, peek, shoe};
use super::{Cache, Cost, Model, Trials, set_mean};
use crate::error::Fault;
use crate::games::blackjack::{Action, Gains, Game, Hand, RANKS, Rank, Shoe, two_card_hands};
use crate::play::Tally;
use crate::play::cards::Pack;
use crate::table::{Cell, Choice, Declaration, Domain, Job, Output, Parameter, Point, Unit, Wanted};

const GAIN: usize = 3;

const SOFT_13: usize = 15;
const PAIR_2: usize = 23;

#[rustfmt::skip]
const HAND_WORDS: &[Choice] = &[
    ("hard 5", &[]), ("hard 6", &[]), ("hard 7", &[]), ("hard 8", &[]), ("hard 9", &[]),
    ("hard 10", &[]), ("hard 11", &[]), ("hard 12", &[]), ("hard 13", &[]), ("hard 14", &[]),
    ("hard 15", &[]), ("hard 16", &[]), ("hard 17", &[]), ("hard 18", &[]), ("hard 19", &[]),
    ("soft 13", &[]), ("soft 14", &[]), ("soft 15", &[]), ("soft 16", &[]), ("soft 17", &[]),
    ("soft 18", &[]), ("soft 19", &[]), ("soft 20", &[]), ("pair 2", &[]), ("pair 3", &[]),
    ("pair 4", &[]), ("pair 5", &[]), ("pair 6", &[]), ("pair 7", &[]), ("pair 8", &[]),
    ("pair 9", &[]), ("pair 10", &["pair T", "pair J", "pair Q", "pair K"]), ("pair A", &["pair ace"]),
];

const CODES: &[Choice] =
    &[("S", &[]), ("H", &[]), ("P", &[]), ("Ds", &[]), ("Dh", &[]), ("Dp", &[]), ("Rs", &[]), ("Rh", &[]), ("Rp", &[])];

static DECLARATION: Declaration = Declaration {
    name: "blackjack-strategy",
    about: "The strategy card: the best first action for each kind of hand, with gains averaged over its two-card hands.",
    parameters: &PARAMETERS,
    keys: &[
        Parameter::new(
            "hand",
            "Player's hand",
            "The kind of hand. Pairs count only in their own rows.",
            Domain::Words(HAND_WORDS),
        ),
        UPCARD,
    ],
    outputs: &[
        Output::new("best", "Best action", "The action with the greatest mean gain.", Unit::Word(ACTION_WORDS)),
        Output::new(
            "otherwise",
            "Action otherwise",
            "Where the best is to double or surrender, the best of stand, hit and split.",
            Unit::Word(ACTION_WORDS),
        ),
        Output::new(
            "code",
            "Action",
            "S stand, H hit, P split, D double, R surrender; a small letter says what to do otherwise.",
            Unit::Word(CODES),
        ),
        Output::new(
            "gain",
            "Gain of the best action",
            "The expected gain of the best action, per first bet.",
            Unit::Gain,
        ),
    ],
};

/// The row of a two-card hand. A blackjack has none.
fn kind((first, second): (Rank, Rank)) -> Option<usize> {
    let hand = Hand::of([first, second]);
    match usize::from(hand.total()) {
        _ if first == second => Some(PAIR_2 + first),
        21 => None,
        total if hand.is_soft() => Some(SOFT_13 + total - 13),
        total => Some(total - 5),
    }
}

/// A row's two-card hands.
fn hands_in(shoe: Shoe, peek: bool, row: usize, upcard: Rank) -> impl Iterator<Item = (Rank, Rank)> {
    static BY_KIND: std::sync::LazyLock<Vec<Vec<(Rank, Rank)>>> = std::sync::LazyLock::new(|| {
        (0..HAND_WORDS.len()).map(|row| two_card_hands().filter(|&hand| kind(hand) == Some(row)).collect()).collect()
    });
    BY_KIND[row].iter().copied().filter(move |&hand| shown_deal(&shoe, peek, upcard, hand).is_some())
}

fn mean_gains(game: &Game, upcard: Rank, hands: impl Iterator<Item = (Rank, Rank)>) -> Gains {
    let (mut totals, mut chance) = (Gains::default(), 0.0);
    for deal in hands.filter_map(|(first, second)| game.deal(upcard, first, second)) {
        chance += deal.chance;
        for (total, gain) in totals.0.iter_mut().zip(deal.gains.0) {
            *total = gain.map(|gain| total.unwrap_or(0.0) + deal.chance * gain);
        }
    }
    Gains(totals.0.map(|total| total.map(|total| total / chance)))
}

fn code(best: Action, otherwise: Action) -> usize {
    let plain = if otherwise == Action::Split { 2 } else { otherwise as usize };
    match best {
        Action::Double => 3 + plain,
        Action::Surrender => 6 + plain,
        _ => plain,
    }
}

/// How many ways two real cards make this hand, once the upcard is out.
fn ways(shoe: &Shoe, upcard: Rank, (first, second): (Rank, Rank)) -> u64 {
    let cards = |rank: Rank, taken: &[Rank]| {
        u64::from(shoe.counts[rank])
            - taken.iter().filter(|&&other| other == rank && !shoe.is_infinite()).count() as u64
    };
    cards(first, &[upcard]) * cards(second, &[upcard, first])
}

pub struct Strategy;

impl Model for Strategy {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn shares_work(&self) -> bool {
        true
    }

    fn most_rows(&self, _: Point, _: u64) -> Result<u64, Fault> {
        Ok((HAND_WORDS.len() * RANKS) as u64)
    }

    fn check(&self, point: Point) -> Result<(), Fault> {
        blackjack::check(point)
    }

    fn list_rows(&self, point: Point, add: &mut dyn FnMut(&[Cell])) {
        let (shoe, peek) = (shoe(point), peek(point));
        for row in 0..HAND_WORDS.len() {
            let upcards = (0..RANKS).filter(|&upcard| hands_in(shoe, peek, row, upcard).next().is_some());
            upcards.for_each(|upcard| add(&[row, upcard].map(Cell::whole)));
        }
    }

    fn cost(&self, point: Point) -> Cost {
        blackjack::cost(point)
    }

    fn draws_per_trial(&self, job: &mut Job, _: &mut Cache) -> f64 {
        let (shoe, rules) = (shoe(job.point), rules(job.point));
        let slowest = |row: usize, upcard: Rank| {
            let left =
                hands_in(shoe, rules.peek, row, upcard).map(|(first, second)| shoe.less(&Hand::of([first, second])));
            left.map(|left| draws_under(&left, upcard, rules.decides_after_peek())).fold(0.0, f64::max)
        };
        job.rows().map(|row| 2.0 + slowest(row.key(0), row.key(1))).sum()
    }

    fn evaluate(&self, jobs: &mut [Job], _: Wanted, cache: &mut Cache) {
        with_games(jobs, cache, |job, game| {
            let shoe = shoe(job.point);
            for mut row in job.rows() {
                let gains = mean_gains(game, row.key(1), hands_in(shoe, game.rules.peek, row.key(0), row.key(1)));
                let best = gains.best();
                let has_fallback = matches!(best, Action::Double | Action::Surrender);
                let otherwise =
                    if has_fallback { gains.without(Action::Double).without(Action::Surrender).best() } else { best };
                let shown = if has_fallback { Cell::whole(otherwise as usize) } else { Cell::EMPTY };
                row.set([
                    Cell::whole(best as usize),
                    shown,
                    Cell::whole(code(best, otherwise)),
                    gains.0[best as usize].into(),
                ]);
            }
        });
    }

    fn simulate(&self, job: &mut Job, trials: &Trials, cache: &mut Cache) {
        at_table(job, cache, |job, table| {
            let (shoe, rules) = (shoe(job.point), &table.game.rules);
            for mut row in job.rows() {
                let (kind, upcard) = (row.key(0), row.key(1));
                let action = mean_gains(table.game, upcard, hands_in(shoe, rules.peek, kind, upcard)).best();
                let seat = |hand @ (first, second)| {
                    let cards = [upcard, first, second];
                    (ways(&shoe, upcard, hand), cards, Pack::new(&shoe, &cards, trials.seed.stream(&cards)))
                };
                let mut seats: Vec<_> = hands_in(shoe, rules.peek, kind, upcard).map(seat).collect();
                let all_ways = seats.iter().map(|(ways, ..)| ways).sum();
                let (mut stream, mut gains) = (trials.seed.stream(&[kind, upcard]), Tally::default());
                for _ in 0..trials.count {
                    let mut way = stream.below(all_ways);
                    let passes =
                        |(ways, ..): &&mut (u64, _, _)| way.checked_sub(*ways).inspect(|&rest| way = rest).is_none();
                    let (_, cards, pack) = seats.iter_mut().find(passes).expect("the way is one of them");
                    gains.add(table.round_from(pack, *cards, action).gain);
                }
                set_mean(&mut row, GAIN, gains.estimate(), gain_span(rules, action));
            }
        });
    }
}
