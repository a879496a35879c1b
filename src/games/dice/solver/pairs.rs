//! The last three players of a nearest-pick game in O(N²) time and O(N) memory, for a roll whose
//! gaps are too many to keep, which is past 4,096 outcomes.
//!
//! The last player's answer to a pair of picks is the same whichever came first. So each pair is
//! visited once, a width at a time as the sliding windows give them, and offered to both its picks.

use rayon::prelude::*;

use super::board::{Board, Group, Picks, Seat, Standing};
use super::last_player::{self, Gap, Gaps, Slider};
use super::search::ShareDone;

/// A thread takes this many widths at a time, and keeps one list of replies for them.
const WIDTHS_AT_ONCE: usize = 256;

/// The second player's best standing so far against one pick, and the last player's answer to both.
type Reply = Option<(Standing, u16)>;

/// All the players' picks after each number that the next player could take, by that number.
pub(super) fn endings(board: &Board, gaps: &Gaps, earlier: Picks, progress: ShareDone) -> Vec<Picks> {
    let pairs = Pairs::new(board, gaps, earlier);
    let outcomes = board.outcomes();
    let no_replies = || vec![None; outcomes.into()];
    let replies = (0..outcomes)
        .into_par_iter()
        .with_max_len(WIDTHS_AT_ONCE)
        .fold(no_replies, |mut replies, width| {
            pairs.offer_each(width, &mut replies);
            progress(2.0 * f64::from(outcomes - width) / (f64::from(outcomes) * f64::from(outcomes + 1)));
            replies
        })
        .reduce(no_replies, |mut replies, others| {
            for (reply, other) in replies.iter_mut().zip(others) {
                if let Some((second, last)) = other {
                    offer(board, reply, second.seat, last);
                }
            }
            replies
        });
    let ending = |(pick, reply): (u16, Reply)| match reply {
        Some((second, last)) => earlier.with(pick).with(second.pick()).with(last),
        // The number is taken, so its ending is never asked for.
        None => earlier,
    };
    (0..).zip(replies).map(ending).collect()
}

#[inline(always)]
fn offer(board: &Board, reply: &mut Reply, second: Seat, last: u16) {
    let second = board.standing(second);
    if reply.is_none_or(|(best, _)| board.prefers(second, best)) {
        *reply = Some((second, last));
    }
}

/// One new pick among the earlier ones.
struct Single {
    seat: Seat,
    /// How many of the earlier picks' gaps lie wholly below it.
    gap: u16,
    /// The last player's best in all the gaps under it, and in all those over it.
    under: Option<Standing>,
    over: Option<Standing>,
}

struct Pairs<'a> {
    board: &'a Board,
    gaps: &'a Gaps,
    earlier: Picks,
    between_singles: Slider,
    /// By the number picked.
    singles: Vec<Single>,
    /// The last player's best in the gap just under each number picked, and in the one just over it.
    beside: Vec<[Option<Standing>; 2]>,
    /// The last player's best in each of the earlier picks' gaps.
    in_earlier_gaps: Vec<Option<Standing>>,
}

impl<'a> Pairs<'a> {
    fn new(board: &'a Board, gaps: &'a Gaps, earlier: Picks) -> Self {
        let in_each_gap = |picks: Picks| Gap::all(&picks).map(|gap| gaps.best(board, gap)).collect::<Vec<_>>();
        let best_of = |options: &[Option<Standing>]| options.iter().fold(None, |best, &next| board.better(best, next));
        let single = |pick: u16| {
            let gap = earlier.groups().filter(|group| group.pick < pick).count();
            let seat = earlier.next_seat(pick);
            if seat.own.count > 1 {
                return (Single { seat, gap: gap as u16, under: None, over: None }, [None, None]);
            }
            let options = in_each_gap(earlier.with(pick));
            let (under, over) = options.split_at(gap + 1);
            (Single { seat, gap: gap as u16, under: best_of(under), over: best_of(over) }, [under[gap], over[0]])
        };
        let (singles, beside) = (0..board.outcomes()).into_par_iter().map(single).unzip();
        let between_singles = Slider::new(1, 1);
        Self { board, gaps, earlier, between_singles, singles, beside, in_earlier_gaps: in_each_gap(earlier) }
    }

    /// Offers each pair of picks that are `width` apart to the replies of both.
    fn offer_each(&self, width: u16, replies: &mut [Reply]) {
        let board = self.board;
        let best_between = self.between_singles.best_picks(board, width);
        for low in 0..board.outcomes() - width {
            let high = low + width;
            let [lower, upper] = [low, high].map(|pick| &self.singles[usize::from(pick)]);
            let is_a_repeat = width == 0 || lower.seat.own.count > 1 || upper.seat.own.count > 1;
            let last = match is_a_repeat {
                true if !board.rules.repeats => continue,
                true => last_player::pick(board, self.gaps, self.earlier.with(low).with(high)),
                false => self.answer(lower, upper, &best_between),
            };
            offer(board, &mut replies[usize::from(low)], upper.seat.after(low).after(last), last);
            offer(board, &mut replies[usize::from(high)], lower.seat.after(high).after(last), last);
        }
    }

    /// The last player's answer to two new picks that each have a number to themselves.
    #[inline(always)]
    fn answer(&self, lower: &Single, upper: &Single, best_between: &[u16]) -> u16 {
        let board = self.board;
        let (low, high) = (lower.seat.own.pick, upper.seat.own.pick);
        let mut best = board.better(lower.under, upper.over);
        if lower.gap == upper.gap {
            let gap = Gap { below: Group::one(low), above: Group::one(high), lowest: lower.seat.lowest };
            best = board.better(best, best_between.get(usize::from(low)).map(|&pick| board.standing(gap.seat(pick))));
        } else {
            let ([_, just_over_low], [just_under_high, _]) =
                (self.beside[usize::from(low)], self.beside[usize::from(high)]);
            let untouched = &self.in_earlier_gaps[usize::from(lower.gap) + 1..usize::from(upper.gap)];
            for &option in [just_over_low, just_under_high].iter().chain(untouched) {
                best = board.better(best, option);
            }
        }
        if board.rules.repeats {
            for repeat in last_player::repeats(board, &self.earlier.with(low).with(high)) {
                best = board.better(best, Some(repeat));
            }
        }
        best.expect("every player has a number to pick").pick()
    }
}
