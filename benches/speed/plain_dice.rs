//! The dice game's peer: three players by plain backward induction, in doubles, with prefix sums.

/// Each player's pick and chance, in turn.
pub(crate) fn solve(faces: usize) -> Vec<f64> {
    // at_most[n] is the chance of a number up to n.
    let mut at_most = vec![0.0; faces + 1];
    for outcome in 1..=faces {
        let chance = (outcome..=faces).map(|die| 1.0 / die as f64).sum::<f64>() / faces as f64;
        at_most[outcome] = at_most[outcome - 1] + chance;
    }
    // By the sum of two picks: the chance of a number below their midpoint, with half of one on it.
    let under: Vec<f64> =
        (0..=2 * faces).map(|sum| (at_most[sum / 2] + at_most[sum.saturating_sub(1) / 2]) / 2.0).collect();
    let chance = |own: usize, a: usize, b: usize| {
        let (low, high) = (a.min(b), a.max(b));
        if own < low {
            under[own + low]
        } else if own > high {
            1.0 - under[own + high]
        } else {
            under[own + high] - under[own + low]
        }
    };
    let third = |a, b| best(faces, [a, b], |own| chance(own, a, b));
    let second = |a| best(faces, [a, a], |own| chance(own, a, third(a, own)));
    let a = best(faces, [0, 0], |own| {
        let b = second(own);
        chance(own, b, third(own, b))
    });
    let b = second(a);
    let c = third(a, b);
    vec![a as f64, chance(a, b, c), b as f64, chance(b, a, c), c as f64, chance(c, a, b)]
}

/// The lowest of the best picks that are not taken.
fn best(faces: usize, taken: [usize; 2], chance: impl Fn(usize) -> f64) -> usize {
    let (mut best, mut greatest) = (0, -1.0);
    for pick in (1..=faces).filter(|pick| !taken.contains(pick)) {
        let chance = chance(pick);
        if chance > greatest {
            (best, greatest) = (pick, chance);
        }
    }
    best
}
