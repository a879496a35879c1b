//! The models `blackjack-hands` and `blackjack-long-hands`: each action's gain with each deal, and with each longer hand.

use std::sync::LazyLock;

use super::words::HandName;
use super::{Player, PlayerParameters, by_shoe, gain_spans, without_dust};
use crate::declare::{ResultColumn, keys, results};
use crate::error::Fault;
use crate::games::blackjack::sim::{self, Pack};
use crate::games::blackjack::{Action, CardRow, Deal, Game, Hand, LiveHand, RANKS, Rank, two_card_hands};
use crate::games::sim::{Estimate, Tally};
use crate::input::card::Card;
use crate::models::{Cache, Cost, Job, Request, Trials, TypedModel};

keys! {
    pub(crate) struct DealKeys {
        /// The dealer's face-up card.
        upcard: Card = "Dealer's upcard".phrased("upcard {}"),
        /// The higher of the player's two cards; an ace is the highest.
        card_1: Card = "Higher card".phrased("higher card {}"),
        /// The lower of the player's two cards.
        card_2: Card = "Lower card".phrased("lower card {}"),
    }
}

impl DealKeys {
    fn ranks(self) -> [Rank; 3] {
        [self.upcard.0, self.card_1.0, self.card_2.0]
    }

    fn hand(self) -> Hand {
        Hand::of([self.card_1.0, self.card_2.0])
    }
}

results! {
    pub(crate) struct FirstHands {
        /// The chance of this upcard and these two cards, before any peek.
        chance: f64 as Chance = "Chance of the deal",
        /// The expected gain of standing.
        gain_stand: Option<f64> as Gain = "Gain by standing",
        /// The expected gain of hitting, and playing on by the strategy; empty on 21.
        gain_hit: Option<f64> as Gain = "Gain by hitting",
        /// The expected gain of doubling; empty where not allowed.
        gain_double: Option<f64> as Gain = "Gain by doubling",
        /// The expected gain of splitting, over all its hands; empty where not allowed.
        gain_split: Option<f64> as Gain = "Gain by splitting",
        /// The expected gain of surrendering; empty where not allowed.
        gain_surrender: Option<f64> as Gain = "Gain by surrendering",
        /// The action with the greatest gain.
        best: Action = "Best action",
        /// The hand's row on a strategy card; soft 21 for a blackjack.
        hand: HandName = "Player's hand".on_request(),
        /// The action that the strategy takes.
        played: Action = "Action played".on_request(),
        /// The deal's part of the round's mean gain, dealer blackjacks included.
        contribution: f64 as Gain = "Part of the round's gain".on_request(),
        /// The deal's share of the rounds that the gains are about: where they are after the peek, of those that pass it.
        chance_after_peek: f64 as Chance = "Chance of the deal, after any peek".on_request().beyond_play().weighing_rows(),
    }
}

impl FirstHands {
    /// By action.
    const GAINS: [ResultColumn; Action::ALL.len()] =
        [Self::gain_stand, Self::gain_hit, Self::gain_double, Self::gain_split, Self::gain_surrender];
}

impl TypedModel for FirstHands {
    const NAME: &'static str = "blackjack-hands";
    const ABOUT: &'static str = "What each action gains with each two-card hand, per first bet. Gains are after the \
        peek, unless there is none or surrender is early.";
    const SHARES_WORK: bool = true;

    type Parameters = PlayerParameters;
    type Game = Player;
    type Keys = DealKeys;

    fn most_rows(_: &PlayerParameters, _: &Request) -> Result<u64, Fault> {
        Ok((RANKS * two_card_hands().count()) as u64)
    }

    fn game(parameters: PlayerParameters) -> Result<Player, Fault> {
        Player::new(&parameters)
    }

    fn list_rows(player: &Player, mut add: impl FnMut(DealKeys)) {
        for upcard in 0..RANKS {
            for (first, second) in two_card_hands() {
                if player.shoe.can_decide(player.rules.peek, upcard, first, second) {
                    add(DealKeys { upcard: Card(upcard), card_1: Card(first), card_2: Card(second) });
                }
            }
        }
    }

    fn cost(player: &Player, _: &Request) -> Cost {
        player.cost_of_every_gain()
    }

    fn shoe_weight(parameters: &PlayerParameters) -> f64 {
        if parameters.table_rules().decides_after_peek() { parameters.shoe.weight_after_peek() } else { 1.0 }
    }

