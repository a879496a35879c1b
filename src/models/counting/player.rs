//! The models `blackjack-count` and `blackjack-ramp`: a counter's round at each count, and over all of them.

use super::parameters::{AtCount, Bets, CountParameters, Counting, PlaysChoice, read_plays};
use super::work::{Effort, Leeway, NET_POINTS, Played, SQUARE_POINTS, Tabled, spread, with_tables};
use crate::declare::{parameters, results};
use crate::error::Fault;
use crate::games::blackjack::outcomes::net_range;
use crate::games::blackjack::{Action, Shoe};
use crate::games::counting::sim::Total;
use crate::games::counting::{CountTables, IndexPlays, Report, Subject, best_plays};
use crate::games::sim::{Estimate, SpreadTally};
use crate::models::blackjack::{Games, NamedStrategy, Player, PlayerParameters, Strategy, without_dust};
use crate::models::cache::Cache;
use crate::models::request::{Cost, Request, Trials};
use crate::models::typed::{JobOf, TypedModel};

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
            .naming_a_file(read_plays)
            .sharing_work()
            .setting_size()
            .headline()
            .phrased("the index plays of {}"),
    }
}

parameters! {
    pub(crate) struct RampParameters {
        plays: PlaysParameters = group,
        /// The bet at a count of `bets_from` or less, and at each count above. The last holds from there up. A bet of 0
        /// sits the round out.
        bets: Bets = "Bets".or("1").headline().phrased("bets of {}"),
        /// The highest count at which the first of `bets` is made.
        bets_from: i64 = "First bet up to".within(-1_000_000, 1_000_000).or("0").phrased("the first bet up to a count of {}"),
    }
}

/// A player who counts.
pub(crate) struct Counter {
    pub(super) player: Player,
    pub(super) counting: Counting,
}

impl CounterParameters {
    pub(super) fn counter(&self) -> Result<Counter, Fault> {
        let player = Player::new(&self.player)?;
        if player.strategy == Strategy::Named(NamedStrategy::Perfect) {
            let cause = "perfect play needs the rank of every unseen card, and a counter knows only the count";
            return Err(Fault::new(
                cause,
                "set `strategy` to basic or a card, and `index_plays` to all for the best plays",
            ));
        }
        Ok(Counter { counting: self.count.counting(player.shoe, player.full_shoe)?, player })
    }
}

impl Counter {
    /// How much of the work on a large shoe's hands this game has.
    fn share_of_hands(&self) -> f64 {
        f64::from(self.player.shoe.live_hands()) / f64::from(Shoe::decks(8).live_hands())
    }

    /// About how many tag sums a deal's three cards can have. Work that depends on the count after them is done for each.
    fn shown_sums(&self) -> f64 {
        self.counting.shoe.sums(3).len().min(220) as f64
    }

    /// About how many counts are at all likely: those within six standard deviations, at the first and last depths.
    fn likely_counts(&self) -> f64 {
        let Counting { shoe, depths } = &self.counting;
        let ends = [depths.range().start, depths.range().end + 2].into_iter().flat_map(|depth| {
            let sums = shoe.sums(depth);
            let reach = (sums.len() as f64 * (3.0 / (depth + 1) as f64).sqrt()).min(sums.len() as f64) as i32 / 2;
            [-reach, reach].map(|away| shoe.count(depth, sums.start.midpoint(sums.end) + away))
        });
        spread(ends) as f64
    }

    /// Of finding what each departure gains at each count.
    pub(super) fn effort_of_indices(&self) -> Effort {
        let (counting, bins) = (&self.counting, self.counting.bins(NET_POINTS));
        let making = 3e8 * self.share_of_hands() + 2e4 * bins;
        let effort = Effort::of_sweeps(counting, 1, (NET_POINTS, making), 0.6 * self.shown_sums());
        let for_each_count = bins * (1000.0 + 3.0 * counting.depths.range().len() as f64);
        Effort { sums: effort.sums + self.likely_counts() * for_each_count, chain: 0.0, ..effort }
    }
}

/// A counter with index plays, or none.
pub(crate) struct IndexPlayer {
    counter: Counter,
    plays: PlaysChoice,
}

impl PlaysParameters {
    fn player(&self) -> Result<IndexPlayer, Fault> {
        Ok(IndexPlayer { counter: self.counter.counter()?, plays: self.index_plays.clone() })
    }

    /// An invalid point has no rows, and is refused for what makes it so.
    fn most_counts(&self, with_square: bool, max_work: u64) -> Result<u64, Fault> {
        self.player().map_or(Ok(1), |player| player.most_counts(with_square, max_work))
    }
}

impl IndexPlayer {
    /// How far apart two rounds can end, insurance included.
    fn span(&self) -> f64 {
        let (least, most) = net_range(&self.counter.player.rules, &Action::ALL);
        most - least + 1.5
    }
}

impl Tabled for IndexPlayer {
    fn counting(&self) -> &Counting {
        &self.counter.counting
    }

    fn has_own_bins(&self) -> bool {
        matches!(self.plays, PlaysChoice::All)
    }

