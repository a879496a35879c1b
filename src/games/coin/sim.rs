//! The coin game, a flip at a time.

use super::CoinRules;
use crate::games::sim::Stream;

/// Gives whether Alice won and the number of flips, unless the game is still going after `most_flips`.
pub(crate) fn play(rules: &CoinRules, most_flips: u64, stream: &mut Stream) -> Option<(bool, u64)> {
    let (mut stones, mut alices_turn, mut flips) = (rules.stones, rules.alice_first, 0);
    while flips < most_flips {
        let control = if alices_turn { rules.alice } else { rules.bob };
        let wishes_the_opposite = rules.informed && control.yes < 0.5;
        let wishes_heads = rules.wants_top_of(stones) != wishes_the_opposite;
        let lands_heads = wishes_heads == (stream.unit() < control.yes);
        flips += 1;
        stones -= u64::from(lands_heads);
        if stones == 0 {
            return Some((alices_turn == rules.last_stone_wins, flips));
        }
        alices_turn = !alices_turn;
    }
    None
}