    fn draws_per_trial(player: &Player, rows: &[DealKeys]) -> f64 {
        const USUAL_ACTIONS: f64 = 3.0;
        let after_peek = player.rules.decides_after_peek();
        let draws = |row: &DealKeys| 1.0 + player.dealer_draws(row.upcard.0, &row.hand(), after_peek);
        rows.iter().map(|row| USUAL_ACTIONS * draws(row)).sum()
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, cache: &mut Cache) {
        for job in by_shoe(jobs) {
            let game = job.game.game_with_every_gain(cache);
            let (shoe, is_after_peek) = (job.game.shoe, job.game.rules.decides_after_peek());
            let all_passing = shoe.passes_peek();
            for mut row in job.rows.each() {
                let [upcard, first, second] = row.keys.ranks();
                let passing = shoe.less(&row.keys.hand()).blackjack_chances(upcard).1;
                let deal = game.deal(upcard, first, second).expect("a row's deal can occur");
                let gain = |action| deal.gains.of(action).map(without_dust);
                row.set(Self {
                    chance: deal.chance,
                    gain_stand: gain(Action::Stand),
                    gain_hit: gain(Action::Hit),
                    gain_double: gain(Action::Double),
                    gain_split: gain(Action::Split),
                    gain_surrender: gain(Action::Surrender),
                    best: deal.gains.best(),
                    hand: HandName::of(CardRow::of(&row.keys.hand())),
                    played: deal.played,
                    contribution: deal.chance * without_dust(deal.round_gain()),
                    chance_after_peek: if is_after_peek { deal.chance * passing / all_passing } else { deal.chance },
                });
            }
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let game = job.game.game(cache);
        let dealt = trials.wants(Self::chance).then(|| count_deals(&game, trials));
        let (spans, after_peek) = (gain_spans(&job.game.rules), job.game.rules.decides_after_peek());
        for mut row in job.rows.each() {
            let cards @ [upcard, first, second] = row.keys.ranks();
            if let Some(dealt) = &dealt {
                let times = dealt[upcard][first][second];
                row.set_played_share(Self::chance, trials.share(times));
            }
            for (action, column) in Action::ALL.into_iter().zip(Self::GAINS) {
                if trials.wants(column) && row.result(column).is_some() {
                    let gain = play(&game, &cards, action, after_peek, trials, column);
                    row.set_played_mean(column, gain, spans[action as usize]);
                }
            }
            if trials.wants(Self::contribution) {
                // Every trial starts from the deal and is weighed by its chance, so a rare deal is played as often as any.
                let Deal { chance, played, .. } = *game.deal(upcard, first, second).expect("a row's deal can occur");
                let gain = play(&game, &cards, played, false, trials, Self::contribution);
                let part = Estimate { mean: chance * gain.mean, stderr: chance * gain.stderr };
                row.set_played_mean(Self::contribution, part, chance * spans[played as usize]);
            }
        }
    }
}

/// How often each upcard came with each higher and lower card.
fn count_deals(game: &Game, trials: &Trials) -> Vec<[[u64; RANKS]; RANKS]> {
    let mut pack = Pack::new(&game.setup.shoe, &[], trials.seed.stream(&[]));
    let mut dealt = vec![[[0; RANKS]; RANKS]; RANKS];
    for _ in 0..trials.count {
        pack.gather();
        let [first, upcard, second] = [pack.deal(), pack.deal(), pack.deal()];
        dealt[upcard][first.max(second)][first.min(second)] += 1;
    }
    dealt
}

/// Plays on from a hand, with a stream for those cards and that result alone. `on_table` is the upcard and then the hand.
fn play(
    game: &Game,
    on_table: &[Rank],
    action: Action,
    no_blackjack: bool,
    trials: &Trials,
    column: ResultColumn,
) -> Estimate {
    let stream = trials.seed.stream(&[on_table, &[column.stream()]].concat());
    let (mut pack, mut gains) = (Pack::new(&game.setup.shoe, on_table, stream), Tally::default());
    let hand = LiveHand::of(on_table[1..].iter().copied()).expect("a row's hand is not bust");
    for _ in 0..trials.count {
        gains.add(sim::round_from(game, &mut pack, on_table[0], hand, action, no_blackjack).gain);
    }
    gains.estimate()
}

keys! {
    pub(crate) struct LongHandKeys {
        /// The dealer's face-up card.
        upcard: Card = "Dealer's upcard".phrased("upcard {}"),
        /// How many cards the player holds.
        cards: usize = "Cards in the hand".within(3, 21).phrased("{} cards"),
        /// The player's cards, highest first.
        held: LiveHand = "Cards held".phrased("holding {}"),
    }
}

results! {
    pub(crate) struct DrawnHands {
        /// The hand's total, hard or soft.
        hand: HandName = "Player's hand",
        /// The expected gain of standing.
        gain_stand: Option<f64> as Gain = "Gain by standing",
        /// The expected gain of hitting, and playing on by the strategy; empty on 21 and for a Charlie.
        gain_hit: Option<f64> as Gain = "Gain by hitting",
        /// The action with the greatest gain.
        best: Action = "Best action",
        /// The action that the strategy takes.
        played: Action = "Action played",
        /// The expected gain of doubling; empty where not allowed.
        gain_double: Option<f64> as Gain = "Gain by doubling".on_request(),
    }
}

/// The hands of three cards or more, the shortest first.
static LONG_HANDS: LazyLock<Vec<LiveHand>> = LazyLock::new(|| {
    let mut hands = Vec::from_iter(LiveHand::all().filter(|hand| hand.size >= 3));
    hands.sort_by_key(|hand| hand.size);
    hands
});

impl TypedModel for DrawnHands {
    const NAME: &'static str = "blackjack-long-hands";
    const ABOUT: &'static str = "What each action gains with each unsplit, undoubled hand of three cards or \
        more, whether or not play reaches it. Gains are after any peek.";
    const SHARES_WORK: bool = true;

