//! The parameter `rules`.

use crate::support::{Project, rows, unrounded};

const ALL_RULES: &str = "decks spanish_decks soft_17 peek blackjack_pays double_on double_after_split split_hands \
    resplit_aces hit_split_aces surrender surrender_to_ace double_cards redoubles rescue free_double free_split \
    dealer_22 blackjack_always_wins twenty_one_always_wins doubles_refunded bonuses";

fn edge(settings: &str) -> String {
    unrounded("blackjack", settings).remove(0).remove("house_edge").unwrap()
}

#[test]
fn each_code_sets_the_parameters_that_it_names() {
    let games = [
        ("1 deck, ds, 6:5", "decks=1 blackjack_pays=1.2"),
        ("DD no DAS late surrender 6-5", "decks=2 double_after_split=false surrender=late blackjack_pays=1.2"),
        ("1D NDAS H17 ENHC", "decks=1 double_after_split=false soft_17=hit peek=false"),
        ("SD noDAS dealer hits soft 17; ENHC OBO", "decks=1 double_after_split=false soft_17=hit"),
        ("SD DAS D9 LSXA", "decks=1 double_on=9_to_11 surrender=late surrender_to_ace=false"),
        ("SD DAS D10 ES10", "decks=1 double_on=10_to_11 surrender=early surrender_to_ace=false"),
        ("SD DAS D9-11 ESXA SPL1", "decks=1 double_on=9_to_11 surrender=early surrender_to_ace=false split_hands=2"),
        ("SD DAS ESR RSA RS3", "decks=1 surrender=early resplit_aces=true split_hands=3"),
        ("SD/DAS/LSR/HSA/SP2", "decks=1 surrender=late hit_split_aces=true split_hands=2"),
        ("SD DAS DAN D8 redouble DDR", "decks=1 double_cards=any double_on=8_to_11 redoubles=2 rescue=true"),
        ("SD DAS D11 OBBO", "decks=1 double_on=11 peek=false doubles_refunded=true"),
        ("1D Free Bet", "decks=1 free_double=9_to_11 free_split=not_tens dealer_22=pushes resplit_aces=true"),
        (
            "NDAS free bet, SD NRSA",
            "decks=1 free_double=9_to_11 free_split=not_tens dealer_22=pushes double_after_split=false",
        ),
        (
            "SD Spanish 21 NLS",
            "decks=1 spanish_decks=true bonuses=spanish_21 blackjack_always_wins=true twenty_one_always_wins=true \
             double_cards=any rescue=true resplit_aces=true hit_split_aces=true",
        ),
        ("SD DAS S17 DOA NLS NRSA NHSA SPL3 3:2 CSM 75% pen nmm ni min hide 1spot all", "decks=1"),
    ];
    let shown = |keys: String| {
        let all: Vec<&str> = ALL_RULES.split_whitespace().collect();
        Project::table("blackjack", &format!("show = {all:?}\ncases = [{keys}]")).csv()
    };
    let by_codes = games.map(|(codes, _)| format!("{{ rules = '{codes}' }}"));
    let in_full = games.map(|(_, settings)| format!("{{ {}' }}", settings.replace(' ', "', ").replace('=', " = '")));
    assert_eq!(shown(by_codes.join(",")), shown(in_full.join(",")));
    assert_eq!(edge("rules=SD+DAS+H17+6:5"), edge("decks=1 soft_17=hit blackjack_pays=1.2"));
}

#[test]
fn a_column_may_change_a_named_game_or_add_a_rule_but_not_contradict_a_code() {
    assert_eq!(
        edge("rules=Free+Bet decks=inf dealer_22=busts"),
        edge("decks=inf free_double=9-11 free_split=not_tens resplit_aces=true")
    );
    assert_eq!(edge("rules=SD double_after_split=true"), edge("decks=1"));
    Project::empty()
        .run("table blackjack rules=H17 decks=1 double_after_split=true soft_17=stand")
        .exits(2)
        .says(&["H17", "soft_17"]);
}

#[test]
fn a_surveys_unknown_code_spoils_only_its_own_game() {
    let project =
        Project::table("blackjack", "cases = 'games.csv'\nlabels = ['Casino']\ninvalid = 'skip'\nempty = 'no'");
    project.write("scenarios/games.csv", "Casino,Decks,Rules\nAsh,1,\"h17,d10,nrs\"\nBay,1,\"h17,fs\"\nFir,1,ds\n");
    let rows = rows(&project.csv());
    let cells: Vec<[&str; 3]> =
        rows.iter().map(|row| [&*row["Casino"], &row["rules"], &row["house_edge"][..8]]).collect();
    assert_eq!(cells, [["Ash", "h17,d10,nrs", "0.004451"], ["Fir", "ds", "-0.00181"]]);
}

#[test]
fn even_money_may_be_the_insurance_and_so_is_no_code() {
    Project::table("blackjack", "grid = { rules = '6D DAS even money' }").run("build").exits(2).says(&["`even`"]);
}
