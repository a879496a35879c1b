use super::blackjack::{self, ACTION_WORDS, PARAMETERS, at_table, gain_span, rules, shown_deal, with_games};
use super::shoe::{RANK_WORDS, UPCARD, draws_under, peek, shoe};
use super::{Cache, Cost, Model, Trials, set_mean, set_share};
use crate::error::Fault;
use crate::games::blackjack::{Action, Hand, RANKS, Rank, two_card_hands};
use crate::play::cards::{Pack, rank};
use crate::play::{Estimate, Tally};
use crate::table::{Cell, Declaration, Domain, Job, Output, Parameter, Point, RowMut, Unit, Wanted};

const CHANCE: usize = 0;
const GAIN_STAND: usize = 1;

static DECLARATION: Declaration = Declaration {
    name: "blackjack-hands",
    about: "What each action gains with each two-card hand, per first bet. Gains are after the peek, unless there is none \
            or surrender is early.",
    parameters: &PARAMETERS,
    keys: &[
        UPCARD,
        Parameter::new(
            "card_1",
            "Higher card",
            "The higher of the player's two cards; an ace is the highest.",
            Domain::Words(RANK_WORDS),
        ),
        Parameter::new("card_2", "Lower card", "The lower of the player's two cards.", Domain::Words(RANK_WORDS)),
    ],
    outputs: &[
        Output::new(
            "chance",
            "Chance of the deal",
            "The chance of this upcard and these two cards, before any peek.",
            Unit::Chance,
        ),
        Output::new("gain_stand", "Gain by standing", "The expected gain of standing.", Unit::Gain),
        Output::new(
            "gain_hit",
            "Gain by hitting",
            "The expected gain of hitting, and playing on at best; empty on 21.",
            Unit::Gain,
        ),
        Output::new(
            "gain_double",
            "Gain by doubling",
            "The expected gain of doubling; empty where not allowed.",
            Unit::Gain,
        ),
        Output::new(
            "gain_split",
            "Gain by splitting",
            "The expected gain of splitting, over all its hands; empty where not allowed.",
            Unit::Gain,
        ),
        Output::new(
            "gain_surrender",
            "Gain by surrendering",
            "The expected gain of surrendering; empty where not allowed.",
            Unit::Gain,
        ),
        Output::new("best", "Best action", "The action with the greatest gain.", Unit::Word(ACTION_WORDS)),
    ],
};

fn cards(row: &RowMut) -> [Rank; 3] {
    [row.key(0), row.key(1), row.key(2)]
}

/// How often each upcard came with each higher and lower card.
fn count_deals(mut pack: Pack, trials: u64) -> Vec<[[u64; RANKS]; RANKS]> {
    let mut dealt = vec![[[0; RANKS]; RANKS]; RANKS];
    for _ in 0..trials {
        pack.gather();
        let [first, upcard, second] = [pack.deal(), pack.deal(), pack.deal()].map(rank);
        dealt[upcard][first.max(second)][first.min(second)] += 1;
    }
    dealt
}

pub struct Hands;

impl Model for Hands {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn shares_work(&self) -> bool {
        true
    }

    fn most_rows(&self, _: Point, _: u64) -> Result<u64, Fault> {
        Ok(550)
    }

    fn check(&self, point: Point) -> Result<(), Fault> {
        blackjack::check(point)
    }

    fn list_rows(&self, point: Point, add: &mut dyn FnMut(&[Cell])) {
        let (shoe, peek) = (shoe(point), peek(point));
        for upcard in 0..RANKS {
            let shown = two_card_hands().filter(|&hand| shown_deal(&shoe, peek, upcard, hand).is_some());
            shown.for_each(|(first, second)| add(&[upcard, first, second].map(Cell::whole)));
        }
    }

    fn cost(&self, point: Point) -> Cost {
        blackjack::cost(point)
    }

    fn draws_per_trial(&self, job: &mut Job, _: &mut Cache) -> f64 {
        let (shoe, after_peek) = (shoe(job.point), rules(job.point).decides_after_peek());
        let draws = |[upcard, first, second]: [Rank; 3]| {
            1.0 + draws_under(&shoe.less(&Hand::of([first, second])), upcard, after_peek)
        };
        job.rows().map(|row| 3.0 * draws(cards(&row))).sum()
    }

    fn evaluate(&self, jobs: &mut [Job], _: Wanted, cache: &mut Cache) {
        with_games(jobs, cache, |job, game| {
            for mut row in job.rows() {
                let [upcard, first, second] = cards(&row);
                let deal = game.deal(upcard, first, second).expect("a row's deal can occur");
                let [stand, hit, double, split, surrender] = deal.gains.0.map(Cell::from);
                row.set([
                    Cell::real(deal.chance),
                    stand,
                    hit,
                    double,
                    split,
                    surrender,
                    Cell::whole(deal.best as usize),
                ]);
            }
        });
    }

    fn simulate(&self, job: &mut Job, trials: &Trials, cache: &mut Cache) {
        at_table(job, cache, |job, table| {
            let shoe = shoe(job.point);
            let dealt = trials
                .wanted
                .has(CHANCE)
                .then(|| count_deals(Pack::new(&shoe, &[], trials.seed.stream(&[])), trials.count));
            for mut row in job.rows() {
                let cards @ [upcard, first, second] = cards(&row);
                if let Some(dealt) = &dealt {
                    set_share(&mut row, CHANCE, Estimate::of_count(dealt[upcard][first][second], trials.count));
                }
                for action in Action::ALL {
                    let output = GAIN_STAND + action as usize;
                    if trials.wanted.has(output) && row.result(output).is_some() {
                        let mut pack = Pack::new(&shoe, &cards, trials.seed.stream(&[upcard, first, second, output]));
                        let mut gains = Tally::default();
                        (0..trials.count).for_each(|_| gains.add(table.round_from(&mut pack, cards, action).gain));
                        set_mean(&mut row, output, gains.estimate(), gain_span(&table.game.rules, action));
                    }
                }
            }
        });
    }
}
