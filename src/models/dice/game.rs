//! The model `dice`: each player's pick and chance in the guessing game.

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{RollParameters, draws_per_roll, nanoseconds_to_weigh};
use crate::declare::{IsGiven, Word, keys, parameters, results, words};
use crate::error::{Fault, counted};
use crate::games::dice::sim::Cup;
use crate::games::dice::{DiceGame, DiceNotation, DiceRules, Indifferent, Picks, Roll, Winner};
use crate::games::sim::{Stream, Tally};
use crate::models::{Cache, Cost, Job, Request, Trials, TypedModel};

const MOST_PLAYERS: usize = 6;

/// As wide as any roll, so that a pick outside its own roll makes a point invalid, which can be skipped.
const FURTHEST: i64 = DiceNotation::LARGEST;

words! {
    impl Winner {
        Closest = Word::new("closest").or(&["nearest"]).phrased("the closest pick wins"),
        NotOver = Word::new("not_over").shown("closest, not over").phrased("the closest pick that is not over wins"),
        NotOverOrLowest = Word::new("not_over_or_lowest")
            .shown("not over, or else the lowest")
            .phrased("the closest pick that is not over wins, or else the lowest"),
        NotOverOrReroll = Word::new("not_over_or_reroll")
            .shown("not over, or else roll again")
            .phrased("the closest pick that is not over wins, with a new roll if all are over"),
    }
}

words! {
    impl Indifferent {
        Lowest = Word::new("lowest").phrased("players take the lowest of equally good picks"),
        Highest = Word::new("highest").phrased("players take the highest of equally good picks"),
        Random = Word::new("random").shown("at random").phrased("players choose at random among equally good picks"),
    }
}

parameters! {
    pub(crate) struct DiceParameters {
        roll: RollParameters = group.sharing_work().setting_size(),
        /// How many players pick, one after another.
        players: usize = "Players"
            .within(1, MOST_PLAYERS as i64)
            .or("3")
            .sharing_work()
            .setting_size()
            .either("1 player", "{} players"),
        /// The closest pick wins, or the closest that is not over the number. If all are over, nobody wins
        /// (not_over), the lowest pick wins, or the number is rolled again until a pick is not over, if one can be.
        winner: Winner = "Winning rule".or("closest").sharing_work(),
        /// Whether a number may be picked again.
        repeats: bool = "Repeats allowed"
            .or("false")
            .sharing_work()
            .either("a number may be picked again", "no number is picked twice"),
        /// Which of several exactly equally good picks a player takes.
        indifferent: Indifferent = "Among equal picks".or("lowest").sharing_work().setting_size(),
        picks: FixedPicks = group.setting_size(),
    }
}

parameters! {
    pub(crate) struct FixedPicks {
        /// Fixes the first player's pick, within the roll's outcomes.
        pick_1: Option<i64> = "First player's pick".within(-FURTHEST, FURTHEST).phrased("the first player picks {}"),
        /// Fixes the second player's pick. Fixed players must be the first ones.
        pick_2: Option<i64> = "Second player's pick".within(-FURTHEST, FURTHEST).phrased("the second player picks {}"),
        /// Fixes the third player's pick.
        pick_3: Option<i64> = "Third player's pick".within(-FURTHEST, FURTHEST).phrased("the third player picks {}"),
        /// Fixes the fourth player's pick.
        pick_4: Option<i64> = "Fourth player's pick".within(-FURTHEST, FURTHEST).phrased("the fourth player picks {}"),
        /// Fixes the fifth player's pick.
        pick_5: Option<i64> = "Fifth player's pick".within(-FURTHEST, FURTHEST).phrased("the fifth player picks {}"),
        /// Fixes the sixth player's pick.
        pick_6: Option<i64> = "Sixth player's pick".within(-FURTHEST, FURTHEST).phrased("the sixth player picks {}"),
    }
}

impl FixedPicks {
    fn by_player(&self) -> [Option<i64>; MOST_PLAYERS] {
        [self.pick_1, self.pick_2, self.pick_3, self.pick_4, self.pick_5, self.pick_6]
    }
}