    type Parameters = PlayerParameters;
    type Game = Player;
    type Keys = LongHandKeys;

    fn most_rows(_: &PlayerParameters, _: &Request) -> Result<u64, Fault> {
        Ok((RANKS * LONG_HANDS.len()) as u64)
    }

    fn game(parameters: PlayerParameters) -> Result<Player, Fault> {
        Player::new(&parameters)
    }

    fn list_rows(player: &Player, mut add: impl FnMut(LongHandKeys)) {
        let Player { shoe, rules, .. } = player;
        let mut hands = LONG_HANDS.clone();
        hands.retain(|hand| shoe.holds(hand) && rules.charlie.is_none_or(|cards| hand.size <= cards));
        for upcard in 0..RANKS {
            for &held in &hands {
                if shoe.less(&held).can_show(upcard, rules.peek) {
                    add(LongHandKeys { upcard: Card(upcard), cards: held.size.into(), held });
                }
            }
        }
    }

    fn cost(player: &Player, _: &Request) -> Cost {
        player.cost_of_long_hands()
    }

    fn draws_per_trial(player: &Player, rows: &[LongHandKeys]) -> f64 {
        let dealer_draws = |row: &LongHandKeys| player.dealer_draws(row.upcard.0, &row.held, player.rules.peek);
        // The dealer plays once against a stand, and once after the player's card.
        rows.iter().map(|row| 2.0 * dealer_draws(row) + 1.0).sum()
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, cache: &mut Cache) {
        for job in by_shoe(jobs) {
            let (setup, analyst) = job.game.setup(cache);
            let long_hands = analyst.long_hands(&setup);
            for mut row in job.rows.each() {
                let hand = row.keys.held;
                let (gains, played) = long_hands.hand(hand, row.keys.upcard.0);
                row.set(Self {
                    hand: HandName::of(CardRow::of_total(&hand)),
                    gain_stand: gains.of(Action::Stand).map(without_dust),
                    gain_hit: gains.of(Action::Hit).map(without_dust),
                    best: gains.best(),
                    played,
                    gain_double: gains.of(Action::Double).map(without_dust),
                });
            }
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let game = job.game.game(cache);
        let columns = [Self::gain_stand, Self::gain_hit, Self::gain_double];
        let spans = gain_spans(&job.game.rules);
        for mut row in job.rows.each() {
            let on_table: Vec<Rank> = [row.keys.upcard.0].into_iter().chain(row.keys.held.cards()).collect();
            for (action, column) in Action::ALL.into_iter().zip(columns) {
                if trials.wants(column) && row.result(column).is_some() {
                    let gain = play(&game, &on_table, action, job.game.rules.peek, trials, column);
                    // Whatever a longer hand does, two cards can come to it by hitting.
                    row.set_played_mean(column, gain, spans[Action::Hit as usize].max(spans[action as usize]));
                }
            }
        }
    }
}
