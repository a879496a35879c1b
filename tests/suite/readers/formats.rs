//! Tables for articles and for data frames.

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use crate::support::{Project, number, table, unrounded};

const AWKWARD: &str = r"
formats = ['markdown', 'latex']
title = '5% of $1'
labels = ['A_b']
cases = [{ A_b = 'a|b *c*', stones = 2 }, { A_b = '[\input{x}] & #', stones = 3 }]
grid = { p = 0.5, q = 0.5 }
show = ['A_b', { column = 'alice_wins', format = 'fraction' }, { column = 'bob_wins', format = 'percent', decimals = 1 }]
";

fn written(rest: &str, file: &str) -> String {
    let project = Project::table("coin", rest);
    project.run("build").exits(0);
    project.read(file).replace(env!("CARGO_PKG_VERSION"), "VERSION")
}

#[test]
fn users_text_stays_text_in_markdown() {
    insta::assert_snapshot!(written(AWKWARD, "output/r/t.md"), @r"
    ## 5% of \$1

    Rules: p = 0.5, q = 0.5, Alice flips first, the last stone wins.

    | A\_b            | Chance that Alice wins | Chance that Bob wins |
    | :-------------- | ---------------------: | -------------------: |
    | a\|b \*c\*      |                    4/9 |                55.6% |
    | \[\\input{x}\] \& \# |                  14/27 |                48.1% |

    Calculated exactly by oddsmith VERSION.
    ");
}

#[test]
fn markdown_keeps_an_address_whole_and_starts_no_list() {
    let table = "formats = ['markdown']\nlabels = ['l']\ngrid = { stones = 1, p = 0.5, q = 0.5 }\n\
                 cases = [{ l = 'see https://example.org/a_b#c' }, { l = 'x=http://example.org/_' }]\n\
                 show = ['l', { column = 'alice_wins', heading = '- 1. Alice' }]\npivot = { across = 'p', value = 'alice_wins' }";
    let markdown = written(table, "output/r/t.md");
    for part in [
        r"[https\://example.org/a\_b\#c](https://example.org/a_b#c)",
        r"x=http\://example.org/\_",
        "\n\\- 1. Alice, by",
    ] {
        assert!(markdown.contains(part), "no {part} in {markdown}");
    }
}

#[test]
fn html_is_a_table_to_paste_in_which_users_text_stays_text() {
    insta::assert_snapshot!(written(&AWKWARD.replace("'latex'", "'html'").replace("*c*", "<i>"), "output/r/t.html"));
}

#[test]
fn a_table_called_index_does_not_take_the_pages_file() {
    let project = Project::new("formats = ['html']\n[[table]]\nname = 'index'\nmodel = 'dealer'");
    project.run("build").exits(0);
    assert!(project.read("output/r/index.html").contains("href=\"index.table.html\""));
    assert!(project.read("output/r/index.table.html").contains("<table>"));
}

#[test]
fn text_lines_up_its_columns_and_decimal_marks_under_the_rules() {
    let text = table("coin stones=1,2,1000 p=0.5,0.625 q=2/3 --columns alice_wins,expected_flips,wish --format text");
    insta::assert_snapshot!(text.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

#[test]
fn latex_escapes_text_and_sets_fractions() {
    let latex = written(AWKWARD, "output/r/t.tex");
    for line in [
        r"\textbf{5\% of \$1}",
        r"a\textbar{}b {*}c{*} & $\frac{4}{9}$ & 55.6\% \\",
        r"{[}\textbackslash{}input\{x\}] \& \# & $\frac{14}{27}$ & 48.1\% \\",
    ] {
        assert!(latex.contains(line), "no {line} in {latex}");
    }
}

#[test]
fn the_table_command_writes_markdown_and_latex_with_every_row() {
    let markdown = table("coin p=0.5 q=0.5 stones=1..1200 --format markdown");
    assert_eq!(markdown.lines().filter(|line| line.starts_with('|')).count(), 1202);
    let latex = table("coin p=0.5 q=0.5 stones=1..1200 --format latex");
    assert_eq!(latex.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit())).count(), 1200);
}

fn parquet_rows(project: &Project) -> Vec<Vec<(String, Field)>> {
    project.run("build").exits(0);
    let file = SerializedFileReader::new(std::fs::File::open(project.path("output/r/t.parquet")).unwrap()).unwrap();
    file.get_row_iter(None).unwrap().map(|row| row.unwrap().into_columns()).collect()
}

#[test]
fn parquet_is_typed_unrounded_and_long_under_a_pivot() {
    let rows = parquet_rows(&Project::table(
        "dealer",
        "formats = ['parquet']\npercent = true\ndecimals = 1\ncolumns = ['bust']\npivot = { across = 'upcard', value = 'bust' }\n\
         grid = { decks = [1, 'infinite'], peek = true, removed_5 = 0 }",
    ));
    let exact = unrounded("dealer", "decks=1,infinite");
    assert_eq!(rows.len(), 20);
    for (row, exact) in rows.into_iter().zip(&exact) {
        let expected = [
            ("decks", Field::Str(exact["decks"].clone())),
            ("peek", Field::Bool(true)),
            ("removed_5", Field::Long(0)),
            ("upcard", Field::Str(exact["upcard"].clone())),
            ("bust", Field::Double(number(exact, "bust"))),
        ];
        assert_eq!(row, expected.map(|(name, field)| (name.to_owned(), field)));
    }
}

#[test]
fn parquet_holds_whole_numbers_as_doubles_only_where_an_integer_cannot() {
    let table = "formats = ['parquet']\ngrid = { stones = [3, 4e9], p = 0.5, q = 0.5 }\n\
                 compute = { twice = '2 * stones', square = 'stones * stones', plain = 'stones / 1' }\n\
                 show = ['twice', 'square', 'plain']";
    let cells: Vec<Field> =
        parquet_rows(&Project::table("coin", table)).concat().into_iter().map(|(_, cell)| cell).collect();
    assert_eq!(cells[..3], [Field::Long(6), Field::Double(9.0), Field::Double(3.0)]);
    assert_eq!(cells[4], Field::Double(1.6e19));
}

#[test]
fn parquet_has_nulls_for_a_blank_point_and_may_have_no_rows() {
    let table = "formats = ['parquet']\ncolumns = ['bust']\ninvalid = 'blank'\ngrid = { decks = 1, removed_5 = 5 }";
    assert_eq!(parquet_rows(&Project::table("dealer-overall", table))[0][2], ("bust".to_owned(), Field::Null));
    assert!(parquet_rows(&Project::table("dealer", "formats = ['parquet']\nfilter = 'bust > 1'")).is_empty());
}

#[test]
fn parquet_of_several_row_groups_is_whole_and_the_same_on_any_number_of_threads() {
    let label = "x".repeat(20_000);
    let project = Project::new(&format!(
        "sheet_rows = 1\n[[table]]\nname = 't'\nmodel = 'coin'\nformats = ['parquet']\nlabels = ['l']\ncases = [{{ l = '{label}' }}]\n\
         show = ['stones', 'l']\ngrid = {{ p = 0.5, q = 0.5, stones = {{ from = 1, to = 900 }} }}"
    ));
    let stones: Vec<Field> = parquet_rows(&project).into_iter().map(|mut row| row.remove(0).1).collect();
    assert_eq!(stones, (1..=900).map(Field::Long).collect::<Vec<_>>());
    let file = std::fs::File::open(project.path("output/r/t.parquet")).unwrap();
    assert_eq!(SerializedFileReader::new(file).unwrap().num_row_groups(), 2);
    project.run("build --verify --jobs 1").exits(0);
}