    fn effort(&self, with_square: bool) -> Effort {
        let Self { counter, plays } = self;
        let (bands, of_choosing) = match plays {
            PlaysChoice::All => (counter.likely_counts(), counter.effort_of_indices().total()),
            PlaysChoice::Listed(plays) => (plays.bands() as f64, 0.0),
        };
        let share = counter.share_of_hands();
        let (payoffs, points, making) =
            if with_square { (2, SQUARE_POINTS, 5e8 * share) } else { (1, NET_POINTS, 4e7 * share) };
        if bands == 1.0 {
            return Effort::of_every_depth(&counter.counting, payoffs, (points, making));
        }
        let (making, passes) =
            (of_choosing + making * (1.0 + bands.min(60.0) / 5.0), (0.3 + bands / 60.0) * counter.shown_sums());
        let effort = Effort::of_sweeps(&counter.counting, payoffs, (points, making), passes);
        Effort { numbers_held: effort.numbers_held + bands * payoffs as f64 * counter.counting.bins(points), ..effort }
    }

    fn tables(&self, with_square: bool, cache: &mut Cache, report: Report) -> CountTables {
        let (game, Counting { shoe, depths }) = (Games::of(cache).game(&self.counter.player), self.counting());
        let plays = match &self.plays {
            PlaysChoice::All => best_plays(&game, shoe, *depths, &|done| report(0.1 * done)),
            PlaysChoice::Listed(plays) => IndexPlays::clone(plays),
        };
        CountTables::new(game, shoe.clone(), Subject::Round { plays, with_square })
    }
}

fn std_dev(mean: f64, mean_square: f64) -> f64 {
    // A root would make much of the dust on a round that can end in only one way.
    let variance = mean_square - mean * mean;
    if variance < 1e-13 * mean_square.max(1.0) { 0.0 } else { variance.sqrt() }
}

results! {
    pub(crate) struct EdgeAtCount {
        /// The share of the rounds that start at this count.
        chance: f64 as Chance = "Share of the rounds".weighing_rows(),
        /// The player's mean loss per first bet in those rounds.
        house_edge: f64 as Gain = "House edge",
        /// The standard deviation of their net win, per first bet.
        std_dev: Option<f64> as Mean = "Standard deviation".on_request(),
    }
}

pub(crate) struct EdgeByCount;

impl TypedModel for EdgeByCount {
    const NAME: &'static str = "blackjack-count";
    const ABOUT: &'static str = "A round of blackjack at each count, summed over every shoe. It is exact at `cards_left`. \
        Under `penetration` each depth and count is exact, and a Markov chain models how often a round starts there.";
    const SHARES_WORK: bool = true;

    type Parameters = PlaysParameters;
    type Game = IndexPlayer;
    type Keys = AtCount;
    type Results = EdgeAtCount;

    fn most_rows(parameters: &PlaysParameters, request: &Request<EdgeAtCount>) -> Result<u64, Fault> {
        parameters.most_counts(request.wants(EdgeAtCount::std_dev), request.max_work)
    }

    fn game(parameters: PlaysParameters) -> Result<IndexPlayer, Fault> {
        parameters.player()
    }

    fn list_rows(player: &IndexPlayer, add: impl FnMut(AtCount)) {
        player.counting().counts().map(|count| AtCount { count }).for_each(add);
    }

    fn cost(player: &IndexPlayer, request: &Request<EdgeAtCount>) -> Cost {
        player.cost(request.wants(EdgeAtCount::std_dev))
    }

    fn draws_per_trial(player: &IndexPlayer, _: &[AtCount]) -> f64 {
        player.counting().draws_per_round()
    }

    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<EdgeAtCount>, cache: &mut Cache) {
        with_tables(jobs, request.wants(EdgeAtCount::std_dev), cache, |job, tables| {
            let by_count = tables.by_count(job.game.counting().depths);
            for mut row in job.rows.each() {
                match by_count.get(&row.keys.count) {
                    Some(at) => row.set(EdgeAtCount {
                        chance: at.chance,
                        house_edge: without_dust(-at.means[0]),
                        std_dev: at.means.get(1).map(|&square| std_dev(at.means[0], square)),
                    }),
                    None => row.leave_out(),
                }
            }
        });
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<EdgeAtCount>, cache: &mut Cache) {
        let played = Played::new(job, trials, cache, |round, ledger| ledger.add(round.count, 1.0, -round.gain));
        let of_net = Leeway { span: job.game.span(), by_chain: 0.002 };
        for mut row in job.rows.each() {
            let count = row.keys.count;
            played.set_ratio(&mut row, EdgeAtCount::chance, (count, Total::Weight, Total::Rounds), Leeway::OF_SHARE);
            played.set_ratio(&mut row, EdgeAtCount::house_edge, (count, Total::Value, Total::Weight), of_net);
            let span = SpreadTally::span(of_net.span, row.result(EdgeAtCount::std_dev).unwrap_or_default());
            let (spread, rounds) =
                (played.ledger.std_dev(count, Total::Weight), played.ledger.total(count, Total::Weight));
            played.set(&mut row, EdgeAtCount::std_dev, spread, rounds, Leeway { span, ..of_net });
        }
    }
}

