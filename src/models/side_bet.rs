//! The models `side-bet` and `side-bet-lines`: a bet from a pay table, as a whole and line by line.

use std::sync::Arc;

use super::shoe::{Removed, TableShoe, check_lasts};
use crate::declare::{
    Domain, FixedValues, IN_DOMAIN, OpenDomain, OpenText, Words, keys, parameter_value, parameters, results,
};
use crate::error::{Fault, counted, quoted};
use crate::games::blackjack::sim::Pack;
use crate::games::blackjack::{Shoe, Soft17};
use crate::games::side_bet::Sight;
use crate::games::sim::{Estimate, Seed, Tally};
use crate::input::pay_table::{self, NamedBet, PAYOUT, SideBetTable};
use crate::models::{Cache, Cost, Job, Model, Request, Trials, TypedModel, model};

pub(super) const MODELS: &[&dyn Model] = &[model::<WholeBet>(), model::<ByLine>()];

const BETS: OpenDomain = OpenDomain {
    words: NamedBet::WORDS,
    others: "the path of a pay table",
    text: OpenText::Path(|file| Ok(Arc::new(SideBetTable::read(file)?))),
};

parameter_value!(Arc<SideBetTable>: Domain::Open(&BETS), |value, files| {
    NamedBet::from_value(value).map_or_else(|| files.get(&value.to_string()), NamedBet::table)
});

/// What each line pays, in place of its own payout.
pub(crate) struct Payouts(Vec<f64>);

impl Payouts {
    fn parse(text: &str) -> Result<Self, Fault> {
        let payout = |typed: &str| match pay_table::read_payout(&PAYOUT, typed) {
            Ok(pays) => Ok(pays.to_f64()),
            // The domain puts the parameter's name before the cause.
            Err(fault) => Err(Fault::new(format!("{} is no payout", quoted(typed)), fault.fix)),
        };
        text.split_whitespace().map(payout).collect::<Result<_, _>>().map(Self)
    }
}

const PAYOUTS: OpenDomain = OpenDomain {
    words: &[],
    others: "numbers with spaces between them, such as 25 12 6",
    text: OpenText::Checked(|text| Payouts::parse(text).map(drop)),
};

parameter_value!(Payouts: Domain::Open(&PAYOUTS), |value, _| Self::parse(&value.to_string()).expect(IN_DOMAIN));

parameters! {
    pub(crate) struct BetParameters {
        /// The side bet: a built-in one, or the path of a pay table from the scenario's folder.
        bet: Arc<SideBetTable> = "Side bet".setting_size().headline(),
        /// What each line of the pay table pays, to 1, in place of the lines' own payouts.
        pays: Option<Payouts> = "Pays".phrased("pays {}"),
    }
}

/// A side bet, and its payouts.
pub(crate) struct Wager {
    pub(crate) table: Arc<SideBetTable>,
    /// What each line pays, and last −1 for the loss.
    pub(crate) odds: Vec<f64>,
}

impl Wager {
    /// How far apart two bets can end.
    pub(crate) fn span(&self) -> f64 {
        1.0 + self.odds.iter().copied().fold(0.0, f64::max)
    }
}

impl BetParameters {
    pub(crate) fn wager(&self) -> Result<Wager, Fault> {
        let own = &self.bet.pays;
        let pays = self.pays.as_ref().map_or(own, |Payouts(pays)| pays);
        if pays.len() != own.len() {
            let table = self.bet.title.as_deref().map_or("the pay table".to_owned(), quoted);
            let (given, needed) = (counted(pays.len() as u64, "number"), counted(own.len() as u64, "line"));
            let own = own.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
            let fix = format!("give one for each line, in order and with spaces between them, as in \"{own}\"");
            return Err(Fault::new(format!("`pays` has {given}, but {table} has {needed}"), fix));
        }
        Ok(Wager { table: Arc::clone(&self.bet), odds: [pays, &[-1.0][..]].concat() })
    }
}

/// Whether how the dealer draws can bear on a table's bet. A user's own pay table is not at hand here, so it may.
fn sees_the_dealer_draw(fixed: FixedValues) -> bool {
    let built_in = fixed("bet").and_then(|bet| NamedBet::from_value(&bet));
    built_in.is_none_or(|named| named.table().bet.sight == Sight::WholeHand)
}

parameters! {
    pub(crate) struct SideBetParameters {
        bet: BetParameters = group,
        table: TableShoe = group.listed_if_for("soft_17", sees_the_dealer_draw),
        removed: Removed = group.or("0").unlisted_at_default(),
    }
}

