//! The model `coin`: who wins, and after how many flips on average. `coin-length` shares its parameters.

mod length;

use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::declare::{Numbers, Parameter, Parameters, Word, parameters, results, words};
use crate::error::{Fault, with_commas};
use crate::games::coin::{self, Chance, CoinRules};
use crate::games::sim::Tally;
use crate::models::{Cache, Cost, Job, Model, Request, Trials, TypedModel, model};
use crate::value::Number;

pub(super) const MODELS: &[&dyn Model] = &[model::<Coin>(), model::<length::CoinLength>()];

pub(crate) const MOST_STONES: u64 = 10_u64.pow(18);

/// A fraction gains digits with each stone or flip.
const MOST_WITH_FRACTIONS: u64 = 1_000;

words! {
    pub(crate) enum Flipper {
        Alice = Word::new("alice").shown("Alice"),
        Bob = Word::new("bob").shown("Bob"),
    }
}

words! {
    pub(crate) enum LastStone {
        Wins = Word::new("wins").or(&["win"]),
        Loses = Word::new("loses").or(&["lose"]),
    }
}

parameters! {
    #[derive(Clone)]
    pub(crate) struct CoinParameters {
        /// The size of the pile at the start.
        stones: u64 = "Stones in the pile".within(1, MOST_STONES as i64).setting_size().either("1 stone", "{} stones"),
        /// The chance that Alice's flip lands as she wishes.
        p: Number = "Alice's control of the coin (p)".of(Numbers::Chance, 0, 1).phrased("p = {}"),
        /// The chance that Bob's flip lands as he wishes.
        q: Number = "Bob's control of the coin (q)".of(Numbers::Chance, 0, 1).phrased("q = {}"),
        /// Who flips first.
        first: Flipper = "First to flip".or("alice").phrased("{} flips first"),
        /// What taking the last stone does.
        last_stone: LastStone = "The last stone".or("wins").phrased("the last stone {}"),
        /// Whether a player whose chance is under one half knows it, and wishes for the other side.
        informed: bool = "Players know their control"
            .or("false")
            .either("players know their control", "players do not know their control")
            .unlisted_at_default(),
    }
}

impl CoinParameters {
    #[inline(always)]
    fn rules(self) -> CoinRules<Number> {
        CoinRules {
            stones: self.stones,
            alice: self.p,
            bob: self.q,
            alice_first: self.first == Flipper::Alice,
            last_stone_wins: self.last_stone == LastStone::Wins,
            informed: self.informed,
        }
    }
}

/// The declaration of one of the coin's parameters.
pub(crate) fn coin_parameter(name: &str) -> &'static Parameter {
    CoinParameters::DECLARED.iter().find(|parameter| parameter.name == name).expect("the coin has this parameter")
}

#[inline(always)]
pub(crate) fn chance(number: &Number) -> Chance {
    Chance { yes: number.to_f64(), no: number.complement_f64() }
}

fn exact_chance(number: &Number) -> Chance<BigRational> {
    Chance { yes: number.to_ratio(), no: BigRational::one() - number.to_ratio() }
}

/// Refuses fractions for too many stones or flips, which the parameter `name` counts.
fn check_fractions_fit(name: &str, count: u64) -> Result<(), Fault> {
    if count <= MOST_WITH_FRACTIONS {
        return Ok(());
    }
    let (count, most) = (with_commas(count), with_commas(MOST_WITH_FRACTIONS));
    Err(Fault::new(
        format!("`{name}` is {count}, over the limit of {most} for exact fractions"),
        format!("lower `{name}`, or ask for decimals"),
    ))
}

words! {
    pub(crate) enum Wish { Take = Word::new("take"), Leave = Word::new("leave") }
}

