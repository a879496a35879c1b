//! The models `blackjack-count` and `blackjack-ramp`: a counter's round at each count, and over all of them.

use super::cost::most_counts;
use super::parameters::{Bets, CountKey, PlaysParameters};
use super::{Counting, Leeway, Played, by_count, mean, share};
use crate::declare::{parameters, results};
use crate::error::Fault;
use crate::games::blackjack::Action;
use crate::games::blackjack::outcomes::net_range;
use crate::games::counting::sim::Totals;
use crate::games::sim::Tally;
use crate::models::blackjack::without_dust;
use crate::models::{Cache, Cost, Job, Request, Trials, TypedModel};

/// How far apart two rounds can end, insurance included.
fn span_of_net(counting: &Counting) -> f64 {
    let (least, most) = net_range(&counting.player.rules, &Action::ALL);
    most - least + 1.5
}

fn std_dev(mean: f64, mean_square: f64) -> f64 {
    // A root would make much of the dust on a round that can end in only one way.
    let variance = mean_square - mean * mean;
    if variance < 1e-13 * mean_square { 0.0 } else { variance.sqrt() }
}

/// The standard deviation of the values that so many rounds gave, as a ratio.
fn spread(totals: Totals, rounds: f64) -> [f64; 2] {
    [std_dev(totals.value, totals.square * rounds), rounds]
}

results! {
    pub(crate) struct EdgeByCount {
        /// The share of the rounds that start at this count.
        chance: f64 as Chance = "Share of the rounds".weighing_rows(),
        /// The player's mean loss per first bet in those rounds.
        house_edge: f64 as Gain = "House edge",
        /// The standard deviation of their net win, per first bet.
        std_dev: Option<f64> as Mean = "Standard deviation".on_request(),
    }
}

impl TypedModel for EdgeByCount {
    const NAME: &'static str = "blackjack-count";
    const ABOUT: &'static str = "A round of blackjack at each count, summed over every shoe. It is exact at `cards_left`. \
        Under `penetration` each depth and count is exact, and a Markov chain models how often a round starts there.";
    const SHARES_WORK: bool = true;

    type Parameters = PlaysParameters;
    type Game = Counting;
    type Keys = CountKey;

    fn most_rows(parameters: &PlaysParameters, request: &Request) -> Result<u64, Fault> {
        most_counts(parameters.counting(), request.wants(Self::std_dev), request)
    }

    fn game(parameters: PlaysParameters) -> Result<Counting, Fault> {
        parameters.counting()
    }

    fn list_rows(counting: &Counting, add: impl FnMut(CountKey)) {
        counting.counts().map(|count| CountKey { count }).for_each(add);
    }

    fn cost(counting: &Counting, request: &Request) -> Cost {
        counting.cost(request.wants(Self::std_dev))
    }

    fn draws_per_trial(counting: &Counting, _: &[CountKey]) -> f64 {
        counting.draws_per_round()
    }

    fn evaluate(jobs: &mut [Job<Self>], request: &Request, cache: &mut Cache) {
        by_count(jobs, request.wants(Self::std_dev), cache, |job, counts| {
            for mut row in job.rows.each() {
                match counts.get(&row.keys.count) {
                    Some(at) => row.set(Self {
                        chance: at.chance,
                        house_edge: without_dust(-at.means[0]),
                        std_dev: at.means.get(1).map(|&square| std_dev(at.means[0], without_dust(square))),
                    }),
                    None => row.leave_out(),
                }
            }
        });
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let played = Played::new(&job.game, trials, cache, |round, ledger| ledger.add(round.count, 1.0, -round.gain));
        let of_net = Leeway { span: span_of_net(&job.game), by_chain: 0.002 };
        for mut row in job.rows.each() {
            let count = row.keys.count;
            played.set(&mut row, Self::chance, (count, share), Leeway::OF_SHARE);
            played.set(&mut row, Self::house_edge, (count, mean), of_net);
            let span = Tally::span_of_std_dev(of_net.span, row.result(Self::std_dev).unwrap_or_default());
            let at_count = |totals: Totals| spread(totals, totals.weight);
            played.set(&mut row, Self::std_dev, (count, at_count), Leeway { span, ..of_net });
        }
    }
}

parameters! {
    pub(crate) struct RampParameters {
        plays: PlaysParameters = group,
        /// The bet at a count of `bets_from` or less, and at each count above. The last holds from there up. A bet of 0
        /// sits the round out.
        bets: Bets = "Bets".or("1").headline().phrased("bets of {}"),
        /// The highest count at which the first of `bets` is made.
        bets_from: i64 = "First bet up to"
            .within(-1_000_000, 1_000_000)
            .or("0")
            .phrased("the first bet up to a count of {}")
            .listed_if(|fixed| fixed("bets").is_none_or(|bets| bets.to_string().contains(char::is_whitespace))),
    }
}

