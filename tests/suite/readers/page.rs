//! What the pages say.

use super::between;
use crate::support::{Project, rows};

fn page_of(project: &Project) -> String {
    project.run("build").exits(0);
    let page = project.read("output/r/index.html");
    between(&page, "<body>", "<script>")[0].to_owned()
}

/// The words of some HTML, with a bar after each cell.
fn words(html: &str) -> String {
    let html = html.replace("</td>", "|").replace("</th>", "|");
    html.split('<').map(|piece| piece.rsplit('>').next().unwrap()).collect()
}

fn table_rows(page: &str) -> Vec<String> {
    between(page, "<tr", "</tr>").into_iter().map(words).collect()
}

fn rules(page: &str) -> Vec<&str> {
    between(page, "<p class=\"rules\">Rules: ", "</p>")
}

#[test]
fn a_table_speaks_in_words_and_states_its_fixed_rules_once() {
    let project = Project::table(
        "dealer",
        "columns = ['bust']\ndecimals = 3\ngrid = { decks = 6, soft_17 = ['S17', 'H17'], removed_5 = 2, upcard = 6 }",
    );
    let page = page_of(&project);
    let csv = rows(&project.read("output/r/t.csv"));
    assert_eq!(rules(&page), ["6 decks, dealer peeks (US), 2 fives removed, upcard 6."]);
    let [stands, hits] = [("stands", 0), ("hits", 1)].map(|(word, row)| format!("{word}|{}|", csv[row]["bust"]));
    assert_eq!(table_rows(&page), ["Dealer on soft 17|Dealer busts|", &stands, &hits]);
}

#[test]
fn only_figures_that_come_from_play_are_called_simulated() {
    let is_called_simulated = |column: &str| {
        let summary =
            format!("summary = {{ values = {{ all = 'mean(twice, 1)' }} }}\ncompute = {{ twice = '2 * {column}' }}");
        let project = Project::table("dealer", &format!("simulate = {{ trials = 100 }}\n{summary}"));
        page_of(&project).contains("Simulated figures are from 100 trials")
    };
    assert!(is_called_simulated("bust_simulated"));
    assert!(!is_called_simulated("bust"));
}

#[test]
fn a_whole_shoe_is_said_to_rest_on_a_chain_in_every_table_that_is_made_from_it() {
    for (depth, notes) in [("penetration = [0.1, 0.2]", 3), ("cards_left = 50", 0)] {
        let table = format!(
            "grid = {{ decks = 1, bet = 'insurance', {depth} }}\n\
             [[table]]\nname = 'u'\nfrom = 't'\nsummary = {{ by = 'count', values = {{ most = 'max(chance)' }} }}\n\
             [[table]]\nname = 'v'\nfrom = 'u'\npivot = {{ across = 'count', value = 'most' }}"
        );
        let page = page_of(&Project::table("side-bet-count", &table));
        assert_eq!(page.matches("is estimated, by a Markov chain.").count(), notes);
    }
}

#[test]
fn rules_given_as_codes_are_stated_as_they_are_and_not_as_their_defaults() {
    let table = "columns = ['house_edge']\ngrid = { decks = 'infinite', rules = ['H17 DAS 6:5', 'H17 DAS 3:2'] }";
    let page = page_of(&Project::table("blackjack", table));
    let stated = rules(&page).concat();
    assert!(
        stated.contains("dealer hits soft 17") && !stated.contains("stands on") && !stated.contains("pays"),
        "{stated}"
    );
}

#[test]
fn split_by_gives_each_value_its_table_and_link_and_leaves_the_csv_whole() {
    let project = Project::table(
        "coin",
        "columns = ['alice_wins']\nfractions = true\nsplit_by = 'stones'\ngrid = { p = [0.5, 1], stones = [1, 2], q = 0.5 }",
    );
    let page = page_of(&project);
    assert_eq!(between(&page, "<h3>", "</h3>").into_iter().map(words).collect::<Vec<_>>(), ["1 stone", "2 stones"]);
    assert!(page.contains("id=\"t-2-stones\"") && page.contains("href=\"#t-2-stones\""));
    let rows = table_rows(&page);
    assert_eq!([&rows[1], &rows[2], &rows[4]], ["1/2|2/3|", "1|1|", "1/2|4/9|"]);
    assert!(page.contains("<span class=\"fraction\"><span>4</span><span class=\"unseen\">/</span><span>9</span>"));
    assert_eq!(project.read("output/r/t.csv").lines().count(), 5);
}

