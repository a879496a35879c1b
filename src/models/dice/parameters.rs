//! The parameters of the dice game, and the rules between them.

use super::roll::RollParameters;
use crate::declare::{Word, parameters, words};
use crate::error::{Fault, counted};
use crate::games::dice::{DiceNotation, DiceRules, Indifferent, Winner};

pub(super) const MOST_PLAYERS: usize = 6;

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
            .counting("1 player", "{} players"),
        /// The closest pick wins, or the closest that is not over the number. If all are over, nobody wins
        /// (not_over), the lowest pick wins, or the number is rolled again until a pick is not over, if one can be.
        winner: Winner = "Winning rule".or("closest").sharing_work(),
        /// Whether a number may be picked again.
        repeats: bool = "Repeats allowed"
            .or("false")
            .sharing_work()
            .phrased_as("a number may be picked again", "no number is picked twice"),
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
    pub(super) rules: DiceRules,
    /// Each as its distance from the roll's lowest outcome.
    pub(super) fixed: Vec<u16>,
}

impl DiceParameters {
    /// How many players come after the fixed ones. The point need not be valid.
    pub(super) fn free_players(&self) -> usize {
        let fixed = self.picks.by_player().into_iter().take_while(Option::is_some).count();
        self.players.saturating_sub(fixed)
    }

    pub(super) fn opened(self) -> Result<Opened, Fault> {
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
