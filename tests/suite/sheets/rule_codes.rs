//! `rules`, and labels that only look like it.

use super::{built_quietly, built_with_warnings, edges};
use crate::support::{Project, number, rows, unrounded};

#[test]
fn a_survey_builds_as_it_is() {
    let survey = "Casino,Decks,Rules\nAlder,6,\"h17,ds,ls,rsa,pv\"\nBirch,2,\"h17,d9,shoe\"\nElm,1,\"h17,d10,nrs\"\n";
    assert_eq!(
        built_quietly(&edges("labels = ['Casino']", survey)),
        "Casino,decks,rules,house_edge\nAlder,6,\"h17,ds,ls,rsa,pv\",0.004590\nBirch,2,\"h17,d9,shoe\",0.006390\n\
         Elm,1,\"h17,d10,nrs\",0.004451\n"
    );
}

#[test]
fn each_code_gives_the_figure_of_the_parameters_that_it_names() {
    let codes = [
        ("DD DAS", "decks=2"),
        ("1 deck, ds, 6:5", "decks=1 blackjack_pays=1.2"),
        ("SD", "decks=1 double_after_split=false"),
        ("1D NDAS H17 ENHC", "decks=1 double_after_split=false soft_17=hit peek=false"),
        ("SD DAS D9 LSXA", "decks=1 double_on=9_to_11 surrender=late surrender_to_ace=false"),
        ("SD DAS D10 ES10", "decks=1 double_on=10_to_11 surrender=early surrender_to_ace=false"),
        ("SD DAS ES RSA RS3", "decks=1 surrender=early resplit_aces=true split_hands=3"),
        ("SD DAS LS HSA SP2", "decks=1 surrender=late hit_split_aces=true split_hands=2"),
        ("SD DAS S17 DOA NS NRSA SP4 3:2 CSM 75% pen nmm", "decks=1"),
    ];
    let cases: String = codes.iter().map(|(codes, _)| format!("{codes}\n")).collect();
    let found = rows(&built_quietly(&edges("", format!("rules\n{cases}"))));
    assert_eq!(found.len(), codes.len());
    for (row, (codes, parameters)) in found.iter().zip(codes) {
        let plain = number(&unrounded("blackjack", parameters)[0], "house_edge");
        assert_eq!((row["rules"].as_str(), &row["house_edge"]), (codes, &format!("{plain:.6}")));
    }
}

#[test]
fn an_empty_cell_takes_what_the_codes_say_and_a_column_allows_doubling_after_a_split() {
    let project = edges("", "decks,double_after_split,rules\n,,6D DAS\n6,yes,S17\n6,yes,\n");
    assert_eq!(
        built_with_warnings(&project, &[&["c.csv:4:", "`rules`"]]),
        "decks,double_after_split,rules,house_edge\n6,true,6D DAS,0.004029\n6,true,S17,0.004029\n6,true,,0.004029\n"
    );
}

#[test]
fn an_unknown_or_contradicting_code_makes_the_point_invalid() {
    for (row, cause) in [
        ("6,H17 lucky", "unknown rule code `lucky`"),
        ("6,H17 S17", "contradict each other"),
        ("6,8D DAS", "contradicts `decks`"),
    ] {
        let cases = format!("decks,rules\n{row}\n6,DAS\n");
        edges("", &cases).run("check").exits(2).says(&["c.csv:2:", cause]);
        assert_eq!(edges("invalid = 'skip'", &cases).csv(), "decks,rules,house_edge\n6,DAS,0.004029\n");
    }
    edges("grid = { soft_17 = 'stand' }", "rules\nH17\n").run("check").exits(2).says(&["c.csv:2:", "H17", "soft_17"]);
}

#[test]
fn a_label_named_rules_stays_a_label_and_warns_of_codes_that_are_not_followed() {
    let project = edges("labels = ['Rules']", "decks,Rules\n6,\"S17, DAS\"\n6,\"S17, DAS, RSA, 6:5\"\n");
    let table = built_with_warnings(&project, &[&["c.csv:3:", "`RSA`, but the row has resplit_aces = false"]]);
    assert!(table.ends_with("6:5\",0.004029\n"), "{table}");

    built_with_warnings(
        &edges("labels = ['game']", "game,decks\nAlder (6:5),6\n"),
        &[&["`6:5`", "blackjack_pays = 1.5"]],
    );
    let inline = Project::table("dealer-overall", "labels = ['game']\ncases = [{ game = 'H17', decks = 1 }]");
    built_with_warnings(&inline, &[&["table `t`, case 1", "soft_17 = stand"]]);
}

#[test]
fn a_label_that_is_followed_or_holds_no_code_does_not_warn() {
    let cases = "game,decks\nSD Casino,6\nDas Haus 6D,6\nno RSA,6\nS17 3:2,6\nat 9:30,6\n";
    built_quietly(&edges("labels = ['game']", cases));
    built_quietly(&edges("labels = ['game']\ngrid = { soft_17 = 'hit' }", "game,decks\nH17,6\n"));
}

#[test]
fn the_advice_for_an_unknown_column_does_not_lead_to_a_wrong_figure() {
    let ran = edges("", "decks,Conditions\n6,H17\n").run("check").exits(2);
    ran.says(&["if it holds a rule of the game, `rename` it", "only if it has no bearing on the figures"]);
}

#[test]
fn a_title_that_is_a_new_parameters_name_is_still_a_title() {
    assert_eq!(built_quietly(&edges("", "Rules\ndecks\n6\n")), "decks,house_edge\n6,0.004029\n");
}