#[test]
fn a_strategy_card_has_three_blocks_with_the_csvs_actions_and_a_key() {
    let project = Project::table(
        "blackjack-strategy",
        "grid = { decks = 'infinite', surrender = 'late' }\npivot = { across = 'upcard', value = 'code' }",
    );
    let page = page_of(&project);
    assert_eq!(between(&page, "<caption>", " <span>"), ["Hard totals", "Soft totals", "Pairs"]);
    let csv = project.read("output/r/t.csv");
    let from_csv = csv.lines().skip(1).map(|line| line.replace("infinite,late,", "").replace(',', "|") + "|");
    let on_page = table_rows(&page).into_iter().filter(|row| !row.starts_with("Player's hand|"));
    assert_eq!(on_page.collect::<Vec<_>>(), from_csv.collect::<Vec<_>>());
    assert!(words(between(&page, "<ul class=\"key\"", "</ul>")[0]).to_lowercase().contains("rh surrender"));
}

#[test]
fn a_card_does_not_hide_the_other_figures_of_its_table() {
    let table = "columns = ['code', 'gain']\ndecimals = 4\ngrid = { decks = 'infinite' }";
    let rows = table_rows(&page_of(&Project::table("blackjack-strategy", table)));
    assert!(rows.contains(&"hard 16|S|S|S|S|S|H|H|H|H|H|".to_owned()));
    assert!(rows.contains(&"hard 16|10|H|-0.5398|".to_owned()));
}

#[test]
fn every_game_has_its_card_though_the_page_has_no_room_for_all_the_rows() {
    let table = "grid = { decks = 'infinite', split_hands = 2, soft_17 = ['stand', 'hit'], peek = [true, false] }";
    let page = page_of(&Project::table("blackjack-strategy", table));
    assert_eq!(page.matches("<div class=\"card\">").count(), 4);
    assert!(words(&page).contains("shows the first 1,000 of its 1,"));
}

#[test]
fn a_pivot_is_shaded_from_its_least_value_to_its_greatest() {
    let table = "decimals = 1\ngrid = { stones = 1000, q = 0.5, p = [0.5, 0.7, 0.9] }\npivot = { across = 'p', value = 'alice_wins' }";
    let page = page_of(&Project::table("coin", table));
    assert_eq!(between(&page, "<td class=\"plus ", "</td>"), ["s0\">0.5", "s4\">0.7", "s8\">0.9"]);
}

#[test]
fn numbers_with_fewer_decimals_are_padded_to_line_up() {
    let page =
        page_of(&Project::table("coin", "show = ['stones', 'p']\ngrid = { stones = 1, q = 0.5, p = [0.5, 0.625, 1] }"));
    assert_eq!(between(&page, "--pad:", "<"), ["2ch\">0.5", "3.5ch\">1"]);
}

#[test]
fn a_label_that_is_a_bare_number_keeps_its_heading_where_a_phone_stacks_it() {
    let cases = "cases = [{ Rank = 'fives', Out = '0', decks = 1 }, { Rank = 'aces', Out = 'all', decks = 1 }]";
    let page = page_of(&Project::table("dealer-overall", &format!("labels = ['Rank', 'Out']\n{cases}")));
    assert_eq!(between(&page, "data-more=\"", "\""), ["Out 0", "all"]);
}

#[test]
fn a_long_table_shows_its_first_rows_and_draws_no_rule_from_them() {
    let table = "columns = ['alice_wins']\ngrid = { p = [0.5, 0.6], q = 0.5, stones = { from = 1, to = 1000 } }";
    let page = page_of(&Project::table("coin", table));
    assert!(words(&page).contains("shows the first 1,000 of its 2,000 rows"));
    let rows = table_rows(&page);
    assert_eq!((rows.len(), rows[1000].as_str()), (1001, "0.5|1000|0.5|"));
}

#[test]
fn the_page_tells_how_a_table_was_made_through_the_tables_that_it_comes_from() {
    let page = words(&page_of(&Project::table(
        "dealer",
        "compute = { stands = '1 - bust' }\nfilter = 'upcard >= 7'\n\
         [[table]]\nname = 'mean'\nfrom = 't'\nsummary = { by = 'upcard', values = { usual = 'mean(stands, 1)' } }\n\
         sort = '-usual'\nlimit = 2",
    )));
    let page = page.rsplit_once("How this table was made").unwrap().1;
    let steps = [
        "stands = 1 - bust",
        "upcard &gt;= 7",
        "for each upcard",
        "usual = mean(stands, 1)",
        "usual, falling",
        "first 2 rows",
    ];
    let places = steps.map(|step| page.find(step).unwrap_or_else(|| panic!("no {step} in {page}")));
    assert!(places.is_sorted());
}

#[test]
fn warnings_are_counted_and_skipped_points_are_named() {
    let project = Project::table("dealer-overall", "invalid = 'skip'\ncases = 'cases.csv'");
    project.write("scenarios/cases.csv", "decks,removed_5\nA heading,\n1,5\n1,1\n");
    let page = words(&page_of(&project));
    for part in ["built with 1 warning.", "leaves out 1 invalid point:", "removed_5 = 5", "holds only 4"] {
        assert!(page.contains(part), "no {part} in {page}");
    }
}

