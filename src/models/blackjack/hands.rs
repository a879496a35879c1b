//! The model `blackjack-hands`: each action's gain with each deal.

use super::actions::{gain_span, without_dust};
use super::games::{Games, by_shoe};
use super::hand_names::HandName;
use super::parameters::PlayerParameters;
use super::player::Player;
use crate::declare::{ResultColumn, keys, results};
use crate::error::Fault;
use crate::games::blackjack::sim::{self, Pack, rank};
use crate::games::blackjack::{Action, CardRow, Game, Hand, RANKS, Rank, two_card_hands};
use crate::games::sim::{Estimate, Tally};
use crate::models::cache::Cache;
use crate::models::job::JobRow;
use crate::models::request::{Cost, Request, Trials};
use crate::models::shoe::Card;
use crate::models::typed::{JobOf, TypedModel};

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
    pub(crate) struct DealFigures {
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

fn gain_column(action: Action) -> ResultColumn<DealFigures> {
    match action {
        Action::Stand => DealFigures::gain_stand,
        Action::Hit => DealFigures::gain_hit,
        Action::Double => DealFigures::gain_double,
        Action::Split => DealFigures::gain_split,
        Action::Surrender => DealFigures::gain_surrender,
    }
}

pub(crate) struct FirstHands;

impl TypedModel for FirstHands {
    const NAME: &'static str = "blackjack-hands";
    const ABOUT: &'static str = "What each action gains with each two-card hand, per first bet. Gains are after the \
        peek, unless there is none or surrender is early.";
    const SHARES_WORK: bool = true;

    type Parameters = PlayerParameters;
    type Game = Player;
    type Keys = DealKeys;
    type Results = DealFigures;

    fn most_rows(_: &PlayerParameters, _: &Request<DealFigures>) -> Result<u64, Fault> {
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

    fn cost(player: &Player, _: &Request<DealFigures>) -> Cost {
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

    fn evaluate(jobs: &mut [JobOf<Self>], _: &Request<DealFigures>, cache: &mut Cache) {
        let games = Games::of(cache);
        for job in by_shoe(jobs) {
            let game = games.game_with_every_gain(&job.game);
            let (shoe, is_after_peek) = (job.game.shoe, job.game.rules.decides_after_peek());
            let all_passing = shoe.passes_peek();
            for mut row in job.rows.each() {
                let [upcard, first, second] = row.keys.ranks();
                let passing = shoe.less(&row.keys.hand()).blackjack_chances(upcard).1;
                let deal = game.deal(upcard, first, second).expect("a row's deal can occur");
                let gain = |action| deal.gains.of(action).map(without_dust);
                row.set(DealFigures {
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

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<DealFigures>, cache: &mut Cache) {
        let game = Games::of(cache).game(&job.game);
        let dealt = trials.wants(DealFigures::chance).then(|| count_deals(&game, trials));
        for mut row in job.rows.each() {
            let [upcard, first, second] = row.keys.ranks();
            if let Some(dealt) = &dealt {
                let times = dealt[upcard][first][second];
                row.set_played_share(DealFigures::chance, Estimate::of_count(times, trials.count));
            }
            for action in Action::ALL {
                if trials.wants(gain_column(action)) && row.result(gain_column(action)).is_some() {
                    play_action(&game, &mut row, action, trials);
                }
            }
            if trials.wants(DealFigures::contribution) {
                play_contribution(&game, &mut row, trials);
            }
        }
    }
}

/// How often each upcard came with each higher and lower card.
fn count_deals(game: &Game, trials: &Trials<DealFigures>) -> Vec<[[u64; RANKS]; RANKS]> {
    let mut pack = Pack::new(&game.setup.shoe, &[], trials.seed.stream(&[]));
    let mut dealt = vec![[[0; RANKS]; RANKS]; RANKS];
    for _ in 0..trials.count {
        pack.gather();
        let [first, upcard, second] = [pack.deal(), pack.deal(), pack.deal()].map(rank);
        dealt[upcard][first.max(second)][first.min(second)] += 1;
    }
    dealt
}

/// The shoe less a row's cards, with a stream for that row and result alone.
fn pack_for(game: &Game, keys: DealKeys, column: ResultColumn<DealFigures>, trials: &Trials<DealFigures>) -> Pack {
    let cards @ [upcard, first, second] = keys.ranks();
    Pack::new(&game.setup.shoe, &cards, trials.seed.stream(&[upcard, first, second, column.stream()]))
}

fn play_action(game: &Game, row: &mut JobRow<DealKeys, DealFigures>, action: Action, trials: &Trials<DealFigures>) {
    let mut pack = pack_for(game, row.keys, gain_column(action), trials);
    let mut gains = Tally::default();
    for _ in 0..trials.count {
        gains.add(sim::round_from(game, &mut pack, row.keys.ranks(), action).gain);
    }
    row.set_played_mean(gain_column(action), gains.estimate(), gain_span(&game.setup.rules, action));
}

/// Every trial starts from the row's deal and is weighed by its chance, so a rare deal is played as often as any.
fn play_contribution(game: &Game, row: &mut JobRow<DealKeys, DealFigures>, trials: &Trials<DealFigures>) {
    let cards @ [upcard, first, second] = row.keys.ranks();
    let deal = game.deal(upcard, first, second).expect("a row's deal can occur");
    let mut pack = pack_for(game, row.keys, DealFigures::contribution, trials);
    let mut parts = Tally::default();
    for _ in 0..trials.count {
        parts.add(deal.chance * sim::round_of_deal(game, &mut pack, cards).gain);
    }
    let span = deal.chance * gain_span(&game.setup.rules, deal.played);
    row.set_played_mean(DealFigures::contribution, parts.estimate(), span);
}
