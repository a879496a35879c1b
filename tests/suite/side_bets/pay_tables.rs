//! Pay tables as users write them.

use crate::support::{Project, assert_near, assert_same_files, number, rows, table, unrounded};

fn line(name: &str, when: &str, pays: &str) -> String {
    format!("[[line]]\nname = \"{name}\"\nwhen = \"{when}\"\npays = {pays}\n")
}

#[test]
fn a_return_table_names_each_line_and_ends_with_the_loss() {
    // Of the 103 cards that are left, 1 is the same card, 2 have its colour, and 4 the other colour.
    let csv = table("side-bet-lines bet=perfect_pairs decks=2 --decimals 6");
    let expected = "bet,decks,line,event,odds,chance,return\n\
        perfect_pairs,2,1,Pair of one suit,25.000000,0.009709,0.242718\n\
        perfect_pairs,2,2,Pair of one colour,12.000000,0.019417,0.233010\n\
        perfect_pairs,2,3,Mixed pair,6.000000,0.038835,0.233010\n\
        perfect_pairs,2,4,Loss,-1.000000,0.932039,-0.932039\n";
    assert_eq!(csv, expected);
}

#[test]
fn a_printed_table_is_the_built_in_one() {
    let project = Project::empty();
    for (typed, name) in [("lucky_ladies", "lucky_ladies"), ("21+3", "21_plus_3")] {
        project.write("own.toml", project.run(&format!("pay-table {typed}")).exits(0).out);
        let figures =
            |bet: &str| project.run(&format!("table side-bet-lines bet={bet} --show event,odds,chance")).exits(0).out;
        assert_eq!(figures("own.toml"), figures(name));
    }
    project.run("pay-table bustr").exits(2).says(&["did you mean `buster`"]);
}

#[test]
fn a_pay_table_beside_its_scenario_is_an_input_and_no_scenario_itself() {
    let project = Project::table("side-bet", "grid = { bet = 'red.toml', decks = 1 }\nshow = 'house_edge'");
    project.write("scenarios/red.toml", line("Red", "colour_1 = 'red'", "1"));
    assert_eq!(project.csv(), "house_edge\n0\n");
    project.write(
        "scenarios/red.toml",
        format!("\u{feff}{}", line("Red", "Colour_1 = 'RED'", "'1:2'").replace('\n', "\r\n")),
    );
    assert_eq!(project.csv(), "house_edge\n0.25\n");
}

#[test]
fn the_names_of_lines_come_through_shards() {
    let project =
        Project::table("side-bet-lines", "grid = { bet = ['own.toml', 'buster'], decks = [1, 2, 3] }\nsort = 'event'");
    project.write("scenarios/own.toml", line("=Rouge, é", "colour_1 = 'red'", "1"));
    project.run("build --out plain").exits(0);
    for shard in 1..=2 {
        project.run(&format!("build --shard {shard}/2 --out parts")).exits(0);
    }
    project.run("merge --parts parts --out merged").exits(0);
    assert_eq!(rows(&project.read("merged/r/t.csv"))[0]["event"], "'=Rouge, é");
    assert_same_files(&project.files("merged/r"), &project.files("plain/r"));
}

#[test]
fn what_only_this_shoe_cannot_deal_has_no_chance() {
    assert_eq!(number(&unrounded("side-bet-lines", "bet=perfect_pairs decks=1")[0], "chance"), 0.0);
    assert_eq!(table("side-bet bet=insurance decks=1 removed_a=4 --show house_edge,wins"), "house_edge,wins\n,\n");
}

#[test]
fn cards_dealt_out_unseen_leave_the_edge_of_the_full_shoe() {
    // Insurance is offered more often from some shoes than from others, which `row_chance` must weigh.
    let keys = "grid = { bet = 'insurance', decks = 1 }\nshoes.removed = 4\ndecimals = 15\n";
    for (model, edge) in [("side-bet", "mean(house_edge, row_chance)"), ("side-bet-lines", "-mean(odds, row_chance)")] {
        let values = format!("summary.values = {{ edge = '{edge}', all = 'sum(row_chance)' }}");
        let row = rows(&Project::table(model, &format!("{keys}{values}")).csv()).remove(0);
        assert_near(&row, "edge", 1.0 / 17.0, 1e-12);
        assert_near(&row, "all", 1.0, 1e-12);
    }
}

#[test]
fn a_test_is_not_worked_out_where_an_earlier_one_has_settled_the_line() {
    let project = Project::empty();
    project
        .write("own.toml", line("Red", "suit_1 = 'hearts' and switch(suit_1, 'hearts', 1) / card_1 > 0 or empty", "1"));
    assert_eq!(project.run("table side-bet bet=own.toml --show wins").exits(0).out, "wins\n0.25\n");
}

#[test]
fn a_bad_pay_table_gets_its_file_line_and_cause() {
    let pair = line("Pair", "rank_1 = rank_2", "11");
    let files = [
        pair.clone() + &line("Suited pair", "rank_1 = rank_2 and suit_1 = suit_2", "25"),
        line("Red spade", "suit_1 = 'spades' and colour_1 = 'red'", "1"),
        format!("offered = \"upcard < 7\"\n{}", line("Blackjack", "dealer_blackjack", "1")),
        line("Knight", "rank_1 = 'Kn'", "1"),
        line("King", "card_1 = 'K'", "1"),
        line("Too high", "total = 22", "1"),
        line("Held", "held = '7 7'", "1"),
        line("Number", "total", "1"),
        line("Hole", "1 / (upcard - 7) > 0", "1"),
        line("For one", "total = 20", "'30 for 1'"),
        line("Too little", "total = 20", "-2"),
        pair.clone() + "always = true\n",
        pair.replace("pays", "payout"),
        "title = 'Nothing'\n".to_owned(),
        pair.repeat(101),
        pair + &"#".repeat(70_000),
    ];
    let refusal =
        |text: String| Project::empty().write("own.toml", text).run("table side-bet bet=own.toml").exits(2).err;
    insta::assert_snapshot!(files.map(refusal).join("\n"));
}

#[test]
fn a_bad_point_is_refused() {
    let tens_and_aces = (2..=9).map(|card| format!(", removed_{card} = 4")).collect::<String>();
    let points = [
        "decks = 6",
        "bet = 'perfect_pair'",
        "bet = 'missing.toml'",
        "bet = 'perfect_pairs', pays = '25 12'",
        "bet = 'perfect_pairs', pays = '1,000 12 6'",
        "bet = 'perfect_pairs', pays = '25 12 six'",
        "bet = 'buster', peek = true",
        &format!("bet = 'buster', decks = 1{tens_and_aces}, removed_10 = 13"),
        &format!("bet = 'over_13', decks = 1{tens_and_aces}, removed_10 = 16, removed_a = 2"),
    ];
    let refusal = |grid: &str| Project::table("side-bet", &format!("grid = {{ {grid} }}")).run("check").exits(2).err;
    insta::assert_snapshot!(points.map(refusal).join("\n"));
}