results! {
    pub(crate) struct Ramp {
        /// The mean first bet, per round dealt.
        mean_bet: f64 as Mean = "Mean bet",
        /// The mean net win per round dealt, in the units of `bets`.
        win: f64 as Mean = "Win per round",
        /// The standard deviation of that net win.
        std_dev: f64 as Mean = "Standard deviation",
        /// The mean loss over the mean bet. With flat bets, it is the house edge with a cut card. Empty if nothing is bet.
        house_edge: Option<f64> as Gain = "House edge",
        /// The rounds after which the mean win is one standard deviation: the variance over the square of the win.
        /// Empty unless the win is above 0.
        n0: Option<f64> as Mean = "N0".beyond_play(),
        /// A million over `n0`: the win in 100 rounds, with bets scaled best for a bankroll of 10,000.
        score: Option<f64> as Mean = "SCORE".beyond_play(),
    }
}

fn needs_square(request: &Request) -> bool {
    [Ramp::std_dev, Ramp::n0, Ramp::score].into_iter().any(|result| request.wants(result))
}

impl TypedModel for Ramp {
    const NAME: &'static str = "blackjack-ramp";
    const ABOUT: &'static str = "What a counter's bets win, summed over every shoe. It is exact at `cards_left`. \
        Under `penetration` each depth and count is exact, and a Markov chain models how often a round starts there.";
    const SHARES_WORK: bool = true;

    type Parameters = RampParameters;
    type Game = Counting;
    type Keys = ();

    fn most_rows(parameters: &RampParameters, request: &Request) -> Result<u64, Fault> {
        most_counts(parameters.plays.counting(), needs_square(request), request).map(|_| 1)
    }

    fn game(RampParameters { plays, bets, bets_from }: RampParameters) -> Result<Counting, Fault> {
        Ok(Counting { bets: Bets { from: bets_from, ..bets }, ..plays.counting()? })
    }

    fn cost(counting: &Counting, request: &Request) -> Cost {
        counting.cost(needs_square(request))
    }

    fn draws_per_trial(counting: &Counting, _: &[()]) -> f64 {
        counting.draws_per_round()
    }

    fn evaluate(jobs: &mut [Job<Self>], request: &Request, cache: &mut Cache) {
        by_count(jobs, needs_square(request), cache, |job, counts| {
            let (mut mean_bet, mut win, mut square, mut rounds) = (0.0, 0.0, 0.0, 0.0);
            for (count, at) in counts {
                let bet = job.game.bets.at(count);
                rounds += at.chance;
                mean_bet += at.chance * bet;
                win += at.chance * bet * without_dust(at.means[0]);
                square += at.chance * bet * bet * at.means.get(1).unwrap_or(&0.0);
            }
            // The shares add up to 1 only within rounding, and a flat bet should be its own mean.
            let (mean_bet, std_dev) = (mean_bet / rounds, std_dev(win, square));
            let n0 = (win > 0.0).then(|| (std_dev / win) * (std_dev / win)).filter(|n0| n0.is_normal());
            let house_edge = (mean_bet > 0.0).then(|| without_dust(-win / mean_bet));
            job.rows.only().set(Self { mean_bet, win, std_dev, house_edge, n0, score: n0.map(|n0| 1e6 / n0) });
        });
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let (bets, span) = (&job.game.bets, span_of_net(&job.game));
        let played = Played::new(&job.game, trials, cache, |round, ledger| {
            ledger.add((), bets.at(round.count), bets.at(round.count) * round.gain);
        });
        let (mut row, most_bet) = (job.rows.only(), bets.units.iter().copied().fold(0.0, f64::max));
        let of_bet = Leeway { span: most_bet, by_chain: most_bet * Leeway::OF_SHARE.by_chain };
        played.set(&mut row, Self::mean_bet, ((), share), of_bet);
        let win = |totals: Totals| [totals.value, totals.rounds];
        played.set(&mut row, Self::win, ((), win), Leeway { span: most_bet * span, by_chain: most_bet * 3e-4 });
        let loss = |totals: Totals| [-totals.value / most_bet, totals.weight / most_bet];
        played.set(&mut row, Self::house_edge, ((), loss), Leeway { span, by_chain: 1e-3 });
        let span = Tally::span_of_std_dev(most_bet * span, row.result(Self::std_dev).unwrap_or_default());
        let per_round = |totals: Totals| spread(totals, totals.rounds);
        played.set(&mut row, Self::std_dev, ((), per_round), Leeway { span, ..of_bet });
    }
}
