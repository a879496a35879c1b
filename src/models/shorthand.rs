//! How the trade writes the blackjack parameters. Each table here is named in its parameter's declaration.

use crate::value::spelling::{Question, Shorthand};

pub(crate) const DECKS: Shorthand = Shorthand {
    codes: &[("1", &["SD", "single", "single deck"]), ("2", &["DD", "double", "double deck"])],
    units: &["D", "deck", "decks"],
    questions: &[],
};

pub(crate) const SOFT_17: Shorthand = Shorthand {
    codes: &[
        ("stand", &["S", "stands on soft 17", "stands soft 17", "dealer stands"]),
        ("hit", &["H", "hits soft 17", "hits on soft 17", "dealer hits"]),
    ],
    units: &[],
    questions: &[
        Question {
            headers: &["H17", "hit soft 17", "hits soft 17", "dealer hits soft 17", "dealer hits on soft 17"],
            yes: "hit",
            no: "stand",
        },
        Question {
            headers: &["S17", "stand on soft 17", "stands on soft 17", "stands soft 17", "dealer stands on soft 17"],
            yes: "stand",
            no: "hit",
        },
    ],
};

pub(crate) const PEEK: Shorthand = Shorthand {
    codes: &[("true", &["peek", "US"]), ("false", &["ENHC", "no peek", "no hole card", "European"])],
    units: &[],
    questions: &[Question { headers: &["ENHC", "no peek", "no hole card"], yes: "false", no: "true" }],
};

pub(crate) const BLACKJACK_PAYS: Shorthand = Shorthand {
    codes: &[
        ("1.5", &["3-2"]),
        ("1.2", &["6-5"]),
        ("1.4", &["7-5"]),
        ("2", &["2-1"]),
        ("1", &["1-1", "even", "evens", "even money"]),
    ],
    units: &[":1", "to 1"],
    questions: &[],
};

pub(crate) const DOUBLE_ON: Shorthand =
    Shorthand { codes: &[("any", &["DOA", "any two cards", "any 2", "any 2 cards"])], ..Shorthand::NONE };

pub(crate) const DOUBLE_AFTER_SPLIT: Shorthand = Shorthand {
    codes: &[("true", &["DAS", "DS"]), ("false", &["NDAS", "no DAS"])],
    units: &[],
    questions: &[
        Question { headers: &["DAS"], yes: "true", no: "false" },
        Question { headers: &["NDAS", "no DAS"], yes: "false", no: "true" },
    ],
};

pub(crate) const RESPLIT_ACES: Shorthand = Shorthand {
    codes: &[("true", &["RSA"]), ("false", &["NRSA", "no RSA"])],
    units: &[],
    questions: &[
        Question { headers: &["RSA"], yes: "true", no: "false" },
        Question { headers: &["NRSA", "no RSA"], yes: "false", no: "true" },
    ],
};

pub(crate) const HIT_SPLIT_ACES: Shorthand = Shorthand {
    codes: &[("true", &["HSA"]), ("false", &["NHSA", "no HSA"])],
    units: &[],
    questions: &[Question { headers: &["HSA"], yes: "true", no: "false" }],
};

pub(crate) const SURRENDER: Shorthand = Shorthand {
    codes: &[("none", &["N", "no surrender"]), ("late", &["late surrender"]), ("early", &["early surrender"])],
    units: &[],
    questions: &[
        Question { headers: &["LS", "late surrender"], yes: "late", no: "none" },
        Question { headers: &["ES", "early surrender"], yes: "early", no: "none" },
    ],
};
