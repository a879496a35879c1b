//! How the trade writes the blackjack parameters. Each table here is named in its parameter's declaration.

use crate::value::spelling::{Question, Shorthand, Silence};

pub(crate) const DECKS: Shorthand = Shorthand {
    codes: &[("1", &["SD", "single", "single deck"]), ("2", &["DD", "double", "double deck"])],
    units: &["D", "deck", "decks"],
    silence: Silence::Unclear(
        "add it to the grid, as in decks = 6; or give it by a column, or by a code such as 6D in `rules`",
    ),
    ..Shorthand::NONE
};

pub(crate) const SOFT_17: Shorthand = Shorthand {
    codes: &[
        ("stand", &["S", "stands on soft 17", "stands soft 17", "dealer stands"]),
        ("hit", &["H", "hits soft 17", "hits on soft 17", "dealer hits"]),
    ],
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
    ..Shorthand::NONE
};

pub(crate) const PEEK: Shorthand = Shorthand {
    codes: &[("true", &["peek", "US", "OBO"]), ("false", &["ENHC", "no peek", "no hole card", "European"])],
    questions: &[Question { headers: &["ENHC", "no peek", "no hole card"], yes: "false", no: "true" }],
    ..Shorthand::NONE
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
    ..Shorthand::NONE
};

pub(crate) const DOUBLE_ON: Shorthand = Shorthand {
    codes: &[
        ("any", &["DOA", "any two cards", "any 2", "any 2 cards"]),
        ("9_to_11", &["D9-11"]),
        ("10_to_11", &["D10-11"]),
        ("8_to_11", &["D8-11"]),
    ],
    ..Shorthand::NONE
};

pub(crate) const DOUBLE_AFTER_SPLIT: Shorthand = Shorthand {
    codes: &[("true", &["DAS", "DS"]), ("false", &["NDAS", "no DAS", "noDAS"])],
    questions: &[
        Question { headers: &["DAS", "double after split"], yes: "true", no: "false" },
        Question { headers: &["NDAS", "no DAS", "no double after split"], yes: "false", no: "true" },
    ],
    silence: Silence::UnclearInCodes(
        "add DAS or NDAS to the codes; or, where they list only what is offered, as surveys do, add empty = \"no\"",
    ),
    ..Shorthand::NONE
};

pub(crate) const RESPLIT_ACES: Shorthand = Shorthand {
    codes: &[("true", &["RSA"]), ("false", &["NRSA", "no RSA"])],
    questions: &[
        Question { headers: &["RSA", "resplit aces"], yes: "true", no: "false" },
        Question { headers: &["NRSA", "no RSA"], yes: "false", no: "true" },
    ],
    ..Shorthand::NONE
};

pub(crate) const HIT_SPLIT_ACES: Shorthand = Shorthand {
    codes: &[("true", &["HSA"]), ("false", &["NHSA", "no HSA"])],
    questions: &[Question { headers: &["HSA", "hit split aces"], yes: "true", no: "false" }],
    ..Shorthand::NONE
};

pub(crate) const SURRENDER: Shorthand = Shorthand {
    codes: &[
        ("none", &["N", "NLS", "no LS", "no surrender", "no late surrender"]),
        ("late", &["LSR", "late surrender"]),
        ("early", &["ESR", "early surrender"]),
    ],
    questions: &[
        Question { headers: &["LS", "late surrender"], yes: "late", no: "none" },
        Question { headers: &["ES", "early surrender"], yes: "early", no: "none" },
    ],
    ..Shorthand::NONE
};

pub(crate) const DOUBLE_CARDS: Shorthand = Shorthand {
    codes: &[("any", &["DAN", "any number of cards"]), ("2", &["no", "no DAN"])],
    units: &["cards"],
    questions: &[Question { headers: &["DAN"], yes: "any", no: "2" }],
    ..Shorthand::NONE
};

pub(crate) const REDOUBLES: Shorthand = Shorthand {
    codes: &[("2", &["redouble"]), ("0", &["no", "none", "no redouble"])],
    questions: &[Question { headers: &["redouble"], yes: "2", no: "0" }],
    ..Shorthand::NONE
};

pub(crate) const RESCUE: Shorthand = Shorthand {
    codes: &[("true", &["DDR", "rescue"]), ("false", &["no DDR", "no rescue"])],
    questions: &[Question { headers: &["DDR", "double down rescue"], yes: "true", no: "false" }],
    ..Shorthand::NONE
};

pub(crate) const DEALER_22: Shorthand = Shorthand {
    codes: &[("busts", &["no"])],
    questions: &[Question { headers: &["push 22", "22 pushes"], yes: "pushes", no: "busts" }],
    ..Shorthand::NONE
};
