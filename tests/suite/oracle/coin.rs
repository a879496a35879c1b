//! The coin game, one stone at a time.

use num_rational::BigRational;
use num_traits::Zero;

use super::{exact, whole};

/// With Alice and with Bob to flip.
type ByTurn = [BigRational; 2];

/// Alice's chance, Bob's chance and the expected flips, by who is first. `None` if it never ends.
pub(crate) fn solve(
    stones: u64,
    skills: [&BigRational; 2],
    last_stone_wins: bool,
    informed: bool,
) -> Option<[ByTurn; 3]> {
    let (one, zero) = (whole(1), whole(0));
    // With no stones left, whoever is to flip did not take the last.
    let (won, lost) = if last_stone_wins { (&zero, &one) } else { (&one, &zero) };
    let mut figures = [[won.clone(), lost.clone()], [lost.clone(), won.clone()], [zero.clone(), zero.clone()]];
    for pile in 1..=stones {
        let [a, b] = skills.map(|skill| {
            let skill = if informed && *skill < exact("1/2") { &one - skill } else { skill.clone() };
            if (pile % 2 == 1) == last_stone_wins { skill } else { &one - skill }
        });
        let someone_takes = &one - (&one - &a) * (&one - &b);
        if someone_takes.is_zero() {
            return None;
        }
        for ([alice, bob], cost) in figures.iter_mut().zip([&zero, &zero, &one]) {
            // x = cost + a·bob + (1 − a)·y, and y = cost + b·alice + (1 − b)·x.
            let (after_alice, after_bob) = (cost + &a * &*bob, cost + &b * &*alice);
            *alice = (&after_alice + (&one - &a) * &after_bob) / &someone_takes;
            *bob = after_bob + (&one - &b) * &*alice;
        }
    }
    Some(figures)
}

/// For each flip from `stones` to `up_to`: its number, the chance that it ends the game, and who then wins.
pub(crate) fn lengths(
    stones: usize,
    up_to: usize,
    skills: [&BigRational; 2],
    [alice_first, last_stone_wins, informed]: [bool; 3],
) -> Vec<(usize, BigRational, &'static str)> {
    let mut by_pile = vec![whole(0); stones + 1];
    by_pile[stones] = whole(1);
    let (mut ends, mut player) = (Vec::new(), usize::from(!alice_first));
    for flip in 1..=up_to {
        let skill = skills[player].clone();
        let skill = if informed && skill < exact("1/2") { whole(1) - skill } else { skill };
        let mut after = vec![whole(0); stones + 1];
        for pile in 1..=stones {
            let takes = if (pile % 2 == 1) == last_stone_wins { skill.clone() } else { whole(1) - &skill };
            after[pile - 1] += &by_pile[pile] * &takes;
            after[pile] += &by_pile[pile] * (whole(1) - takes);
        }
        let winner = if last_stone_wins { player } else { 1 - player };
        ends.push((flip, after[0].clone(), ["alice", "bob"][winner]));
        (by_pile, player) = (after, 1 - player);
    }
    ends.split_off(stones - 1)
}