/// Each chooser's title and options.
fn choosers(page: &str) -> Vec<String> {
    between(page, "<label>", "</label>").iter().map(|label| words(&label.replace("<option", "|<option"))).collect()
}

#[test]
fn each_rule_that_varies_has_a_chooser_in_rows_parts_and_columns_and_labels_a_search() {
    let page = page_of(&Project::table(
        "dealer",
        "labels = ['Casino']\ncases = [{ Casino = 'North', decks = 'infinite' }, { Casino = '<b>', decks = 2 }]\n\
         grid = { peek = true, soft_17 = ['hit', 'stand'], upcard = [6, 'A'] }\n\
         split_by = 'soft_17'\npivot = { across = 'upcard', value = 'bust' }",
    ));
    let expected =
        ["Decks|all|2|infinite", "Dealer on soft 17|all|stands|hits", "Dealer's upcard|all|6|A", "Search: Casino"];
    assert_eq!(choosers(&page), expected);
    assert_eq!(between(&page, "data-is=\"", "\"")[..4], ["- - 0", "- - 1", "1 1 -", "0 1 -"]);
}

#[test]
fn the_rules_that_codes_set_have_choosers_and_the_codes_a_key() {
    let page = page_of(&Project::table(
        "blackjack-strategy",
        "grid = { decks = 'infinite', split_hands = 2, rules = ['H17 DAS LS', 'S17 DAS'] }\n\
         pivot = { across = 'upcard', value = 'code' }",
    ));
    let expected = ["Rules|all|H17 DAS LS|S17 DAS", "Dealer on soft 17|all|stands|hits", "Surrender|all|none|late"];
    assert_eq!(choosers(&page), expected);
    assert_eq!(rules(&page)[1..], ["dealer hits soft 17, late surrender.", "dealer stands on soft 17, no surrender."]);
    assert_eq!(
        between(&page, "<p class=\"rules codes\">", "</p>"),
        ["H17: dealer hits soft 17. DAS: double after a split. LS: late surrender. S17: dealer stands on soft 17."]
    );
}

#[test]
fn each_roll_is_told_in_words_in_rows_and_across_a_pivot() {
    for pivot in ["", "pivot = { across = 'roll', value = 'chance' }"] {
        let page = page_of(&Project::table("dice-roll", &format!("grid = {{ roll = ['d4', '2d4kh'] }}\n{pivot}")));
        assert!(
            page.contains(">d4: ") && page.contains(". 2d4kh: 2 dice of 4 faces, keeping the highest.</p>"),
            "{page}"
        );
    }
}

#[test]
fn a_card_states_the_rules_of_its_case_that_show_leaves_out() {
    let page = page_of(&Project::table(
        "blackjack-strategy",
        "labels = ['Game']\ncases = [{ Game = 'North', soft_17 = 'hit' }, { Game = 'South', soft_17 = 'stand' }]\n\
         grid = { decks = 'infinite', split_hands = 1 }\nshow = ['Game', 'hand']\npivot = { across = 'upcard', value = 'code' }",
    ));
    assert_eq!(rules(&page)[1..], ["dealer hits soft 17.", "dealer stands on soft 17."]);
}

#[test]
fn a_named_card_has_its_rules_below_its_heading_whether_or_not_the_table_is_split() {
    for split in ["", "split_by = 'Game'"] {
        let cases = "cases = [{ Game = 'North', soft_17 = 'hit' }, { Game = 'South', soft_17 = 'stand' }]";
        let table = format!("labels = ['Game']\n{cases}\ncolumns = ['code']\n{split}");
        let grid = "grid = { decks = 'infinite', split_hands = 1 }";
        let page = page_of(&Project::table("blackjack-strategy", &format!("{table}\n{grid}")));
        assert_eq!(between(&page, "<h3>", "</h3>").into_iter().map(words).collect::<Vec<_>>(), ["North", "South"]);
        assert_eq!(rules(&page)[1..], ["dealer hits soft 17.", "dealer stands on soft 17."]);
    }
}

#[test]
fn readers_get_six_digits_the_csvs_decimal_mark_and_no_false_certainty() {
    let table = "csv = { decimal = ',' }\ngrid = { stones = 3, p = 0.5, q = 0.5 }\n\
                 compute = { rare = 'alice_wins / 1e24', sure = '1 - bob_wins / 1e9', large = 'alice_wins * 1e7' }\n\
                 show = ['alice_wins', 'large', { column = 'rare', format = 'percent', decimals = 4 }, { column = 'sure', format = 'percent' }]";
    let project = Project::table("coin", table);
    let page = page_of(&project);
    assert_eq!(table_rows(&page)[1], "0,518519|5185185|&lt;0,0001%|&gt;99,9999%|");
    assert!(rules(&page)[0].starts_with("3 stones; p = 0,5; q = 0,5; "), "{page}");
}