/// A wager on one round from a shoe.
pub(crate) struct Round {
    wager: Wager,
    shoe: Shoe,
    full_shoe: Shoe,
    soft_17: Soft17,
}

/// The player's two cards take at most 20 points, and the dealer needs 17.
const POINTS_FOR_A_WHOLE_HAND: u32 = 37;

impl Round {
    fn new(SideBetParameters { bet, table, removed }: &SideBetParameters) -> Result<Self, Fault> {
        let (wager, shoe) = (bet.wager()?, table.shoe_less(removed)?);
        let sight = wager.table.bet.sight;
        let least_cards = if sight == Sight::Upcard { 3 } else { 4 };
        if shoe.size() < least_cards {
            let cause =
                format!("the shoe holds {}, and this bet needs {least_cards}", counted(shoe.size().into(), "card"));
            return Err(Fault::new(cause, "remove fewer cards, or use more decks"));
        }
        if sight == Sight::WholeHand {
            check_lasts(&shoe, POINTS_FOR_A_WHOLE_HAND, "the dealer's hand")?;
        }
        Ok(Self { wager, shoe, full_shoe: table.full_shoe(), soft_17: table.soft_17 })
    }

    /// The chance of each outcome from a shoe, and their sum: the chance that the bet is offered.
    fn chances_from(&self, shoe: &Shoe) -> (Vec<f64>, f64) {
        let chances = self.wager.table.bet.polynomial(&self.full_shoe, self.soft_17).chances(shoe);
        let offered = chances.iter().sum();
        (chances, offered)
    }

    /// The chance of each outcome, given that the bet is offered, unless it never is.
    fn chances(&self) -> Option<Vec<f64>> {
        let (chances, offered) = self.chances_from(&self.shoe);
        (offered > 0.0).then(|| chances.iter().map(|chance| chance / offered).collect())
    }

    /// How often each outcome comes in so many bets. A deal on which the bet is not offered is dealt again.
    fn play(&self, seed: &Seed, trials: u64) -> Option<Vec<u64>> {
        let mut times = vec![0; self.chances()?.len()];
        let (mut pack, mut suits) = (Pack::new(&self.shoe, &[], seed.stream(&[0])), seed.stream(&[1]));
        let rounds = std::iter::repeat_with(|| {
            pack.gather();
            let [first, second, upcard, hole] = [(); 4].map(|()| pack.deal());
            let dealer = pack.finish_dealer([upcard, hole], self.soft_17);
            self.wager.table.bet.settle(&self.full_shoe, [first, second, upcard], dealer, &mut suits)
        });
        rounds.flatten().zip(0..trials).for_each(|(outcome, _)| times[outcome] += 1);
        Some(times)
    }
}

results! {
    pub(crate) struct WholeBet {
        /// The player's mean loss per unit bet, where the bet is offered.
        house_edge: Option<f64> as Gain = "House edge",
        /// The chance of being paid. A push is no win.
        wins: Option<f64> as Chance = "Chance of winning",
        /// The standard deviation of the net win, per unit bet.
        std_dev: Option<f64> as Mean = "Standard deviation",
    }
}

/// Wins and losses that cancel to within this share of their size leave only rounding: the bet is fair.
const FAIR_WITHIN: f64 = 1e-14;

impl TypedModel for WholeBet {
    const NAME: &'static str = "side-bet";
    const ABOUT: &'static str = "A blackjack side bet from a pay table, given that it is offered.";

    type Parameters = SideBetParameters;
    type Game = Round;
    type Keys = ();

    fn game(parameters: SideBetParameters) -> Result<Round, Fault> {
        Round::new(&parameters)
    }

    fn cost(round: &Round, _: &Request) -> Cost {
        Cost::own(if round.wager.table.bet.sight == Sight::WholeHand { 30_000.0 } else { 4000.0 })
    }

    /// How many times as likely the bet is to be offered as from the full shoe.
    fn shoe_weight(parameters: &SideBetParameters) -> f64 {
        let Some(round) = Round::new(parameters).ok().filter(|round| !round.wager.table.is_always_offered) else {
            return 1.0;
        };
        let [now, at_first] = [round.shoe, round.full_shoe].map(|shoe| round.chances_from(&shoe).1);
        if at_first > 0.0 { now / at_first } else { 0.0 }
    }

