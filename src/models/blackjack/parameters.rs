//! The parameters that every model of a blackjack player has.

use std::sync::{Arc, LazyLock};

use crate::declare::{
    Domain, FixedValues, IN_DOMAIN, Numbers, OpenDomain, OpenText, WholeOrWord, Word, Words, parameter_value,
    parameters, words,
};
use crate::error::{Fault, quoted};
use crate::games::blackjack::{Bonuses, Dealer22, DoubleOn, FreeSplit, Rules, StrategyCard, Surrender};
use crate::input::{card, pay_table};
use crate::models::shoe::ShoeParameters;
use crate::models::{rule_codes, shorthand};
use crate::value::{Number, Value, spelling};

parameters! {
    pub(crate) struct PlayerParameters {
        shoe: ShoeParameters = group,
        /// What a blackjack wins, per bet.
        blackjack_pays: Number = "Blackjack pays"
            .of(Numbers::Payout, 1, 10)
            .or("1.5")
            .with_shorthand(&shorthand::BLACKJACK_PAYS)
            .phrased("blackjack pays {}"),
        /// Which hands may be doubled. The ranges are hard totals.
        double_on: DoubleOn = "Doubling allowed on"
            .or("any")
            .with_shorthand(&shorthand::DOUBLE_ON)
            .phrased_by(|totals| format!("double on {}", totals_in_words(totals)))
            .listed_if(|fixed| !(is(fixed, "double_on", "any") && is(fixed, "double_cards", "any"))),
        /// Whether a split hand may be doubled, free or not.
        double_after_split: bool = "Double after split"
            .or("true")
            .with_shorthand(&shorthand::DOUBLE_AFTER_SPLIT)
            .either("double after a split", "no doubling after a split")
            .listed_if(|fixed| may_make_hands(fixed, 2) && may_double(fixed)),
        /// The most hands that splitting may make; 1 is no splitting.
        split_hands: usize = "Hands by splitting".within(1, 4).or("4").either("no splitting", "split to {} hands"),
        /// Whether aces may be split more than once.
        resplit_aces: bool = "Resplit aces"
            .or("false")
            .with_shorthand(&shorthand::RESPLIT_ACES)
            .either("aces may be resplit", "aces split only once")
            .listed_if(|fixed| may_make_hands(fixed, 3)),
        /// Whether a split ace is played like any hand, rather than getting one card.
        hit_split_aces: bool = "Hit split aces"
            .or("false")
            .with_shorthand(&shorthand::HIT_SPLIT_ACES)
            .either("split aces may draw", "one card to a split ace")
            .listed_if(|fixed| may_make_hands(fixed, 2)),
        /// Whether two cards may be given up for half the bet. With late, a dealer blackjack still takes all of it.
        surrender: Surrender = "Surrender".or("none").with_shorthand(&shorthand::SURRENDER),
        /// Whether surrender is also offered against an ace.
        surrender_to_ace: bool = "Surrender to an ace"
            .or("true")
            .either("surrender against any upcard", "no surrender against an ace")
            .unlisted_at_default()
            .listed_if(|fixed| !is(fixed, "surrender", "none")),
        /// How the player decides: best for the exact cards, by the card of `blackjack-strategy` for the full shoe,
        /// as the dealer does, or by a card file.
        strategy: Strategy = "Strategy".or("perfect").phrased("playing by the card {}"),
        variant: VariantParameters = group.unlisted_at_default(),
        /// The trade's codes, which set the parameters that they name.
        rules: Option<RuleCodes> = "Rules".sharing_work().setting_others(rule_codes::settings).phrased("{}"),
    }
}