#[test]
fn no_chance_reads_as_impossible_or_certain_unless_it_is() {
    let grid =
        "grid = { stones = 1, q = 1, informed = false, p = [4e-24, 0, 0.004, 0.996, 0.999999999, 0.9999999999999998] }";
    for (style, expected) in [
        ("percent = true\ndecimals = 4", "<0.0001% 0.0000% 0.4000% 99.6000% >99.9999% 100.0000%"),
        ("percent = true\ndecimals = 0", "<1% 0% <1% >99% >99% 100%"),
        ("percent = true", "4e-22% 0% 0.4% 99.6% >99.9999% 100%"),
        ("decimals = 2", "<0.01 0.00 <0.01 >0.99 >0.99 1.00"),
        ("", "4e-24 0 0.004 0.996 >0.999999 1"),
    ] {
        let page = page_of(&Project::table("coin", &format!("{grid}\nshow = ['alice_wins']\n{style}")));
        let cells = table_rows(&page)[1..].concat().replace("&lt;", "<").replace("&gt;", ">").replace('|', " ");
        assert_eq!(cells.trim_end(), expected);
    }
}

#[test]
fn the_front_page_has_sections_in_the_order_of_its_introductions_links() {
    let project = Project::empty();
    for (name, top) in
        [("a", ""), ("b", "section = 'Dice'"), ("c", "section = 'Cards <i>'"), ("d", "section = 'Cards <i>'")]
    {
        let scenario = format!("language = 'pt-BR'\n{top}\n[[table]]\nname = 't'\nmodel = 'dealer-overall'");
        project.write(&format!("scenarios/{name}.toml"), scenario);
    }
    project.write("scenarios/index.md", "Start [here](d/index.html#t).").run("build").exits(0);
    let front = project.read("output/index.html");
    let headings =
        front.split("<h").filter(|rest| rest.starts_with(['2', '3'])).map(|rest| words(between(rest, "<a", "</a>")[0]));
    assert_eq!(headings.collect::<Vec<_>>(), ["Cards &lt;i&gt;", "d", "c", "Dice", "b", "Other reports", "a"]);
    let report = project.read("output/c/index.html");
    assert!(front.contains("id=\"section-cards-i\"") && report.contains("href=\"../index.html#section-cards-i\""));
    assert!([front, report].iter().all(|page| page.contains("<html lang=\"pt-BR\">")));
}

#[test]
fn every_table_and_chart_has_a_link_a_line_to_cite_and_its_sources() {
    let page = page_of(&Project::table(
        "dealer",
        "grid = { peek = false }\n[[table.chart]]\nname = 't'\nkind = 'bar'\nx = 'upcard'\ny = 'bust'\n\
         [[table.expect]]\nwhere = { upcard = 'A' }\nvalues = { blackjack = 0.308434 }\nsource = 'example.org/book'",
    ));
    assert_eq!(between(&page, " id=\"", "\""), ["t", "chart-t"]);
    assert_eq!(between(&page, "class=\"address\" href=\"#", "\""), ["chart-t", "t"]);
    let alt = between(&page, " alt=\"", "\"")[0];
    assert!(alt.starts_with("Bar chart") && alt.ends_with("t.csv."), "{alt}");
    for part in ["<a href=\"https://example.org/book\">", "blackjack = 0.308434", "goes over 21", "href=\"r.xlsx\""] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn index_md_is_an_input_of_the_front_page() {
    let project = Project::table("dealer", "[[table.chart]]\nname = 'busts'\nkind = 'bar'\nx = 'upcard'\ny = 'bust'");
    project.write("scenarios/index.md", "\u{feff}# Our odds\r\n\r\nAll *exact*. <b>\r\n").run("build").exits(0);
    let front = project.read("output/index.html");
    for part in ["<title>Our odds</title>", "<p>All <em>exact</em>. &lt;b&gt;</p>", "src=\"r/busts.png\""] {
        assert!(front.contains(part), "{part}");
    }
    project.run("build scenarios/r.toml --verify").exits(0);
    project.write("scenarios/index.md", "# Other odds").run("build --verify").exits(1).says(&["index.html"]);
    project.run("build").exits(0).says(&["unchanged"]);
    assert!(project.read("output/index.html").contains("<h1>Other odds</h1>"));
    project.write("scenarios/index.md", b"# Chances de gagner \xe0 la d\xe9fausse, pi\xe8ce et d\xe9s");
    project.run("build").exits(0).says(&["index.md: the file is not Unicode"]);
}
