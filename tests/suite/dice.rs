use num_rational::BigRational;

use crate::oracle::dice::{Game, random_die, sum_of_dice};
use crate::oracle::exact;
use crate::support::{Project, Random, assert_chance, number, table, table_text, unrounded};

pub(crate) const WINNERS: [&str; 4] = ["closest", "not_over", "not_over_or_lowest", "not_over_or_reroll"];
pub(crate) const INDIFFERENT: [&str; 3] = ["lowest", "highest", "random"];

/// A roll's settings, its lowest outcome, and its chances.
type Roll = (String, usize, Vec<BigRational>);

fn weights(typed: &str) -> Roll {
    (format!("weights={}", typed.replace(' ', "+")), 1, typed.split(' ').map(exact).collect())
}

fn sum(dice: usize, faces: usize) -> Roll {
    (format!("dice={dice} faces={faces}"), dice, sum_of_dice(dice, faces))
}

fn die(faces: usize) -> Roll {
    (format!("roll=random_die faces={faces}"), 1, random_die(faces))
}

fn agrees_with_oracle(
    (roll, lowest, chances): &Roll,
    (players, winner, repeats, indifferent): (usize, &str, bool, &str),
    fixed: &[usize],
) {
    let game = Game::new(chances, players, winner, repeats, indifferent);
    let picks: String =
        fixed.iter().enumerate().map(|(player, pick)| format!(" pick_{}={}", player + 1, pick + lowest)).collect();
    let rows = unrounded(
        "dice",
        &format!("{roll} players={players} winner={winner} repeats={repeats} indifferent={indifferent}{picks}"),
    );
    assert_eq!(rows.len(), players);
    let (wins, mut shown) = (game.chances(fixed), Vec::new());
    for (player, row) in rows.iter().enumerate() {
        let best = game.best(&shown);
        let (best_pick, after) = &best[if indifferent == "highest" { best.len() - 1 } else { 0 }];
        shown.push(*fixed.get(player).unwrap_or(best_pick));
        let found = ["pick", "best_pick", "best_count"].map(|column| number(row, column) as usize);
        assert_eq!(found, [shown[player] + lowest, best_pick + lowest, best.len()], "{row:?}");
        assert_chance(row, "win", &wins[player]);
        assert_chance(row, "best_win", &after[player]);
    }
    for (player, row) in rows.iter().enumerate() {
        let won: Vec<usize> =
            (0..chances.len()).filter(|&outcome| game.winners(&shown, outcome).contains(&player)).collect();
        assert_eq!(
            ["wins_from", "wins_to"].map(|column| number(row, column) as usize - lowest),
            [won[0], won[won.len() - 1]],
            "{row:?}"
        );
    }
}

fn every_rule(players: usize) -> impl Iterator<Item = (usize, &'static str, bool, &'static str)> {
    WINNERS.into_iter().flat_map(move |winner| {
        [false, true]
            .into_iter()
            .flat_map(move |repeats| INDIFFERENT.map(|indifferent| (players, winner, repeats, indifferent)))
    })
}

#[test]
fn rolls_full_of_ties_agree_with_the_oracle() {
    for roll in [
        sum(2, 6),
        sum(1, 7),
        sum(3, 3),
        sum(1, 4),
        weights("0 0 1 0 0 1 0 0"),
        weights("1 0 0 0"),
        weights("0 0 0 5"),
        die(9),
    ] {
        (1..=3).flat_map(every_rule).for_each(|rules| agrees_with_oracle(&roll, rules, &[]));
    }
}

#[test]
fn four_to_six_players_agree_with_the_oracle() {
    every_rule(4).for_each(|rules| agrees_with_oracle(&sum(2, 4), rules, &[]));
    every_rule(5).for_each(|rules| agrees_with_oracle(&weights("1 2 0 2 1"), rules, &[]));
    every_rule(6).filter(|(.., repeats, _)| !repeats).for_each(|rules| agrees_with_oracle(&die(6), rules, &[]));
    every_rule(6)
        .filter(|(.., repeats, _)| *repeats)
        .for_each(|rules| agrees_with_oracle(&weights("3 1 1 3"), rules, &[]));
}

#[test]
fn ties_that_only_the_last_of_many_digits_settles_agree_with_the_oracle() {
    let mut random = Random::new(2);
    for _ in 0..8 {
        let weight = |random: &mut Random| {
            format!("{}{}{}", random.pick(&["1", "1", "2", "0"]), "0".repeat(45), random.below(3))
        };
        let roll = weights(&format!("{} 1{}", [(); 6].map(|()| weight(&mut random)).join(" "), "0".repeat(46)));
        every_rule(3).for_each(|rules| agrees_with_oracle(&roll, rules, &[]));
    }
    agrees_with_oracle(&die(40), (3, "closest", false, "lowest"), &[]);
}

