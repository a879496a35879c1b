//! The parameters that every model of a blackjack player has.

use super::strategy::{Strategy, read_card};
use crate::chunk::FileContents;
use crate::declare::{Domain, FixedValues, OpenDomain, ParameterValue, Payout, WholeOrNone, Word, parameters, words};
use crate::games::blackjack::{DoubleOn, Rules, Surrender};
use crate::models::shoe::ShoeParameters;
use crate::models::{rule_codes, shorthand};
use crate::value::Value;

words! {
    impl DoubleOn {
        Any = Word::new("any").or(&["any two", "DA2"]).shown("any two cards"),
        NineToEleven = Word::new("9_to_11").or(&["9 11", "D9"]),
        TenToEleven = Word::new("10_to_11").or(&["10 11", "D10"]).shown("10 or 11"),
        None = Word::new("none").or(&["no", "false"]).phrased("no doubling"),
    }
}

words! {
    impl Surrender {
        None = Word::new("none").or(&["no", "false", "NS"]).phrased("no surrender"),
        Late = Word::new("late").or(&["LS"]).phrased("late surrender"),
        Early = Word::new("early").or(&["ES"]).phrased("early surrender"),
    }
}

parameters! {
    pub(crate) struct PlayerParameters {
        shoe: ShoeParameters = group,
        /// What a blackjack wins, per bet.
        blackjack_pays: Payout = "Blackjack pays"
            .within(1, 10)
            .or("1.5")
            .with_shorthand(&shorthand::BLACKJACK_PAYS)
            .phrased("blackjack pays {}"),
        /// Which two cards may be doubled. The ranges are hard totals.
        double_on: DoubleOn = "Doubling allowed on"
            .or("any")
            .with_shorthand(&shorthand::DOUBLE_ON)
            .phrased("double on {}"),
        /// Whether a split hand may be doubled.
        double_after_split: bool = "Double after split"
            .or("true")
            .with_shorthand(&shorthand::DOUBLE_AFTER_SPLIT)
            .phrased_as("double after a split", "no doubling after a split")
            .listed_if(|fixed| may_make_hands(fixed, 2) && !is_none(fixed, "double_on")),
        /// The most hands that splitting may make; 1 is no splitting.
        split_hands: usize = "Hands by splitting".within(1, 4).or("4").counting("no splitting", "split to {} hands"),
        /// Whether aces may be split more than once.
        resplit_aces: bool = "Resplit aces"
            .or("false")
            .with_shorthand(&shorthand::RESPLIT_ACES)
            .phrased_as("aces may be resplit", "aces split only once")
            .listed_if(|fixed| may_make_hands(fixed, 3)),
        /// Whether a split ace is played like any hand, rather than getting one card.
        hit_split_aces: bool = "Hit split aces"
            .or("false")
            .with_shorthand(&shorthand::HIT_SPLIT_ACES)
            .phrased_as("split aces may draw", "one card to a split ace")
            .listed_if(|fixed| may_make_hands(fixed, 2)),
        /// Whether two cards may be given up for half the bet. With late, a dealer blackjack still takes all of it.
        surrender: Surrender = "Surrender".or("none").with_shorthand(&shorthand::SURRENDER),
        /// Whether surrender is also offered against an ace.
        surrender_to_ace: bool = "Surrender to an ace"
            .or("true")
            .phrased_as("surrender against any upcard", "no surrender against an ace")
            .unlisted_at_default()
            .listed_if(|fixed| !is_none(fixed, "surrender")),
        /// How the player decides: best for the exact cards, by the card of `blackjack-strategy` for the full shoe,
        /// as the dealer does, or by a card file.
        strategy: Strategy = "Strategy"
            .or("perfect")
            .naming_a_file(read_card)
            .phrased("playing by the card {}"),
        /// An unbusted hand of so many cards stands, and wins unless the dealer has a blackjack.
        charlie: WholeOrNone = "Charlie"
            .within(3, 10)
            .or("none")
            .unlisted_at_default()
            .phrased_by(charlie_in_words),
        /// The trade's codes, which set the parameters that they name. There is then no doubling after a split
        /// unless a code or a column says so.
        rules: Option<RuleCodes> = "Rules".sharing_work().setting_others(rule_codes::settings).phrased("{}"),
    }
}

/// The value of `rules`. A model has no use for its text, which has set the other parameters already.
pub(crate) struct RuleCodes;

impl ParameterValue for RuleCodes {
    const DOMAIN: Domain = Domain::Open(&OpenDomain {
        words: &[],
        others: "codes with spaces or commas between them, such as 6D H17 DAS LS 6:5",
        // An unknown code makes only its own point invalid, so that a survey's other games can go on.
        check: |_| Ok(()),
    });

    #[inline]
    fn read(_: &Value, _: &FileContents) -> Self {
        Self
    }
}

fn may_make_hands(fixed: FixedValues, hands: i64) -> bool {
    fixed("split_hands").and_then(|most| most.as_whole()).is_none_or(|most| most >= hands)
}

fn is_none(fixed: FixedValues, parameter: &str) -> bool {
    matches!(fixed(parameter), Some(Value::Word(_, "none")))
}

fn charlie_in_words(charlie: &Value) -> String {
    charlie.as_whole().map_or_else(|| "no Charlie".to_owned(), |cards| format!("{cards}-card Charlie"))
}

impl PlayerParameters {
    #[inline]
    pub(super) fn table_rules(&self) -> Rules {
        // Naming every field makes a new rule fail to compile until it is passed on.
        let Self {
            ref shoe,
            blackjack_pays: Payout(ref blackjack_pays),
            double_on,
            double_after_split,
            split_hands,
            resplit_aces,
            hit_split_aces,
            surrender,
            surrender_to_ace,
            charlie: WholeOrNone(charlie),
            strategy: _,
            rules: None | Some(RuleCodes),
        } = *self;
        Rules {
            peek: shoe.peek,
            blackjack_pays: blackjack_pays.to_f64(),
            double_on,
            double_after_split,
            split_hands,
            resplit_aces,
            hit_split_aces,
            surrender,
            surrender_to_ace,
            charlie: charlie.map(|cards| cards as u8),
        }
    }
}
