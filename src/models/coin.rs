use super::{Cache, Cost, Model, Trials, set_mean, set_share};
use crate::games::coin::{Chance, Rules};
use crate::play::{self, Estimate, Tally};
use crate::table::{Cell, Declaration, Domain, Job, Output, Parameter, Point, Unit, Wanted};
use crate::value::Number;

pub const STONES: usize = 0;
pub const P: usize = 1;
pub const Q: usize = 2;
const FIRST: usize = 3;
const LAST_STONE: usize = 4;
const INFORMED: usize = 5;

const ALICE_WINS: usize = 0;
const BOB_WINS: usize = 1;
const EXPECTED_FLIPS: usize = 3;

pub const MOST_STONES: u64 = 10_u64.pow(18);

pub static DECLARATION: Declaration = Declaration {
    name: "coin",
    about: "Alice and Bob take turns to flip a coin, and heads takes a stone from a pile. Each can sway the coin, and \
            wishes for the side that would serve them.",
    parameters: &[
        Parameter::new(
            "stones",
            "Stones in the pile",
            "The size of the pile at the start.",
            Domain::Whole { least: 1, most: MOST_STONES as i64 },
        ),
        Parameter::new(
            "p",
            "Alice's control of the coin (p)",
            "The chance that Alice's flip lands as she wishes.",
            Domain::Chance,
        ),
        Parameter::new(
            "q",
            "Bob's control of the coin (q)",
            "The chance that Bob's flip lands as he wishes.",
            Domain::Chance,
        ),
        Parameter::new("first", "First to flip", "Who flips first.", Domain::Words(&[("alice", &[]), ("bob", &[])]))
            .or("alice"),
        Parameter::new(
            "last_stone",
            "The last stone",
            "What taking the last stone does.",
            Domain::Words(&[("wins", &["win"]), ("loses", &["lose"])]),
        )
        .or("wins"),
        Parameter::new(
            "informed",
            "Players know their control",
            "Whether a player whose chance is under one half knows it, and wishes for the other side.",
            Domain::Flag,
        )
        .or("false"),
    ],
    keys: &[],
    outputs: &[
        Output::new("alice_wins", "Chance that Alice wins", "The chance that Alice wins.", Unit::Chance),
        Output::new("bob_wins", "Chance that Bob wins", "The chance that Bob wins.", Unit::Chance),
        Output::new(
            "never_ends",
            "Chance that it never ends",
            "The chance that the game goes on for ever.",
            Unit::Chance,
        )
        .beyond_play(),
        Output::new(
            "expected_flips",
            "Expected flips",
            "The mean number of flips; empty if the game never ends.",
            Unit::Mean,
        ),
        Output::new(
            "wish",
            "Wish for the top stone",
            "What both players want of the top stone.",
            Unit::Word(&[("take", &[]), ("leave", &[])]),
        ),
    ],
};

#[inline]
pub fn chance(number: &Number) -> Chance {
    Chance { yes: number.to_f64(), no: number.complement_f64() }
}

#[inline(always)]
fn rules(point: Point) -> Rules {
    Rules {
        stones: point.whole(STONES),
        alice: chance(point.number(P)),
        bob: chance(point.number(Q)),
        alice_first: point.choice(FIRST, &[true, false]),
        last_stone_wins: point.choice(LAST_STONE, &[true, false]),
        informed: point.flag(INFORMED),
    }
}

fn expected_flips(rules: Rules) -> f64 {
    rules.solve(true).map_or(f64::INFINITY, |ending| ending.expected_flips)
}

pub struct Coin;

impl Model for Coin {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn is_uniform(&self) -> bool {
        true
    }

    fn cost(&self, _: Point) -> Cost {
        Cost { shared: 0.0, own: 20.0 }
    }

    fn draws_per_trial(&self, job: &mut Job, _: &mut Cache) -> f64 {
        expected_flips(rules(job.point))
    }

    fn evaluate(&self, jobs: &mut [Job], wanted: Wanted, _: &mut Cache) {
        for job in jobs {
            let rules = rules(job.point);
            let ending = rules.solve(wanted.has(EXPECTED_FLIPS));
            let [alice, bob, never] =
                ending.map_or([0.0, 0.0, 1.0], |ending| [ending.alice_wins, ending.bob_wins, 0.0]).map(Cell::real);
            let flips = ending.map(|ending| ending.expected_flips).into();
            let wish = Cell::whole(usize::from(!rules.wants_top_stone()));
            job.only_row().set([alice, bob, never, flips, wish]);
        }
    }

    fn simulate(&self, job: &mut Job, trials: &Trials, _: &mut Cache) {
        let (rules, mut stream) = (rules(job.point), trials.seed.stream(&[]));
        let (mut alice_won, mut flips) = (0, Tally::default());
        for _ in 0..trials.count {
            let (won, flipped) = play::coin::play(&rules, &mut stream);
            alice_won += u64::from(won);
            flips.add(flipped as f64);
        }
        let mut row = job.only_row();
        set_share(&mut row, ALICE_WINS, Estimate::of_count(alice_won, trials.count));
        set_share(&mut row, BOB_WINS, Estimate::of_count(trials.count - alice_won, trials.count));
        // Flips have no upper bound, but their tail falls off on the scale of the slowest stone.
        let slowest_stone = expected_flips(Rules { stones: rules.stones.min(2), ..rules });
        set_mean(&mut row, EXPECTED_FLIPS, flips.estimate(), flips.range() + 4.0 * slowest_stone);
    }
}
