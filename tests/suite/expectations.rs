use insta::assert_snapshot;

use crate::support::{Project, assert_same_files, table_text};

fn scenario(expectation: &str) -> String {
    table_text(
        "dealer",
        &format!(
            "columns = ['total_17']\ndecimals = 1\npercent = true\n[[table.expect]]\nsource = 'The book'\n{expectation}"
        ),
    )
}

#[test]
fn the_tolerance_is_one_unit_of_the_last_digit_from_the_unrounded_result() {
    // The true figure is 0.23012534…
    for (values, code) in [
        ("bust = 0.230", 0),
        ("bust = 0.231", 0),
        ("bust = 0.2310", 1),
        ("bust = 0.229", 1),
        ("bust = 2.3013e-1", 0),
        ("bust = 0", 1),
        ("blackjack = 0", 0),
        ("bust = '3/13'", 1),
    ] {
        Project::new(&scenario(&format!("where = {{ upcard = 10, decks = 8 }}\nvalues = {{ {values} }}")))
            .run("build")
            .exits(code);
    }
    Project::new(&scenario("where = { upcard = [9, 10] }\nvalues = { bust = 0.23 }\nwithin = 0.001"))
        .run("build")
        .exits(0)
        .says(&["1 expectation met"]);
}

#[test]
fn a_miss_shows_both_values_and_publishes_nothing() {
    let project = Project::new(&scenario("where = { upcard = 'A' }\nvalues = { bust = 0.166904 }"));
    project.run("build").exits(0);
    let before = project.files("output");
    project.scenario(&scenario("where = { upcard = 'A' }\nvalues = { bust = 0.115426 }"));
    assert_snapshot!(project.run("build").exits(1).err);
    assert_same_files(&project.files("output"), &before);
}

#[test]
fn text_must_match_and_an_empty_cell_is_no_number() {
    let hands = |values: &str| {
        Project::table(
            "blackjack-hands",
            &format!(
                "grid.decks = 'infinite'\n[[table.expect]]\nwhere = {{ card_1 = 10, card_2 = 9 }}\nvalues = {{ {values} }}"
            ),
        )
    };
    hands("best = 'stand', gain_split = ''").run("build").exits(0);
    assert_snapshot!(
        ["best = 'hit'", "gain_split = 0"].map(|values| hands(values).run("build").exits(1).err).join("\n")
    );
}

#[test]
fn an_expectation_that_matches_no_row_is_an_error() {
    let said = [("decks = 6", "check"), ("bust = 2", "build")].map(|(rows, command)| {
        Project::new(&scenario(&format!("where = {{ {rows} }}\nvalues = {{ bust = 0.2 }}"))).run(command).exits(2).err
    });
    assert_snapshot!(said.join("\n"));
}