parameters! {
    /// The rules that most tables lack.
    pub(crate) struct VariantParameters {
        /// An unbusted hand of so many cards stands, and wins unless the dealer has a blackjack.
        charlie: WholeOrWord = "Charlie".within(3, 10).or("none").phrased_by(charlie_in_words),
        /// The most cards that may be doubled.
        double_cards: DoubleCards = "Most cards for doubling"
            .or("2")
            .with_shorthand(&shorthand::DOUBLE_CARDS)
            .phrased("double on up to {} cards")
            .listed_if(|fixed| !is(fixed, "double_on", "none")),
        /// How often a doubled hand under 21 may double its whole stake again, for one more card each time. It is never free.
        redoubles: usize = "Redoubles"
            .within(0, 2)
            .or("0")
            .with_shorthand(&shorthand::REDOUBLES)
            .phrased_by(redoubles_in_words)
            .listed_if(may_double),
        /// Whether a doubled hand under 21 may be given up for half of the player's own stake, whatever the dealer has.
        rescue: bool = "Double-down rescue"
            .or("false")
            .with_shorthand(&shorthand::RESCUE)
            .either("double-down rescue", "no double-down rescue")
            .listed_if(may_double),
        /// The hard totals on which two cards are doubled with the house's money, which wins but is not lost.
        free_double: FreeDouble = "Free double on"
            .or("none")
            .phrased_by(|totals| format!("free doubles on {}", totals_in_words(totals))),
        /// The pairs that are split with the house's money. The first hand keeps the player's bet.
        free_split: FreeSplit = "Free splits".or("none").listed_if(|fixed| may_make_hands(fixed, 2)),
        /// Whether a dealer's 22 is a bust like any other, or pushes the hands that still wait.
        dealer_22: Dealer22 = "Dealer's 22".or("busts").with_shorthand(&shorthand::DEALER_22),
        /// The player loses ties up to this total.
        ties_lose_to: WholeOrWord = "Ties lose up to".within(17, 21).or("none").phrased_by(ties_in_words),
        /// Whether the player's blackjack beats the dealer's.
        blackjack_always_wins: bool = "Blackjack always wins"
            .or("false")
            .either("a player's blackjack always wins", "two blackjacks push"),
        /// Whether any other 21 wins, whatever the dealer has.
        twenty_one_always_wins: bool = "21 always wins"
            .or("false")
            .either("a player's 21 always wins", "a player's 21 may be tied"),
        /// With no peek, whether a dealer blackjack takes only the undoubled bet of an unbusted hand.
        doubles_refunded: bool = "Doubles refunded"
            .or("false")
            .either("a dealer blackjack takes no doubles", "a dealer blackjack takes doubles too")
            .listed_if(|fixed| fixed("peek") != Some(Value::Flag(true)) && may_double(fixed)),
        /// What some hands win in place of even money: the bonuses of Spanish 21, or those of a pay table.
        bonuses: BonusTable = "Bonuses".or("none").phrased("the bonuses of {}"),
    }
}

impl PlayerParameters {
    pub(crate) fn table_rules(&self) -> Rules {
        // The codes have set the other parameters already. Any other field that is not read gets a warning.
        let Self { variant, rules: None | Some(RuleCodes), .. } = self;
        Rules {
            peek: self.shoe.peek,
            blackjack_pays: self.blackjack_pays.clone(),
            double_on: self.double_on,
            double_after_split: self.double_after_split,
            split_hands: self.split_hands,
            resplit_aces: self.resplit_aces,
            hit_split_aces: self.hit_split_aces,
            surrender: self.surrender,
            surrender_to_ace: self.surrender_to_ace,
            charlie: variant.charlie.0.map(|cards| cards as u8),
            double_cards: Some(2 + variant.double_cards.0 as u8).filter(|&cards| cards <= 10).unwrap_or(u8::MAX),
            redoubles: variant.redoubles as u8,
            rescue: variant.rescue,
            free_double: variant.free_double.0,
            free_split: variant.free_split,
            dealer_22: variant.dealer_22,
            ties_lose_to: variant.ties_lose_to.0.map(|total| total as u8),
            blackjack_always_wins: variant.blackjack_always_wins,
            twenty_one_always_wins: variant.twenty_one_always_wins,
            doubles_refunded: variant.doubles_refunded,
            bonuses: variant.bonuses.0.clone(),
        }
    }
}

fn may_make_hands(fixed: FixedValues, hands: i64) -> bool {
    fixed("split_hands").and_then(|most| most.as_whole()).is_none_or(|most| most >= hands)
}

