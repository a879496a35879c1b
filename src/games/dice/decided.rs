//! The game when players always take the lowest, or always the highest, of equally good picks.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::board::{Board, Fraction, Leaders, Standing};
use super::gaps::{Gap, Gaps};
use super::picks::{Group, Picks, Seat};

pub struct Decided {
    gaps: Gaps,
    /// All the players' picks, by the picks that led to them.
    finished: FxHashMap<Picks, Picks>,
}

impl Decided {
    pub fn new(board: &Board) -> Self {
        let gaps = Gaps::new(board);
        let finished = if board.rules.players == 3 { after_each_opening(board, &gaps) } else { FxHashMap::default() };
        Self { gaps, finished }
    }

    /// The next player's equally good best picks, lowest first, and their chance.
    pub fn best(&mut self, board: &Board, picks: Picks) -> (Vec<u16>, Fraction) {
        let (best, standing) = self.search(board, picks);
        (best, board.exact([standing.seat]))
    }

    fn search(&mut self, board: &Board, picks: Picks) -> (Vec<u16>, Standing) {
        let mut leaders = Leaders::new();
        for pick in board.open_picks(picks) {
            let next = picks.with(pick);
            // Later picks only take chance away, so a pick that is behind already stays behind.
            if leaders.value.is_some_and(|best| board.compare(board.standing(next.seat(pick)), best) == Ordering::Less)
            {
                continue;
            }
            let standing = board.standing(self.finish(board, next).seat(pick));
            leaders.offer(pick, standing, |a, b| board.compare(*a, *b));
        }
        leaders.finish()
    }

    /// All the picks, once the remaining players have played their best.
    fn finish(&mut self, board: &Board, picks: Picks) -> Picks {
        match board.rules.players - picks.len() {
            0 => picks,
            1 => picks.with(last_pick(board, &self.gaps, picks)),
            _ => self.finished.get(&picks).copied().unwrap_or_else(|| {
                let (best, _) = self.search(board, picks);
                let all =
                    self.finish(board, picks.with(best[if board.prefers_highest() { best.len() - 1 } else { 0 }]));
                self.finished.insert(picks, all);
                all
            }),
        }
    }
}

#[inline(always)]
fn keep_better(board: &Board, best: &mut Option<Standing>, candidate: Option<Standing>) {
    if let Some(candidate) = candidate
        && best.is_none_or(|best| board.prefers(candidate, best))
    {
        *best = Some(candidate);
    }
}

fn last_pick(board: &Board, gaps: &Gaps, picks: Picks) -> u16 {
    let mut best = None;
    for gap in Gap::all(&picks) {
        keep_better(board, &mut best, gaps.best(board, gap));
        if board.rules.repeats && gap.above.count > 0 {
            keep_better(board, &mut best, Some(board.standing(picks.with(gap.above.pick).seat(gap.above.pick))));
        }
    }
    best.expect("every player has a number to pick").seat.own.pick
}

/// Three players in O(N²) time and O(N) memory.
///
/// The third player's answer to a pair of picks is the same whichever came first. So each pair is
/// visited once, a width at a time as the sliding windows give them, and offered to both openings.
fn after_each_opening(board: &Board, gaps: &Gaps) -> FxHashMap<Picks, Picks> {
    let outcomes = board.masses.outcomes();
    let outer = |below, above, lowest| gaps.best(board, Gap { below, above, lowest });
    let under: Vec<_> = (0..outcomes).map(|pick| outer(Group::NOBODY, Group::one(pick), pick)).collect();
    let over: Vec<_> = (0..outcomes).map(|pick| outer(Group::one(pick), Group::NOBODY, pick)).collect();

    // The second player's best standing so far against each opening, and the third pick that follows.
    let mut replies: Vec<Option<(Standing, u16)>> = vec![None; usize::from(outcomes)];
    for width in u16::from(!board.rules.repeats)..outcomes {
        let inner = gaps.of_width(board, width);
        for low in 0..outcomes - width {
            let high = low + width;
            let third = if board.rules.repeats && width == 0 {
                last_pick(board, gaps, Picks::default().with(low).with(high))
            } else {
                let (below, above) = (Group::one(low), Group::one(high));
                let mut best = under[usize::from(low)];
                let between =
                    inner.get(usize::from(low)).map(|&pick| Gap { below, above, lowest: low }.standing(board, pick));
                keep_better(board, &mut best, between);
                let beyond =
                    over[usize::from(high)].map(|best| Standing { seat: Seat { lowest: low, ..best.seat }, ..best });
                keep_better(board, &mut best, beyond);
                for pick in [low, high].into_iter().filter(|_| board.rules.repeats) {
                    keep_better(
                        board,
                        &mut best,
                        Some(board.standing(Picks::default().with(low).with(high).with(pick).seat(pick))),
                    );
                }
                best.expect("every player has a number to pick").seat.own.pick
            };
            let [low_seat, high_seat] = seats_beside(low, high, third);
            offer(board, &mut replies[usize::from(low)], high_seat, third);
            offer(board, &mut replies[usize::from(high)], low_seat, third);
        }
    }
    let answered =
        (0..outcomes).zip(replies).filter_map(|(opening, reply)| Some((Picks::default().with(opening), reply?)));
    answered.map(|(opening, (second, third))| (opening, opening.with(second.seat.own.pick).with(third))).collect()
}

#[inline(always)]
fn offer(board: &Board, reply: &mut Option<(Standing, u16)>, second: Seat, third: u16) {
    let second = board.standing(second);
    if reply.is_none_or(|(best, _)| board.prefers(second, best)) {
        *reply = Some((second, third));
    }
}

/// The seats of two picks once a third has joined them. Different picks need no sorting.
#[inline(always)]
fn seats_beside(low: u16, high: u16, third: u16) -> [Seat; 2] {
    if low == high || third == low || third == high {
        let all = Picks::default().with(low).with(high).with(third);
        return [all.seat(low), all.seat(high)];
    }
    let third_or = |is_there: bool, other: Group| if is_there { Group::one(third) } else { other };
    let (is_between, lowest) = (low < third && third < high, low.min(third));
    let [at_low, at_high] = [Group::one(low), Group::one(high)];
    [
        Seat { below: third_or(third < low, Group::NOBODY), own: at_low, above: third_or(is_between, at_high), lowest },
        Seat {
            below: third_or(is_between, at_low),
            own: at_high,
            above: third_or(third > high, Group::NOBODY),
            lowest,
        },
    ]
}