/// A game, after its fixed picks.
pub(crate) struct Opened {
    rules: DiceRules,
    /// Each as its distance from the roll's lowest outcome.
    fixed: Vec<u16>,
}

impl DiceParameters {
    /// How many players come after the fixed ones. The point need not be valid.
    fn free_players(&self) -> usize {
        let fixed = self.picks.by_player().into_iter().take_while(Option::is_some).count();
        self.players.saturating_sub(fixed)
    }

    fn opened(self) -> Result<Opened, Fault> {
        let Self { players, winner, repeats, indifferent, .. } = self;
        let rules = DiceRules { roll: self.roll.roll()?, players, winner, repeats, indifferent };
        if !repeats && players as u64 > rules.roll.outcomes() {
            let numbers = counted(rules.roll.outcomes(), "number");
            let cause = format!("{players} players cannot each have a pick of their own among {numbers}");
            return Err(Fault::new(cause, "use fewer players or more outcomes, or set `repeats`"));
        }
        let picks = self.picks.by_player();
        let mut fixed = Vec::new();
        for (player, &pick) in picks.iter().enumerate() {
            let Some(pick) = pick else { continue };
            check_pick(&rules, &picks[..player], pick)?;
            fixed.push((pick - rules.roll.lowest()) as u16);
        }
        Ok(Opened { rules, fixed })
    }
}

fn check_pick(rules: &DiceRules, earlier: &[Option<i64>], pick: i64) -> Result<(), Fault> {
    let refuse = |cause: &str, fix: &str| Err(Fault::new(format!("`pick_{}` {cause}", earlier.len() + 1), fix));
    let (lowest, highest) = (rules.roll.lowest(), rules.roll.highest());
    if earlier.len() >= rules.players {
        let cause = format!("is for a player who is not there, with {}", counted(rules.players as u64, "player"));
        return refuse(&cause, "leave it out, or raise `players`");
    }
    if earlier.contains(&None) {
        return refuse("is fixed, but an earlier player's pick is not", "fix the picks of all the earlier players too");
    }
    if !(lowest..=highest).contains(&pick) {
        return refuse(
            &format!("is {pick}, outside the roll's {lowest} to {highest}"),
            "pick a number within the roll",
        );
    }
    if !rules.repeats && earlier.contains(&Some(pick)) {
        return refuse(&format!("is {pick}, which is already taken"), "pick another number, or set `repeats`");
    }
    Ok(())
}

keys! {
    pub(crate) struct InTurn {
        /// The player's place in the order of picking.
        player: usize = "Player".within(1, MOST_PLAYERS as i64).phrased("player {}"),
    }
}

results! {
    pub(crate) struct Dice {
        /// The player's pick: fixed, or else the best.
        pick: i64 = "Pick",
        /// The player's chance of winning, with ties shared.
        win: f64 as Chance = "Chance of winning".with_fraction(),
        /// The lowest number on which the pick wins or shares, among the picks shown.
        wins_from: i64 = "Lowest winning roll",
        /// The highest number on which the pick wins or shares, among the picks shown.
        wins_to: i64 = "Highest winning roll",
        /// The player's best answer to the picks shown above.
        best_pick: Option<i64> = "Best pick",
        /// The chance of that answer when the later players play their best.
        best_win: Option<f64> as Chance = "Chance with the best pick".with_fraction(),
        /// How many picks are exactly as good as the best.
        best_count: Option<usize> = "Equally good picks",
    }
}

/// Whether a table asks what each player could have had, the fixed ones too.
fn wants_best(request: &Request) -> bool {
    request.wants(Dice::best_pick) || request.wants(Dice::best_win) || request.wants(Dice::best_count)
}

fn game_of<'a>(job: &Job<Dice>, cache: &'a mut Cache) -> &'a mut DiceGame {
    cache.shared(job.shared_work(), |_| DiceGame::new(job.game.rules.clone()))
}

impl TypedModel for Dice {
    const NAME: &'static str = "dice";
    const ABOUT: &'static str = "A number is rolled in secret, as with roll=d20, and the players guess it in turn, each \
        seeing the earlier picks and playing perfectly. The nearest pick wins, and tied players share.";
    const SHARES_WORK: bool = true;

