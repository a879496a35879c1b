//! The models `dealer-count` and `side-bet-count`: what no play can change, at each count.

use super::cost::most_counts;
use super::parameters::{CountKey, CountParameters};
use super::{Counting, Leeway, Played, Subject, by_count, mean, share};
use crate::declare::{ResultColumn, keys, parameters, results};
use crate::error::Fault;
use crate::games::blackjack::{Cards, DealerEnding, RANKS, Rules, Shoe, Soft17, final_hands};
use crate::games::counting::Payoffs;
use crate::input::card::Card;
use crate::models::blackjack::{NamedStrategy, Player, Strategy, without_dust};
use crate::models::shoe::{ShoeParameters, TableShoe};
use crate::models::side_bet::{BetParameters, Wager};
use crate::models::{Cache, Cost, Job, Request, Trials, TypedModel};

/// The player who takes the cards from the shoe: by basic strategy, under the default rules.
fn usual_player(table: &TableShoe, shoe: Shoe) -> Player {
    let strategy = Strategy::Named(NamedStrategy::Basic);
    Player { shoe, full_shoe: table.full_shoe(), soft_17: table.soft_17, rules: Rules::default(), strategy }
}

parameters! {
    pub(crate) struct DealerCountParameters {
        shoe: ShoeParameters = group.setting_size(),
        count: CountParameters = group.setting_size(),
    }
}

keys! {
    pub(crate) struct CountAndUpcard {
        /// The count as the round starts, rounded down: the true count, unless the system is unbalanced or `count_by`
        /// says otherwise.
        count: i64 = "Count".within(-1_000_000_000, 1_000_000_000).phrased("a count of {}"),
        /// The dealer's face-up card.
        upcard: Card = "Upcard".phrased("upcard {}"),
    }
}

results! {
    pub(crate) struct DealerByCount {
        /// The share of the rounds that start at this count and show this upcard, before any peek.
        chance: f64 as Chance = "Share of the rounds",
        /// The chance that the dealer ends on 17. Like the others, it is empty if the peek always finds a blackjack.
        total_17: Option<f64> as Chance = "Stands on 17",
        /// The chance that the dealer ends on 18.
        total_18: Option<f64> as Chance = "Stands on 18",
        /// The chance that the dealer ends on 19.
        total_19: Option<f64> as Chance = "Stands on 19",
        /// The chance that the dealer ends on 20.
        total_20: Option<f64> as Chance = "Stands on 20",
        /// The chance that the dealer ends on 21 with three cards or more.
        total_21: Option<f64> as Chance = "Stands on 21",
        /// The chance of a dealer blackjack; 0 under a peek, which has ruled it out.
        blackjack: Option<f64> as Chance = "Dealer blackjack",
        /// The chance that the dealer goes over 21.
        bust: Option<f64> as Chance = "Dealer busts",
        /// The chance that the dealer ends on 22, which is a part of `bust`.
        total_22: Option<f64> as Chance = "Ends on 22".on_request(),
        /// The share of this count and upcard among the rounds that go on after any peek.
        chance_after_peek: f64 as Chance = "Share after the peek".on_request().beyond_play().weighing_rows(),
    }
}

/// The results that are endings, in the order of [`DealerEnding::ALL`]. The last takes in the one before it.
const ENDINGS: [ResultColumn; DealerEnding::ALL.len()] = [
    DealerByCount::total_17,
    DealerByCount::total_18,
    DealerByCount::total_19,
    DealerByCount::total_20,
    DealerByCount::total_21,
    DealerByCount::blackjack,
    DealerByCount::total_22,
    DealerByCount::bust,
];

impl DealerCountParameters {
    fn counting(&self) -> Result<Counting, Fault> {
        let player = usual_player(&self.shoe.table, self.shoe.shoe()?);
        self.count.counting(player, Subject::Dealer { peek: self.shoe.peek })
    }
}

/// A payoff of 1 for each upcard and each ending, the upcard slowest.
pub(super) fn endings_as_payoffs(soft_17: Soft17) -> Payoffs {
    let mut payoffs = vec![Vec::new(); RANKS * ENDINGS.len()];
    for (hand, orders) in final_hands(soft_17) {
        for (of_upcard, &orders) in payoffs.chunks_mut(ENDINGS.len()).zip(orders) {
            of_upcard[DealerEnding::of(hand.count()).index()].push((Cards::of(hand), orders.into()));
        }
    }
    Payoffs::Terms(payoffs)
}

