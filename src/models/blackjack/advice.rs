//! The model `blackjack-strategy`: the best first action for each row of a strategy card.

use super::{Player, PlayerParameters, RowName, by_shoe, gain_spans, without_dust};
use crate::declare::{keys, results};
use crate::error::Fault;
use crate::games::blackjack::sim::{self, Pack};
use crate::games::blackjack::{
    Action, Advice, CardCode, CardRow, Game, Hand, LiveHand, Policy, RANKS, Rank, hands_in_row,
};
use crate::games::sim::Tally;
use crate::input::card::Card;
use crate::models::{Cache, Cost, Job, Request, Trials, TypedModel};

keys! {
    pub(crate) struct CardCell {
        /// The kind of hand. Pairs count only in their own rows.
        hand: RowName = "Player's hand".phrased("{}"),
        /// The dealer's face-up card.
        upcard: Card = "Dealer's upcard".phrased("upcard {}"),
    }
}

impl CardCell {
    /// The two-card hands that come to this cell.
    fn hands(self, player: &Player) -> impl Iterator<Item = (Rank, Rank)> + use<> {
        hands_in_row(player.shoe, player.rules.peek, self.hand.row(), self.upcard.0)
    }

    fn advice(self, game: &Game) -> Advice {
        Advice::of(game, self.hand.row(), self.upcard.0).expect("a cell that has a row has a hand")
    }
}

results! {
    pub(crate) struct BestCard {
        /// The action with the greatest mean gain.
        best: Action = "Best action",
        /// Where the best is to double or surrender, the best of stand, hit and split.
        otherwise: Option<Action> = "Action otherwise",
        /// S stand, H hit, P split, D double, R surrender; a small letter says what to do otherwise. Under
        /// any strategy but perfect play, it is that strategy's own code.
        code: CardCode = "Action",
        /// The expected gain of the best action, per first bet.
        gain: f64 as Gain = "Gain of the best action",
    }
}

impl TypedModel for BestCard {
    const NAME: &'static str = "blackjack-strategy";
    const ABOUT: &'static str =
        "The strategy card: the best first action for each kind of hand, with gains averaged over its two-card hands.";
    const SHARES_WORK: bool = true;

    type Parameters = PlayerParameters;
    type Game = Player;
    type Keys = CardCell;

    fn most_rows(_: &PlayerParameters, _: &Request) -> Result<u64, Fault> {
        Ok((CardRow::COUNT * RANKS) as u64)
    }

    fn game(parameters: PlayerParameters) -> Result<Player, Fault> {
        Player::new(&parameters)
    }

    fn list_rows(player: &Player, mut add: impl FnMut(CardCell)) {
        for row in 0..CardRow::COUNT {
            for upcard in 0..RANKS {
                let cell = CardCell { hand: RowName(row), upcard: Card(upcard) };
                if cell.hands(player).next().is_some() {
                    add(cell);
                }
            }
        }
    }

    fn cost(player: &Player, _: &Request) -> Cost {
        player.cost_of_every_gain()
    }

    fn draws_per_trial(player: &Player, cells: &[CardCell]) -> f64 {
        let after_peek = player.rules.decides_after_peek();
        let slowest_hand = |cell: &CardCell| {
            let draws = |(first, second)| player.dealer_draws(cell.upcard.0, &Hand::of([first, second]), after_peek);
            cell.hands(player).map(draws).fold(0.0, f64::max)
        };
        cells.iter().map(|cell| 2.0 + slowest_hand(cell)).sum()
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, cache: &mut Cache) {
        for job in by_shoe(jobs) {
            let game = job.game.game_with_every_gain(cache);
            for mut row in job.rows.each() {
                let advice @ Advice { best, gain, otherwise } = row.keys.advice(&game);
                let code = match &game.setup.policy {
                    Policy::Perfect => advice.code(),
                    Policy::Card(card) => card.code_followed(row.keys.hand.row(), row.keys.upcard.0),
                };
                row.set(Self { best, otherwise, code, gain: without_dust(gain) });
            }
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let player = &job.game;
        let game = player.game_with_every_gain(cache);
        let (spans, after_peek) = (gain_spans(&player.rules), player.rules.decides_after_peek());
        for mut row in job.rows.each() {
            let CardCell { hand: RowName(card_row), upcard: Card(upcard) } = row.keys;
            let action = row.keys.advice(&game).best;
            // The ways in which two real cards make each hand are numbered in turn, and a trial draws one of them.
            let (mut starts, mut ways) = (Vec::new(), 0);
            for cards in row.keys.hands(player).map(|(first, second)| [upcard, first, second]) {
                let left =
                    |dealt| u64::from(player.shoe.less(&Hand::of(cards.into_iter().take(dealt))).counts[cards[dealt]]);
                ways += left(1) * left(2);
                starts.push((
                    ways,
                    LiveHand::of_two(cards[1], cards[2]),
                    Pack::new(&player.shoe, &cards, trials.seed.stream(&cards)),
                ));
            }
            let (mut stream, mut gains) = (trials.seed.stream(&[card_row, upcard]), Tally::default());
            for _ in 0..trials.count {
                let way = stream.below(ways);
                let (_, hand, pack) =
                    starts.iter_mut().find(|(ways, ..)| way < *ways).expect("the last has all the ways");
                gains.add(sim::round_from(&game, pack, upcard, *hand, action, after_peek).gain);
            }
            row.set_played_mean(Self::gain, gains.estimate(), spans[action as usize]);
        }
    }
}