    type Parameters = DiceParameters;
    type Game = Opened;
    type Keys = InTurn;

    fn check_given(is_given: IsGiven) -> Result<(), Fault> {
        RollParameters::check_given(is_given)
    }

    fn most_rows(parameters: &DiceParameters, request: &Request) -> Result<u64, Fault> {
        let outcomes = parameters.roll.roll_within_limits(request)?.map_or(1, |roll| roll.outcomes());
        let check = |what: &str, free_players: usize, fix: &str| {
            // A last player who is never in doubt has an answer ready in each gap.
            let exponent = free_players.saturating_sub(usize::from(parameters.indifferent != Indifferent::Random));
            request.check_work(
                format_args!("{what} {outcomes}^{exponent} ="),
                u128::from(outcomes).pow(exponent as u32),
                fix,
            )
        };
        check("the game takes", parameters.free_players(), "use fewer players or outcomes,")?;
        // The fixed players' own best picks take as much work as if they were free.
        if wants_best(request) {
            let fix = "leave those out with `columns` or `show`, as in --columns pick,win;";
            check("the fixed players' `best_pick`, `best_win` and `best_count` take", parameters.players, fix)?;
        }
        Ok(parameters.players as u64)
    }

    fn game(parameters: DiceParameters) -> Result<Opened, Fault> {
        parameters.opened()
    }

    fn list_rows(game: &Opened, mut add: impl FnMut(InTurn)) {
        (1..=game.rules.players).for_each(|player| add(InTurn { player }));
    }

    fn cost(Opened { rules, fixed }: &Opened, request: &Request) -> Cost {
        let search_after = |picks: usize| nanoseconds_to_search(rules, rules.players - picks);
        let mut cost = Cost { shared: nanoseconds_to_weigh(&rules.roll), own: 3000.0 };
        if fixed.is_empty() || wants_best(request) {
            cost.shared += search_after(0);
        }
        if !fixed.is_empty() {
            cost.own += search_after(fixed.len());
        }
        cost
    }

    fn draws_per_trial(Opened { rules, .. }: &Opened, _: &[InTurn]) -> f64 {
        // One game gives every player's `win`, and each `best_win` takes another.
        let games = 1 + rules.players;
        draws(rules, games, games as f64)
    }

    fn evaluate(jobs: &mut [Job<Self>], request: &Request, cache: &mut Cache) {
        for job in jobs {
            let game = game_of(job, cache);
            game.make_room();
            let Opened { rules, fixed } = &job.game;

            // The earliest turn that is needed holds nearly all the work, so it reports the progress.
            let first_player = job.rows.each().next().map_or(1, |row| row.keys.player);
            let given = if wants_best(request) { fixed.len().min(first_player - 1) } else { fixed.len() };
            if given < rules.players {
                game.turn(&fixed[..given], &job.progress.of(nanoseconds_to_search(rules, rules.players - given)));
            }

            let (picks, finishes) = (game.picks(fixed), game.play(fixed));
            let lowest = rules.roll.lowest();
            let outcome = |distance: u16| lowest + i64::from(distance);
            for mut row in job.rows.each() {
                let player = row.keys.player - 1;
                let (finish, earlier) = (&finishes[player], &picks[..player]);
                let best = wants_best(request).then(|| game.turn(earlier, &|_| {}));
                row.set(Self {
                    pick: outcome(finish.pick),
                    win: finish.win.to_f64().expect("a chance is a number"),
                    wins_from: outcome(finish.wins_on.0),
                    wins_to: outcome(finish.wins_on.1),
                    best_pick: best.map(|best| outcome(best.pick)),
                    best_win: best.map(|best| best.win),
                    best_count: best.map(|best| best.count),
                });
                // The cache holds one game, so fractions that were left until later would solve it again.
                if request.wants_fraction(Self::win) {
                    row.set_fraction(Self::win, finish.win.reduced());
                }
                if best.is_some() && request.wants_fraction(Self::best_win) {
                    row.set_fraction(Self::best_win, game.play(earlier)[player].win.reduced());
                }
            }
        }
    }