#[test]
fn random_games_with_fixed_picks_agree_with_the_oracle() {
    let mut random = Random::new(3);
    for _ in 0..300 {
        let players = 1 + random.below(4);
        let outcomes = players + random.below(if players == 4 { 4 } else { 10 });
        let mut typed: Vec<&str> =
            (0..outcomes).map(|_| random.pick(&["0", "1", "1", "2", "7", "1/3", "0.25"])).collect();
        typed[random.below(outcomes)] = "1";
        let repeats = random.pick(&[false, true]);
        let mut fixed: Vec<usize> = Vec::new();
        for _ in 0..random.below(players + 1) {
            fixed.extend(Some(random.below(outcomes)).filter(|pick| repeats || !fixed.contains(pick)));
        }
        agrees_with_oracle(
            &weights(&typed.join(" ")),
            (players, random.pick(&WINNERS), repeats, random.pick(&INDIFFERENT)),
            &fixed,
        );
    }
}

#[test]
fn rolls_agree_with_the_oracle() {
    for (roll, lowest, weights) in [die(1), die(100), sum(1, 1), sum(40, 6), weights("0 2/3 0.5 0")] {
        let (rows, total) = (unrounded("dice-roll", &roll), weights.iter().sum::<BigRational>());
        assert_eq!(rows.len(), weights.len());
        for (outcome, row) in rows.iter().enumerate() {
            assert_eq!(row["outcome"], (lowest + outcome).to_string());
            for (column, range) in
                [("chance", outcome..outcome + 1), ("at_most", 0..outcome + 1), ("at_least", outcome..weights.len())]
            {
                assert_chance(row, column, &(weights[range].iter().sum::<BigRational>() / &total));
            }
        }
    }
}

#[test]
fn known_figures_come_out() {
    assert_eq!(
        table("dice --columns pick,win --decimals 6"),
        "player,pick,win\n1,37,0.443273\n2,9,0.279165\n3,8,0.277562\n"
    );
    let copied = table("dice pick_1=19 pick_2=7 pick_3=39 --columns win,best_pick,best_win --decimals 6");
    assert!(
        copied.contains(",1,0.258638,")
            && copied.contains(",2,0.380521,")
            && copied.ends_with(",3,0.360841,20,0.498469\n"),
        "{copied}"
    );
    assert_eq!(table("dice repeats=true --columns pick"), "repeats,player,pick\ntrue,1,37\ntrue,2,9\ntrue,3,9\n");
    assert_eq!(table("dice dice=2 faces=6 --columns pick"), "dice,faces,player,pick\n2,6,1,9\n2,6,2,6\n2,6,3,5\n");
}

#[test]
fn broken_rules_are_named() {
    for (settings, cause) in [
        ("faces=2", "3 players"),
        ("pick_1=5 pick_2=5", "already taken"),
        ("pick_1=101", "outside the roll"),
        ("pick_2=5", "earlier player"),
        ("players=1 pick_1=1 pick_2=2", "not there"),
        ("roll=random_die dice=2 faces=6", "does not use `dice`"),
        ("roll=weights", "no weights"),
        ("weights=1;2;1 faces=6", "does not use `faces`"),
        ("weights=0;0", "above zero"),
    ] {
        Project::empty().run(&format!("table dice {settings}")).exits(2).says(&[cause]);
    }
}

#[cfg(unix)]
#[test]
fn twenty_thousand_weights_on_every_row_fit_in_little_memory() {
    // The table comes to 800 MB, of which only the end is kept.
    let arguments = format!("table dice-roll 'weights={}3' --jobs 2 | tail -c 40", "1 ".repeat(19_999));
    let end = Project::empty().run_after("ulimit -v 262144", &arguments).out;
    assert!(end.ends_with("20000,0.0001499850015,1,0.0001499850015\n"), "{end}");
}

#[test]
fn weights_take_the_locales_decimal_mark() {
    let scenario = table_text("dice-roll", "columns = ['chance']\ngrid = { weights = '0.5 1.5' }");
    let csv = Project::new(&format!("csv = {{ separator = ';', decimal = ',' }}\n{scenario}")).csv();
    assert!(csv.ends_with("\n0,5 1,5;2;0,75\n"), "{csv}");
}