/// Whether a round goes on, after any peek, with a hand that has this ending.
fn goes_on(counting: &Counting, ending: DealerEnding) -> bool {
    ending != DealerEnding::Blackjack || !matches!(counting.subject, Subject::Dealer { peek: true })
}

impl TypedModel for DealerByCount {
    const NAME: &'static str = "dealer-count";
    const ABOUT: &'static str = "The dealer's final hand at each count, summed over every shoe. It is exact at `cards_left`. \
        Under `penetration` each depth and count is exact, and a Markov chain models how often a round starts there.";
    const SHARES_WORK: bool = true;

    type Parameters = DealerCountParameters;
    type Game = Counting;
    type Keys = CountAndUpcard;

    fn most_rows(parameters: &DealerCountParameters, request: &Request) -> Result<u64, Fault> {
        Ok(RANKS as u64 * most_counts(parameters.counting(), false, request)?)
    }

    fn game(parameters: DealerCountParameters) -> Result<Counting, Fault> {
        parameters.counting()
    }

    fn list_rows(counting: &Counting, add: impl FnMut(CountAndUpcard)) {
        let at_count = |count| (0..RANKS).map(move |upcard| CountAndUpcard { count, upcard: Card(upcard) });
        counting.counts().flat_map(at_count).for_each(add);
    }

    fn cost(counting: &Counting, _: &Request) -> Cost {
        counting.cost(false)
    }

    fn draws_per_trial(counting: &Counting, _: &[CountAndUpcard]) -> f64 {
        counting.draws_per_round()
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, cache: &mut Cache) {
        by_count(jobs, false, cache, |job, counts| {
            // The share of all rounds that has each ending, at a count and an upcard.
            let shares = |count: i64, upcard: usize| {
                let share =
                    |place| counts.get(&count).map_or(0.0, |at| at.chance * at.means[upcard * ENDINGS.len() + place]);
                DealerEnding::ALL.map(|ending| (ending, share(ending.index())))
            };
            let going_on = |(ending, share)| if goes_on(&job.game, ending) { share } else { 0.0 };
            let all = counts.keys().flat_map(|&count| (0..RANKS).flat_map(move |upcard| shares(count, upcard)));
            let all_going_on: f64 = all.map(going_on).sum();
            for mut row in job.rows.each() {
                let shares = shares(row.keys.count, row.keys.upcard.0);
                let (chance, mut endings) = (shares.iter().map(|(_, share)| share).sum(), shares.map(going_on));
                if chance == 0.0 {
                    row.leave_out();
                    continue;
                }
                let after_peek: f64 = endings.iter().sum();
                endings[DealerEnding::Bust.index()] += endings[DealerEnding::TwentyTwo.index()];
                let [total_17, total_18, total_19, total_20, total_21, blackjack, total_22, bust] =
                    endings.map(|share| (after_peek > 0.0).then(|| share / after_peek));
                row.set(Self {
                    chance,
                    total_17,
                    total_18,
                    total_19,
                    total_20,
                    total_21,
                    blackjack,
                    bust,
                    total_22,
                    chance_after_peek: after_peek / all_going_on,
                });
            }
        });
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        // A key with no ending stands for the upcard itself.
        let played = Played::new(&job.game, trials, cache, |round, ledger| {
            let ([.., upcard], own) = (round.cards, DealerEnding::of(round.dealer));
            ledger.add((round.count, upcard, None), 1.0, 0.0);
            for ending in DealerEnding::ALL.into_iter().filter(|_| goes_on(&job.game, own)) {
                let counts = own == ending || (own, ending) == (DealerEnding::TwentyTwo, DealerEnding::Bust);
                ledger.add((round.count, upcard, Some(ending.index())), 1.0, counts.into());
            }
        });
        for mut row in job.rows.each() {
            let CountAndUpcard { count, upcard: Card(upcard) } = row.keys;
            played.set(&mut row, Self::chance, ((count, upcard, None), share), Leeway::OF_SHARE);
            for (ending, result) in ENDINGS.into_iter().enumerate() {
                let leeway = Leeway { span: 1.0, by_chain: 0.002 };
                played.set(&mut row, result, ((count, upcard, Some(ending)), mean), leeway);
            }
        }
    }
}