    fn draws_once_solved(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) -> Option<f64> {
        let Opened { rules, fixed } = &job.game;
        if rules.winner != Winner::NotOverOrReroll {
            return None;
        }
        let game = game_of(job, cache);
        let picks = game.picks(fixed);
        let mut openings = vec![fixed.as_slice()];
        if fixed.is_empty() || trials.wants(Self::best_win) {
            openings.extend((0..rules.players).map(|player| &picks[..player]));
        }
        let rolls = openings.iter().map(|opening| game.most_rolls(opening)).sum();
        Some(draws(rules, openings.len(), rolls))
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let game = game_of(job, cache);
        let picks = game.picks(&job.game.fixed);
        // Stream 0 is for `win`, and each player's number names the stream for that player's `best_win`.
        let mut play = |opening: &[u16], stream| play_after(game, opening, trials.count, trials.seed.stream(&[stream]));
        let wins = trials.wants(Self::win).then(|| play(&job.game.fixed, 0));
        for mut row in job.rows.each() {
            let player = row.keys.player - 1;
            if let Some(wins) = &wins {
                row.set_played_share(Self::win, wins[player].estimate());
            }
            if trials.wants(Self::best_win) {
                row.set_played_share(Self::best_win, play(&picks[..player], row.keys.player)[player].estimate());
            }
        }
    }
}

/// About how long it takes to find the best pick, with so many players left.
fn nanoseconds_to_search(rules: &DiceRules, players_left: usize) -> f64 {
    let outcomes = rules.roll.outcomes() as f64;
    if players_left < 2 {
        return 10.0 * outcomes * players_left as f64;
    }
    // Nearly all the time goes to the last two players, once for each set of earlier picks.
    let sets: f64 = (1..=players_left - 2).map(|picks| outcomes / picks as f64).product();
    // Pruning is sharpest where the weights only fall, as they do for a single die.
    let is_one_die = match &rules.roll {
        Roll::RandomDie(_) | Roll::Sum { dice: 1, .. } => true,
        Roll::Notation(notation) => notation.dice() == 1,
        Roll::Sum { .. } | Roll::Weights(_) => false,
    };
    let is_sharply_pruned = rules.winner != Winner::Closest || is_one_die;
    let last_two = match rules.indifferent {
        Indifferent::Random => 5000.0 + 100.0 * outcomes,
        _ if rules.winner == Winner::NotOverOrReroll => 3000.0,
        _ if is_sharply_pruned => 700.0,
        _ => 700.0 + 8.0 * outcomes,
    };
    sets * last_two
}

/// Many ties make many subgames. Forgetting their choices beyond this many bounds the memory.
const MOST_REMEMBERED_CHOICES: usize = 10_000;

/// Each player's winnings when those after the `opening` picks choose for themselves.
fn play_after(game: &mut DiceGame, opening: &[u16], trials: u64, mut stream: Stream) -> Vec<Tally> {
    let rules = game.rules().clone();
    let cup = Cup::new(&rules.roll);
    let mut choices: FxHashMap<Picks, Vec<u16>> = FxHashMap::default();
    let (mut picks, mut tallies) = (opening.to_vec(), vec![Tally::default(); rules.players]);
    for _ in 0..trials {
        picks.truncate(opening.len());
        if choices.len() > MOST_REMEMBERED_CHOICES {
            choices.clear();
        }
        while picks.len() < rules.players {
            let options = choices.entry(Picks::of(&picks)).or_insert_with(|| game.choices(&picks));
            picks.push(options[stream.below(options.len() as u64) as usize]);
        }
        for (tally, share) in tallies.iter_mut().zip(cup.settle(rules.winner, &picks, &mut stream)) {
            tally.add(share);
        }
    }
    tallies
}

/// The draws of one trial, in which so many games take so many rolls between them.
fn draws(rules: &DiceRules, games: usize, rolls: f64) -> f64 {
    rolls * draws_per_roll(&rules.roll) + (games * rules.players) as f64
}
