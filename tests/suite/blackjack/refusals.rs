//! What the dealer's and the player's models refuse, word for word.

use crate::oracle::shoe_settings;
use crate::support::Project;

#[test]
fn a_game_that_cannot_be_is_refused_with_its_cause_and_fix() {
    let project = Project::empty();
    project.write("no-pairs.csv", "hand,2,3,4,5,6,7,8,9,10,A\n5-19,H,H,H,H,H,H,H,H,H,H\nA2,H,H,H,H,H,H,H,H,H,H\n");
    project.write("colours.toml", "[[line]]\nname = 'Red'\nwhen = \"colour_1 = 'red'\"\npays = 2\n");
    let too_short_for_a_round = format!("blackjack {}", shoe_settings(&[0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 13], 1));
    let too_short_for_the_dealer = format!("dealer {}", shoe_settings(&[0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1], 1));
    let calls = [
        "dealer decks=1 removed_5=5",
        "dealer decks=1 spanish_decks=true removed_10=13",
        &too_short_for_the_dealer,
        &too_short_for_a_round,
        "blackjack strategy=basci",
        "blackjack strategy=no-pairs.csv",
        "blackjack charlie=2",
        "blackjack charlie=11",
        "blackjack double_on=11_to_9",
        "blackjack double_on=9/11",
        "blackjack double_on=21",
        "blackjack free_double=any",
        "blackjack double_cards=1",
        "blackjack redoubles=3",
        "blackjack ties_lose_to=16",
        "blackjack bonuses=spanish",
        "blackjack bonuses=missing.toml",
        "blackjack bonuses=colours.toml",
        "blackjack-long-hands held=10-6",
        "blackjack-long-hands held=10-6-6",
        "blackjack-long-hands held=10-5-X",
        "blackjack-session decks=6",
        "blackjack-session rounds=100001",
        "blackjack-session rounds=10 bankroll=0",
        "blackjack-session rounds=100000 blackjack_pays=1.2345",
        "blackjack-session rounds=10,1000 --max-work 100000",
    ];
    let refusal = |call: &str| format!("$ {call}\n{}", project.run(&format!("table {call}")).exits(2).err);
    insta::assert_snapshot!(calls.map(refusal).join("\n"));
}
