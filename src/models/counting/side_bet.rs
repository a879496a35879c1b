//! The model `side-bet-count`: a side bet's edge at each count.

use super::dealer::usual_game;
use super::parameters::{AtCount, CountParameters, Counting};
use super::work::{DEALER_POINTS, Effort, Leeway, Played, Tabled, with_tables};
use crate::declare::{parameters, results};
use crate::error::Fault;
use crate::games::blackjack::{Cards, Soft17};
use crate::games::counting::sim::Total;
use crate::games::counting::{CountTables, Report, Subject};
use crate::games::side_bet::Sight;
use crate::models::blackjack::without_dust;
use crate::models::cache::Cache;
use crate::models::request::{Cost, Request, Trials};
use crate::models::shoe::TableShoe;
use crate::models::side_bet::{BetParameters, Wager};
use crate::models::typed::{JobOf, TypedModel};

parameters! {
    pub(crate) struct BetCountParameters {
        bet: BetParameters = group.sharing_work(),
        table: TableShoe = group.setting_size(),
        count: CountParameters = group.setting_size(),
    }
}

results! {
    pub(crate) struct BetAtCount {
        /// The share of the rounds that start at this count.
        chance: f64 as Chance = "Share of the rounds",
        /// The mean loss per bet in those rounds, given that the bet is offered. Empty if it never is.
        house_edge: Option<f64> as Gain = "House edge",
        /// The share of this count among the rounds in which the bet is offered.
        chance_if_offered: f64 as Chance = "Share of the offers".on_request().beyond_play().weighing_rows(),
    }
}

pub(crate) struct CountedBet {
    counting: Counting,
    soft_17: Soft17,
    wager: Wager,
}

impl BetCountParameters {
    fn bet(&self) -> Result<CountedBet, Fault> {
        let counting = self.count.counting(self.table.full_shoe(), self.table.full_shoe())?;
        Ok(CountedBet { counting, soft_17: self.table.soft_17, wager: self.bet.wager()? })
    }
}

impl Tabled for CountedBet {
    fn counting(&self) -> &Counting {
        &self.counting
    }

    fn effort(&self, _: bool) -> Effort {
        let points = if self.wager.table.bet.sight() == Sight::WholeHand { DEALER_POINTS + 10 } else { 12 };
        Effort::of_sweeps(&self.counting, 2, (points, 2e7), 1.5)
    }

    /// The payoffs are that the bet is offered, and its net.
    fn tables(&self, _: bool, cache: &mut Cache, _: Report) -> CountTables {
        let Self { counting, soft_17, wager } = self;
        let payoffs =
            |lines: &[f64]| [lines.iter().sum(), lines.iter().zip(&wager.odds).map(|(line, odds)| line * odds).sum()];
        let polynomial = wager.table.bet.polynomial(&counting.shoe.shoe, *soft_17);
        let terms = polynomial.terms().map(|(cards, lines)| (Cards::of(cards), payoffs(lines))).collect();
        CountTables::new(usual_game(counting, *soft_17, cache), counting.shoe.clone(), Subject::Terms(terms))
    }
}

pub(crate) struct SideBetByCount;

impl TypedModel for SideBetByCount {
    const NAME: &'static str = "side-bet-count";
    const ABOUT: &'static str = "A side bet's edge at each count, summed over every shoe. It is exact at `cards_left`. \
        Under `penetration` each depth and count is exact, and a Markov chain models how often a round starts there.";
    const SHARES_WORK: bool = true;

    type Parameters = BetCountParameters;
    type Game = CountedBet;
    type Keys = AtCount;
    type Results = BetAtCount;

    fn most_rows(parameters: &BetCountParameters, request: &Request<BetAtCount>) -> Result<u64, Fault> {
        parameters.bet().map_or(Ok(1), |bet| bet.most_counts(false, request.max_work))
    }

    fn game(parameters: BetCountParameters) -> Result<CountedBet, Fault> {
        parameters.bet()
    }

    fn list_rows(bet: &CountedBet, add: impl FnMut(AtCount)) {
        bet.counting.counts().map(|count| AtCount { count }).for_each(add);
    }

    fn cost(bet: &CountedBet, _: &Request<BetAtCount>) -> Cost {
        bet.cost(false)
    }

    fn draws_per_trial(bet: &CountedBet, _: &[AtCount]) -> f64 {
        bet.counting.draws_per_round() + 3.0
    }

    fn evaluate(jobs: &mut [JobOf<Self>], _: &Request<BetAtCount>, cache: &mut Cache) {
        with_tables(jobs, false, cache, |job, tables| {
            let by_count = tables.by_count(job.game.counting.depths);
            let all_offers: f64 = by_count.values().map(|at| at.chance * at.means[0]).sum();
            for mut row in job.rows.each() {
                match by_count.get(&row.keys.count).map(|at| (at.chance, at.means[0], at.means[1])) {
                    Some((chance, offered, net)) => row.set(BetAtCount {
                        chance,
                        house_edge: (offered > 0.0).then(|| without_dust(-net / offered)),
                        chance_if_offered: if offered > 0.0 { chance * offered / all_offers } else { 0.0 },
                    }),
                    None => row.leave_out(),
                }
            }
        });
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<BetAtCount>, cache: &mut Cache) {
        let (Wager { table, odds }, mut suits) = (&job.game.wager, trials.seed.stream(&[1]));
        // The flag in a key is whether the bet was offered.
        let played = Played::new(job, trials, cache, |round, ledger| {
            ledger.add((round.count, false), 1.0, 0.0);
            if let Some(line) = table.bet.settle(&job.game.counting.shoe.shoe, round.cards, round.dealer, &mut suits) {
                ledger.add((round.count, true), 1.0, -odds[line]);
            }
        });
        let of_net = Leeway { span: 1.0 + odds.iter().copied().fold(0.0, f64::max), by_chain: 0.01 };
        for mut row in job.rows.each() {
            let count = row.keys.count;
            played.set_ratio(
                &mut row,
                BetAtCount::chance,
                ((count, false), Total::Weight, Total::Rounds),
                Leeway::OF_SHARE,
            );
            played.set_ratio(&mut row, BetAtCount::house_edge, ((count, true), Total::Value, Total::Weight), of_net);
        }
    }
}
