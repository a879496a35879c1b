//! The coin game, a flip at a time.

use super::Stream;
use crate::games::coin::Rules;

/// Plays a game that is sure to end. Gives whether Alice won, and the number of flips.
pub fn play(rules: &Rules, stream: &mut Stream) -> (bool, u64) {
    let (mut stones, mut alices_turn, mut flips) = (rules.stones, rules.alice_first, 0);
    loop {
        let skill = if alices_turn { rules.alice } else { rules.bob };
        let wants_heads = Rules { stones, ..*rules }.wants_top_stone();
        let wishes_heads = wants_heads != (rules.informed && skill.yes < 0.5);
        let lands_heads = wishes_heads == (stream.unit() < skill.yes);
        flips += 1;
        stones -= u64::from(lands_heads);
        if stones == 0 {
            return (alices_turn == rules.last_stone_wins, flips);
        }
        alices_turn = !alices_turn;
    }
}