    fn draws_per_trial(round: &Round, _: &[()]) -> f64 {
        let (_, offered) = round.chances_from(&round.shoe);
        if offered > 0.0 { 8.0 / offered } else { 0.0 }
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, _: &mut Cache) {
        for job in jobs {
            let (chances, odds) = (job.game.chances(), &job.game.wager.odds);
            let mean = |of: &dyn Fn(f64) -> f64| {
                Some(chances.as_ref()?.iter().zip(odds).map(|(chance, &odds)| chance * of(odds)).sum::<f64>())
            };
            let gain = mean(&|odds| odds).unwrap_or_default();
            job.rows.only().set(Self {
                house_edge: mean(&f64::abs).map(|size| if gain.abs() <= FAIR_WITHIN * size { 0.0 } else { -gain }),
                wins: mean(&|odds| f64::from(odds > 0.0)),
                std_dev: mean(&|odds| (odds - gain) * (odds - gain)).map(f64::sqrt),
            });
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, _: &mut Cache) {
        let Some(times) = job.game.play(&trials.seed, trials.count) else { return };
        let (mut losses, mut wins) = (Tally::default(), 0);
        for (&odds, times) in job.game.wager.odds.iter().zip(times).filter(|(_, times)| *times > 0) {
            losses.add_many(-odds, times);
            wins += if odds > 0.0 { times } else { 0 };
        }
        let (mut row, span) = (job.rows.only(), job.game.wager.span());
        row.set_played_mean(Self::house_edge, losses.estimate(), span);
        row.set_played_share(Self::wins, trials.share(wins));
        let exact = row.result(Self::std_dev).unwrap_or_default();
        row.set_played_mean(Self::std_dev, losses.std_dev(), Tally::span_of_std_dev(span, exact));
    }
}

keys! {
    pub(crate) struct LineKey {
        /// The line of the pay table, from 1. The last row is the loss.
        line: usize = "Line".within(1, 101).phrased("line {}"),
    }
}

results! {
    pub(crate) struct ByLine {
        /// The line's name.
        event: usize as Text = "Event",
        /// What the line pays per unit bet: −1 for the loss.
        odds: f64 as Number = "Pays, to 1".beyond_play(),
        /// The chance that this is the line paid, where the bet is offered.
        chance: Option<f64> as Chance = "Chance".weighing_rows(),
        /// The chance times the odds. Over all rows, these add up to minus the house edge.
        r#return: Option<f64> as Gain = "Return".named("return"),
    }
}

impl TypedModel for ByLine {
    const NAME: &'static str = "side-bet-lines";
    const ABOUT: &'static str =
        "The return table of a blackjack side bet: each line's chance, given that the bet is offered.";

    type Parameters = SideBetParameters;
    type Game = Round;
    type Keys = LineKey;

    fn most_rows(parameters: &SideBetParameters, _: &Request) -> Result<u64, Fault> {
        Ok(parameters.bet.bet.events.len() as u64)
    }

    fn game(parameters: SideBetParameters) -> Result<Round, Fault> {
        Round::new(&parameters)
    }

    fn list_rows(round: &Round, add: impl FnMut(LineKey)) {
        (1..=round.wager.odds.len()).map(|line| LineKey { line }).for_each(add);
    }

    fn cost(round: &Round, request: &Request) -> Cost {
        WholeBet::cost(round, request)
    }

    fn shoe_weight(parameters: &SideBetParameters) -> f64 {
        WholeBet::shoe_weight(parameters)
    }

    fn text(parameters: &SideBetParameters, outcome: usize) -> Arc<str> {
        Arc::clone(&parameters.bet.bet.events[outcome])
    }

    fn draws_per_trial(round: &Round, _: &[LineKey]) -> f64 {
        WholeBet::draws_per_trial(round, &[])
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, _: &mut Cache) {
        for job in jobs {
            let chances = job.game.chances();
            for mut row in job.rows.each() {
                let outcome = row.keys.line - 1;
                let (odds, chance) = (job.game.wager.odds[outcome], chances.as_ref().map(|chances| chances[outcome]));
                let r#return = chance.map(|chance| chance * odds + 0.0);
                row.set(Self { event: outcome, odds, chance, r#return });
            }
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, _: &mut Cache) {
        let Some(times) = job.game.play(&trials.seed, trials.count) else { return };
        for mut row in job.rows.each() {
            let (odds, share) = (job.game.wager.odds[row.keys.line - 1], trials.share(times[row.keys.line - 1]));
            let returned = Estimate { mean: share.mean * odds + 0.0, stderr: share.stderr * odds.abs() };
            row.set_played_share(Self::chance, share);
            row.set_played_mean(Self::r#return, returned, odds.abs());
        }
    }
}