parameters! {
    pub(crate) struct BetCountParameters {
        bet: BetParameters = group.sharing_work(),
        table: TableShoe = group.setting_size(),
        count: CountParameters = group.setting_size(),
    }
}

impl BetCountParameters {
    fn counting(&self) -> Result<Counting, Fault> {
        self.count.counting(usual_player(&self.table, self.table.full_shoe()), Subject::SideBet(self.bet.wager()?))
    }
}

results! {
    pub(crate) struct SideBetByCount {
        /// The share of the rounds that start at this count.
        chance: f64 as Chance = "Share of the rounds",
        /// The mean loss per bet in those rounds, given that the bet is offered. Empty if it never is.
        house_edge: Option<f64> as Gain = "House edge",
        /// The share of this count among the rounds in which the bet is offered.
        chance_if_offered: f64 as Chance = "Share of the offers".on_request().beyond_play().weighing_rows(),
    }
}

/// A payoff of 1 where the bet is offered, and its net.
pub(super) fn bet_as_payoffs(Wager { table, odds }: &Wager, player: &Player) -> Payoffs {
    let polynomial = table.bet.polynomial(&player.shoe, player.soft_17);
    let terms = |pays: &[f64]| {
        let payoff = |lines: &[f64]| lines.iter().zip(pays).map(|(line, pays)| line * pays).sum();
        polynomial.terms().map(|(cards, lines)| (cards, payoff(lines))).collect()
    };
    Payoffs::Terms(vec![terms(&vec![1.0; odds.len()]), terms(odds)])
}

impl TypedModel for SideBetByCount {
    const NAME: &'static str = "side-bet-count";
    const ABOUT: &'static str = "A side bet's edge at each count, summed over every shoe. It is exact at `cards_left`. \
        Under `penetration` each depth and count is exact, and a Markov chain models how often a round starts there.";
    const SHARES_WORK: bool = true;

    type Parameters = BetCountParameters;
    type Game = Counting;
    type Keys = CountKey;

    fn most_rows(parameters: &BetCountParameters, request: &Request) -> Result<u64, Fault> {
        most_counts(parameters.counting(), false, request)
    }

    fn game(parameters: BetCountParameters) -> Result<Counting, Fault> {
        parameters.counting()
    }

    fn list_rows(counting: &Counting, add: impl FnMut(CountKey)) {
        counting.counts().map(|count| CountKey { count }).for_each(add);
    }

    fn cost(counting: &Counting, _: &Request) -> Cost {
        counting.cost(false)
    }

    fn draws_per_trial(counting: &Counting, _: &[CountKey]) -> f64 {
        counting.draws_per_round()
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, cache: &mut Cache) {
        by_count(jobs, false, cache, |job, counts| {
            let all_offers: f64 = counts.values().map(|at| at.chance * at.means[0]).sum();
            for mut row in job.rows.each() {
                match counts.get(&row.keys.count).map(|at| (at.chance, at.means[0], at.means[1])) {
                    Some((chance, offered, net)) => row.set(Self {
                        chance,
                        house_edge: (offered > 0.0).then(|| without_dust(-net / offered)),
                        chance_if_offered: if offered > 0.0 { chance * offered / all_offers } else { 0.0 },
                    }),
                    None => row.leave_out(),
                }
            }
        });
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let Subject::SideBet(wager) = &job.game.subject else { unreachable!("its points are side bets") };
        let mut suits = trials.seed.stream(&[1]);
        // The flag in a key is whether the bet was offered.
        let played = Played::new(&job.game, trials, cache, |round, ledger| {
            ledger.add((round.count, false), 1.0, 0.0);
            if let Some(line) = wager.table.bet.settle(&job.game.player.shoe, round.cards, round.dealer, &mut suits) {
                ledger.add((round.count, true), 1.0, -wager.odds[line]);
            }
        });
        for mut row in job.rows.each() {
            let (count, edge) = (row.keys.count, row.result(Self::house_edge).unwrap_or_default());
            played.set(&mut row, Self::chance, ((count, false), share), Leeway::OF_SHARE);
            let leeway = Leeway { span: wager.span(), by_chain: 0.01 * (1.0 + edge.abs()) };
            played.set(&mut row, Self::house_edge, ((count, true), mean), leeway);
        }
    }
}