results! {
    pub(crate) struct Coin {
        /// The chance that Alice wins.
        alice_wins: f64 as Chance = "Chance that Alice wins".with_fraction(),
        /// The chance that Bob wins.
        bob_wins: f64 as Chance = "Chance that Bob wins".with_fraction(),
        /// The chance that the game goes on for ever.
        never_ends: f64 as Chance = "Chance that it never ends".beyond_play().with_fraction(),
        /// The mean number of flips; empty if the game never ends.
        expected_flips: Option<f64> as Mean = "Expected flips".with_fraction(),
        /// What both players want of the top stone.
        wish: Wish = "Wish for the top stone",
    }
}

/// Infinite if the game never ends.
fn expected_flips(rules: CoinRules) -> f64 {
    rules.solve(true).map_or(f64::INFINITY, |ending| ending.expected_flips)
}

impl TypedModel for Coin {
    const NAME: &'static str = "coin";
    const ABOUT: &'static str = "Alice and Bob take turns to flip a coin, and heads takes a stone from a pile. Each can \
        sway the coin, and wishes for the side that would serve them.";
    const IS_UNIFORM: bool = true;

    type Parameters = CoinParameters;
    type Game = CoinRules<Number>;
    type Keys = ();

    fn most_rows(parameters: &CoinParameters, request: &Request) -> Result<u64, Fault> {
        if request.wants_any_fraction() {
            check_fractions_fit("stones", parameters.stones)?;
        }
        Ok(1)
    }

    #[inline(always)]
    fn game(parameters: CoinParameters) -> Result<Self::Game, Fault> {
        Ok(parameters.rules())
    }

    fn cost(_: &Self::Game, request: &Request) -> Cost {
        Cost::own(if request.wants_any_fraction() { 80_000.0 } else { 20.0 })
    }

    fn draws_per_trial(game: &Self::Game, _: &[()]) -> f64 {
        expected_flips(game.with_chances(chance))
    }

    #[inline(always)]
    fn evaluate(jobs: &mut [Job<Self>], request: &Request, _: &mut Cache) {
        let counts_flips = request.wants(Self::expected_flips);
        for job in jobs {
            let rules = job.game.with_chances(chance);
            let wish = if rules.wants_top_of(rules.stones) { Wish::Take } else { Wish::Leave };
            job.rows.only().set(match rules.solve(counts_flips) {
                Some(ending) => Self {
                    alice_wins: ending.alice_wins,
                    bob_wins: ending.bob_wins,
                    never_ends: 0.0,
                    expected_flips: Some(ending.expected_flips),
                    wish,
                },
                None => Self { alice_wins: 0.0, bob_wins: 0.0, never_ends: 1.0, expected_flips: None, wish },
            });
        }
    }

    fn add_fractions(job: &mut Job<Self>, _: &Request, _: &mut Cache) {
        let mut row = job.rows.only();
        let Some(ending) = job.game.with_chances(exact_chance).solve() else {
            row.set_fraction(Self::alice_wins, BigRational::zero());
            row.set_fraction(Self::bob_wins, BigRational::zero());
            return row.set_fraction(Self::never_ends, BigRational::one());
        };
        row.set_fraction(Self::alice_wins, ending.alice_wins);
        row.set_fraction(Self::bob_wins, ending.bob_wins);
        row.set_fraction(Self::never_ends, BigRational::zero());
        row.set_fraction(Self::expected_flips, ending.expected_flips);
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, _: &mut Cache) {
        let (rules, mut stream) = (job.game.with_chances(chance), trials.seed.stream(&[]));
        let (mut alice_won, mut flips) = (0, Tally::default());
        for _ in 0..trials.count {
            let (won, flipped) = coin::play(&rules, u64::MAX, &mut stream).expect("only games that end are played");
            alice_won += u64::from(won);
            flips.add(flipped as f64);
        }
        let mut row = job.rows.only();
        row.set_played_share(Self::alice_wins, trials.share(alice_won));
        row.set_played_share(Self::bob_wins, trials.share(trials.count - alice_won));
        // Flips have no upper bound, but their tail falls off on the scale of the slowest stone.
        let slowest_stone = expected_flips(CoinRules { stones: rules.stones.min(2), ..rules });
        row.set_played_mean(Self::expected_flips, flips.estimate(), flips.range() + 4.0 * slowest_stone);
    }
}
