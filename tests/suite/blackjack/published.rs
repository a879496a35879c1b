//! Figures that others have worked out.

use crate::support::{assert_near, number, table, unrounded};

#[test]
fn published_figures_come_out() {
    // Eric Farmer's analyzer, and for the infinite shoe the Wizard of Odds.
    for (settings, edge, within) in [
        ("decks=6", 0.00402870236, 5e-12),
        ("decks=1", -0.0018193430614842335, 1e-12),
        ("decks=infinite", 0.00511733637, 5e-12),
        ("decks=6 resplit_aces=true surrender=late", 0.002614013511772502, 1e-12),
        ("decks=4 double_on=9_to_11", 0.004475786376429605, 1e-12),
    ] {
        assert_near(&unrounded("blackjack", settings)[0], "house_edge", edge, within);
    }
}

/// From a trial program that shares no code with this one. Farmer's analyzer gave the first.
#[test]
fn each_rule_of_the_variants_has_its_known_edge() {
    for (settings, edge) in [
        ("decks=6 double_cards=any", 0.001739998954206942),
        ("decks=8 twenty_one_always_wins=true", -0.00110650394938818),
        ("decks=8 ties_lose_to=20", 0.0877129183630999),
        ("decks=8 blackjack_always_wins=true", 0.00102798861265318),
        ("decks=8 dealer_22=pushes", 0.0726937429583267),
        ("decks=8 ties_lose_to=17", 0.0223418798647185),
        ("decks=8 rescue=true", 0.00323348711402639),
        ("decks=8 redoubles=2", -0.00285046613867736),
        ("decks=8 double_on=9_to_10", 0.0133937761490898),
        ("decks=8 double_cards=3 double_after_split=false", 0.00359004791418149),
        ("decks=8 peek=false doubles_refunded=true", 0.00462031055355677),
        ("decks=8 spanish_decks=true", 0.023252929162788),
        ("decks=8 free_double=9_to_11", -0.0419948464092475),
        ("decks=8 free_split=any", -0.0323730919297357),
        ("rules=6D+SP21", 0.00364586186316974),
        ("rules=6D+H17+Spanish+21", 0.00777427756748044),
        ("rules=6D+H17+SP21+redouble", 0.00417469481658748),
        ("rules=8D+SP21", 0.00384819985584207),
        ("rules=6D+H17+Free+Bet", 0.0101436943870371),
    ] {
        assert_near(&unrounded("blackjack", settings)[0], "house_edge", edge, 1e-12);
    }
}

#[test]
fn hands_that_trip_other_programs_come_out() {
    for (settings, column, ending) in [
        ("decks=6 upcard=6 card_1=A card_2=A", "gain_split", "0.682366,split"),
        ("decks=6 peek=false upcard=A card_1=A card_2=10", "gain_stand", "1.038835,stand"),
        ("decks=infinite upcard=2 card_1=10 card_2=10", "gain_stand", "0.639987,stand"),
        ("decks=1 split_hands=2 double_on=9_to_11 upcard=6 card_1=2 card_2=2", "gain_split", "0.258650,split"),
        ("decks=6 surrender=late upcard=A card_1=10 card_2=5", "gain_hit", "-0.482930,hit"),
    ] {
        let csv = table(&format!("blackjack-hands {settings} --columns {column},best --decimals 6"));
        assert!(csv.ends_with(&format!(",{ending}\n")), "{csv}");
    }
}

#[test]
fn edges_by_a_card_are_those_of_farmers_analyzer() {
    for (settings, basic, mimic_dealer) in [
        ("decks=1 double_after_split=false", -3.057570416749311e-5, 0.056845558531389534),
        ("decks=2", 0.0019282052947534392, 0.05678401875406401),
        ("decks=6 soft_17=hit surrender=late", 0.005298465729965972, 0.05894443016106594),
    ] {
        let rows = unrounded("blackjack", &format!("{settings} strategy=basic,mimic_dealer"));
        assert_near(&rows[0], "house_edge", basic, 1e-12);
        assert_near(&rows[1], "house_edge", mimic_dealer, 1e-12);
    }
}

#[test]
fn sixteens_of_three_cards_are_those_of_farmers_analyzer() {
    for (held, stand, hit, best) in [
        ("A+10+5", -0.5360437554702132, -0.5496446362623961, "stand"),
        ("8+6+2", -0.5425292305981828, -0.521460416416148, "hit"),
    ] {
        let row = &unrounded("blackjack-long-hands", &format!("decks=1 upcard=10 held={held}"))[0];
        assert_near(row, "gain_stand", stand, 1e-12);
        assert_near(row, "gain_hit", hit, 1e-12);
        assert_eq!([&row["hand"], &row["best"]], ["hard 16", best]);
    }
}

#[test]
fn a_charlie_is_worth_about_what_the_wizard_of_odds_says() {
    let rows = unrounded("blackjack", "decks=8 charlie=none,5,6,7");
    let edges: Vec<f64> = rows.iter().map(|row| number(row, "house_edge")).collect();
    for (edge, published) in edges[1..].iter().zip([0.0146, 0.0016, 0.0001]) {
        let worth = edges[0] - edge;
        assert!((worth / published - 1.0).abs() < 0.08, "{worth} beside {published}");
    }
}