results! {
    pub(crate) struct RampFigures {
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

/// A counter with a bet for each count.
pub(crate) struct Bettor {
    player: IndexPlayer,
    bets: Bets,
    bets_from: i64,
}

impl Bettor {
    fn bet(&self, count: i64) -> f64 {
        self.bets.0[((count - self.bets_from).max(0) as usize).min(self.bets.0.len() - 1)]
    }
}

impl Tabled for Bettor {
    fn counting(&self) -> &Counting {
        self.player.counting()
    }

    fn has_own_bins(&self) -> bool {
        self.player.has_own_bins()
    }

    fn effort(&self, with_square: bool) -> Effort {
        self.player.effort(with_square)
    }

    fn tables(&self, with_square: bool, cache: &mut Cache, report: Report) -> CountTables {
        self.player.tables(with_square, cache, report)
    }
}

pub(crate) struct Ramp;

fn needs_square(request: &Request<RampFigures>) -> bool {
    [RampFigures::std_dev, RampFigures::n0, RampFigures::score].into_iter().any(|result| request.wants(result))
}

impl TypedModel for Ramp {
    const NAME: &'static str = "blackjack-ramp";
    const ABOUT: &'static str = "What a counter's bets win, summed over every shoe. It is exact at `cards_left`. \
        Under `penetration` each depth and count is exact, and a Markov chain models how often a round starts there.";
    const SHARES_WORK: bool = true;

    type Parameters = RampParameters;
    type Game = Bettor;
    type Keys = ();
    type Results = RampFigures;

    fn most_rows(parameters: &RampParameters, request: &Request<RampFigures>) -> Result<u64, Fault> {
        parameters.plays.most_counts(needs_square(request), request.max_work).map(|_| 1)
    }

    fn game(RampParameters { plays, bets, bets_from }: RampParameters) -> Result<Bettor, Fault> {
        Ok(Bettor { player: plays.player()?, bets, bets_from })
    }

    fn list_rows(_: &Bettor, mut add: impl FnMut(())) {
        add(());
    }

    fn cost(bettor: &Bettor, request: &Request<RampFigures>) -> Cost {
        bettor.cost(needs_square(request))
    }

    fn draws_per_trial(bettor: &Bettor, _: &[()]) -> f64 {
        bettor.counting().draws_per_round()
    }

    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<RampFigures>, cache: &mut Cache) {
        with_tables(jobs, needs_square(request), cache, |job, tables| {
            let (mut mean_bet, mut win, mut square, mut rounds) = (0.0, 0.0, 0.0, 0.0);
            for (count, at) in tables.by_count(job.game.counting().depths) {
                let bet = job.game.bet(count);
                rounds += at.chance;
                mean_bet += at.chance * bet;
                win += at.chance * bet * without_dust(at.means[0]);
                square += at.chance * bet * bet * at.means.get(1).unwrap_or(&0.0);
            }
            // The shares add up to 1 only within rounding, and a flat bet should be its own mean.
            let mean_bet = mean_bet / rounds;
            let std_dev = (square - win * win).max(0.0).sqrt();
            let n0 = (win > 0.0).then(|| (std_dev / win) * (std_dev / win)).filter(|n0| n0.is_normal());
            let house_edge = (mean_bet > 0.0).then(|| without_dust(-win / mean_bet));
            job.rows.only().set(RampFigures { mean_bet, win, std_dev, house_edge, n0, score: n0.map(|n0| 1e6 / n0) });
        });
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<RampFigures>, cache: &mut Cache) {
        let played = Played::new(job, trials, cache, |round, ledger| {
            let bet = job.game.bet(round.count);
            ledger.add((), bet, bet * round.gain);
        });
        let most_bet = job.game.bets.0.iter().copied().fold(0.0, f64::max);
        let of_bet = Leeway { span: most_bet, by_chain: most_bet * Leeway::OF_SHARE.by_chain };
        let of_win = Leeway { span: most_bet * job.game.player.span(), by_chain: most_bet * 3e-4 };
        let (mut row, rounds) = (job.rows.only(), played.ledger.total((), Total::Rounds));
        played.set_ratio(&mut row, RampFigures::mean_bet, ((), Total::Weight, Total::Rounds), of_bet);
        played.set_ratio(&mut row, RampFigures::win, ((), Total::Value, Total::Rounds), of_win);

        let loss =
            played.ledger.ratio((), Total::Value, Total::Weight).map(|gain| Estimate { mean: -gain.mean, ..gain });
        let in_most_bets = played.ledger.total((), Total::Weight) / most_bet;
        played.set(
            &mut row,
            RampFigures::house_edge,
            loss,
            in_most_bets,
            Leeway { span: job.game.player.span(), by_chain: 1e-3 },
        );
        let span = SpreadTally::span(of_win.span, row.result(RampFigures::std_dev).unwrap_or_default());
        played.set(
            &mut row,
            RampFigures::std_dev,
            played.ledger.std_dev((), Total::Rounds),
            rounds,
            Leeway { span, ..of_bet },
        );
    }
}