fn may_double(fixed: FixedValues) -> bool {
    !is(fixed, "double_on", "none") || !is(fixed, "free_double", "none")
}

fn is(fixed: FixedValues, parameter: &str, word: &str) -> bool {
    matches!(fixed(parameter), Some(Value::Word(_, own)) if own == word)
}

fn charlie_in_words(charlie: &Value) -> String {
    charlie.as_whole().map_or_else(|| "no Charlie".to_owned(), |cards| format!("{cards}-card Charlie"))
}

fn redoubles_in_words(redoubles: &Value) -> String {
    ["no redoubling", "one redouble", "two redoubles"][redoubles.as_whole().unwrap_or(0) as usize].to_owned()
}

fn ties_in_words(most: &Value) -> String {
    match most.as_whole() {
        None => "ties push".to_owned(),
        Some(17) => "ties on 17 lose".to_owned(),
        Some(most) => format!("ties up to {most} lose"),
    }
}

words! {
    impl Surrender {
        None = Word::new("none").or(&["no", "false", "NS"]).phrased("no surrender"),
        Late = Word::new("late").or(&["LS"]).phrased("late surrender"),
        Early = Word::new("early").or(&["ES"]).phrased("early surrender"),
    }
}

words! {
    impl FreeSplit {
        None = Word::new("none").or(&["no", "false"]).phrased("no free splits"),
        NotTens = Word::new("not_tens").shown("all but tens").phrased("free splits but for tens"),
        Any = Word::new("any").or(&["all"]).shown("any pair").phrased("free splits of any pair"),
    }
}

words! {
    impl Dealer22 {
        Busts = Word::new("busts").or(&["bust"]).phrased("a dealer's 22 busts"),
        Pushes = Word::new("pushes").or(&["push"]).phrased("a dealer's 22 pushes"),
    }
}

words! {
    /// The value of `double_cards`.
    pub(crate) struct DoubleCards(usize) = &[
        Word::new("2").phrased("double on two cards only"), Word::new("3"), Word::new("4"), Word::new("5"),
        Word::new("6"), Word::new("7"), Word::new("8"), Word::new("9"), Word::new("10"),
        Word::new("any").or(&["any number"]).phrased("any number of cards may be doubled"),
    ]
}

const NINE_TO_ELEVEN: Word = Word::new("9_to_11").or(&["9 11", "D9"]);
const TEN_TO_ELEVEN: Word = Word::new("10_to_11").or(&["10 11", "D10"]).shown("10 or 11");
const EIGHT_TO_ELEVEN: Word = Word::new("8_to_11").or(&["8 11", "D8"]);
const NINE_TO_TEN: Word = Word::new("9_to_10").or(&["9 10"]).shown("9 or 10");
const ELEVEN: Word = Word::new("11").or(&["D11"]);

const DOUBLED: OpenDomain = OpenDomain {
    words: &[
        Word::new("any").or(&["any two", "DA2"]).shown("any two cards").phrased("double on any two cards"),
        NINE_TO_ELEVEN,
        TEN_TO_ELEVEN,
        Word::NONE.phrased("no doubling"),
        EIGHT_TO_ELEVEN,
        NINE_TO_TEN,
        ELEVEN,
    ],
    others: "another range of hard totals from 4 to 20, or one",
    text: OpenText::Checked(|text| hard_totals(text).map(drop)),
};

parameter_value!(DoubleOn: Domain::Open(&DOUBLED), |value, _| totals_of(value));

/// The value of `free_double`, which has no `any`.
#[derive(Clone, Copy)]
pub(crate) struct FreeDouble(DoubleOn);

const FREE_TOTALS: &[Word] =
    &[Word::NONE.phrased("no free doubles"), NINE_TO_ELEVEN, TEN_TO_ELEVEN, EIGHT_TO_ELEVEN, NINE_TO_TEN, ELEVEN];

parameter_value!(FreeDouble: Domain::Open(&OpenDomain { words: FREE_TOTALS, ..DOUBLED }), |value, _| {
    Self(totals_of(value))
});

fn totals_of(value: &Value) -> DoubleOn {
    match value {
        Value::Word(_, "any") => DoubleOn::Any,
        Value::Word(_, "none") => DoubleOn::None,
        range => hard_totals(&range.to_string()).expect(IN_DOMAIN),
    }
}

/// Reads `7_to_11`, `7 to 11`, `7-11` or `11`.
fn hard_totals(text: &str) -> Result<DoubleOn, Fault> {
    let name = spelling::plain_name(text);
    let (least, most) = name.split_once("_to_").or_else(|| name.split_once('_')).unwrap_or((&name, &name));
    // In `10,11` or `9/11` the totals between may or may not be meant, and `-9` is no total.
    let is_plain = text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains([',', '/', '.', '+', '&']);
    match (least.parse(), most.parse()) {
        (Ok(least @ 4..), Ok(most @ ..=20)) if least <= most && is_plain => Ok(DoubleOn::Hard(least, most)),
        _ if spelling::looks_like_date_or_time(text) => Err(spelling::became_a_date(text)),
        _ => Err(Fault::new(
            format!("{} is no range of hard totals", quoted(text)),
            "give totals from 4 to 20, such as 9_to_11 or 11, or none; `double_on` may also be any",
        )),
    }
}

fn totals_in_words(totals: &Value) -> String {
    match totals_of(totals) {
        DoubleOn::Hard(least, most) if least == most => format!("{least} only"),
        DoubleOn::Hard(least, most) => format!("{least} {} {most}", if least + 1 == most { "or" } else { "to" }),
        DoubleOn::Any | DoubleOn::None => totals.to_string(),
    }
}

words! {
    pub(crate) enum NamedStrategy {
        Perfect = Word::new("perfect").or(&["perfect play"]).shown("perfect play").phrased("perfect play"),
        Basic = Word::new("basic").or(&["basic strategy"]).shown("basic strategy").phrased("basic strategy"),
        MimicDealer = Word::new("mimic_dealer")
            .or(&["mimic", "mimic the dealer"])
            .shown("mimic the dealer")
            .phrased("playing as the dealer does"),
    }
}

/// The value of `strategy`: a way of playing by its name, or a card from a file.
#[derive(Clone, PartialEq)]
pub(crate) enum Strategy {
    Named(NamedStrategy),
    FromFile(Arc<StrategyCard>),
}

const STRATEGIES: OpenDomain = OpenDomain {
    words: NamedStrategy::WORDS,
    others: "the path of a card file",
    text: OpenText::Path(|file| Ok(Arc::new(card::read(file)?))),
};

parameter_value!(Strategy: Domain::Open(&STRATEGIES), |value, files| {
    NamedStrategy::from_value(value).map_or_else(|| Self::FromFile(files.get(&value.to_string())), Self::Named)
});

/// The value of `bonuses`.
pub(crate) struct BonusTable(Option<Arc<Bonuses>>);

const BONUS_TABLES: OpenDomain = OpenDomain {
    words: &[
        Word::NONE.phrased("no bonuses"),
        Word::new("spanish_21").or(&["SP21"]).shown("Spanish 21").phrased("Spanish 21 bonuses"),
    ],
    others: "the path of a pay table",
    text: OpenText::Path(|file| Ok(Arc::new(pay_table::bonuses(file)?))),
};

static SPANISH_21: LazyLock<Arc<Bonuses>> = LazyLock::new(|| Arc::new(pay_table::spanish_21()));

parameter_value!(BonusTable: Domain::Open(&BONUS_TABLES), |value, files| Self(match value {
    Value::Word(_, "none") => None,
    Value::Word(..) => Some(Arc::clone(&SPANISH_21)),
    path => Some(files.get(&path.to_string())),
}));

/// The value of `rules`.
pub(crate) struct RuleCodes;

const RULE_CODES: OpenDomain = OpenDomain {
    words: &[],
    others: "codes with spaces or commas between them, such as 6D H17 DAS LS 6:5",
    // An unknown code makes only its own point invalid, so that a survey's other games can go on.
    text: OpenText::Checked(|_| Ok(())),
};

parameter_value!(RuleCodes: Domain::Open(&RULE_CODES), |_, _| Self);
