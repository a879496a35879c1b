//! What only a workbook can hold: merges, formulas, number formats, hidden rows and several sheets.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Formula};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::{built_quietly, built_with_warnings, edges, games, named_games, refusals, xlsx};

/// One sheet with the header `game`, `decks`, and then these rows as XML.
fn ods(rows: &[&str]) -> Vec<u8> {
    let header = ods_text("game") + &ods_text("decks");
    let row = |cells: &str| format!("<table:table-row>{cells}</table:table-row>");
    let rows: String = [header.as_str()].iter().chain(rows).map(|cells| row(cells)).collect();
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name=\"Games\">{rows}\
         </table:table></office:spreadsheet></office:body></office:document-content>"
    );
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        zip.start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored)).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn ods_text(text: &str) -> String {
    format!("<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>")
}

fn ods_number(value: f64, shown: &str, attributes: &str) -> String {
    let kind = if shown.ends_with('%') { "percentage" } else { "float" };
    format!(
        "<table:table-cell {attributes} office:value-type=\"{kind}\" office:value=\"{value}\">\
         <text:p>{shown}</text:p></table:table-cell>"
    )
}

#[test]
fn a_merged_value_holds_down_its_rows() {
    let cases = xlsx(&[("S", "game,decks,soft_17,blackjack_pays\n,6\n,2\n,1\nBirch,6,S17,3:2")], |sheet| {
        for (column, text) in [(0, "Alder"), (2, "H17"), (3, "6:5")] {
            sheet.merge_range(1, column, 3, column, text, &Format::new())?;
        }
        Ok(sheet)
    });
    assert_eq!(
        built_quietly(&edges("labels = ['game']", cases)),
        "game,decks,soft_17,blackjack_pays,house_edge\nAlder,6,hit,1.2,0.019751\nAlder,2,hit,1.2,0.017539\n\
         Alder,1,hit,1.2,0.014035\nBirch,6,stand,1.5,0.004029\n"
    );
}

#[test]
fn a_heading_merged_across_stays_a_heading() {
    let cases =
        xlsx(&[("S", "game,decks\n\nAlder,2")], |sheet| sheet.merge_range(1, 0, 1, 1, "Downtown", &Format::new()));
    let table = built_with_warnings(&named_games(cases), &[&["c.csv[S]:2:", "left out"]]);
    assert_eq!(table, "game,decks,bust\nAlder,2,0.296767\n");
}

#[test]
fn a_formula_is_read_only_if_it_was_worked_out() {
    let with_formula = |column, formula: Formula| {
        named_games(xlsx(&[("S", "game,decks,removed_5\nAlder,2,0")], |sheet| sheet.write(1, column, formula)))
    };
    for column in [0, 2] {
        with_formula(column, Formula::new("=1+1")).run("check").exits(2).says(&["[S]:2:", "never worked out"]);
    }
    assert!(built_quietly(&with_formula(1, Formula::new("=3+3").set_result("6"))).ends_with("Alder,6,0,0.295977\n"));
}

#[test]
fn a_label_reads_as_shown_and_a_parameter_in_full() {
    let format = |code| Format::new().set_num_format(code);
    let cases = xlsx(&[("S", "game,blackjack_pays")], |sheet| {
        sheet.write_with_format(1, 0, 7, &format("000"))?.write_with_format(1, 1, 1.504, &format("0%"))?;
        sheet.write_with_format(3, 0, 1805.0 / 1440.0, &format("[h]:mm:ss"))?.write(3, 1, 1)?;
        sheet.write_with_format(4, 0, 1805.0 / 1440.0, &format("[h]:mm"))?.write(4, 1, 1)?;
        sheet.write_with_format(2, 0, 0.5, &format("0%"))?.write(2, 1, 1.5)
    });
    let table = built_quietly(&edges("labels = ['game']\ngrid = { decks = 'inf' }", cases));
    let starts: Vec<&str> = table.lines().skip(1).map(|line| line.split(",inf").next().unwrap()).collect();
    assert_eq!(starts, ["007,1.504", "50%,1.5", "30:05:00,1", "30:05,1"]);
}

#[test]
fn only_padding_and_percentages_change_a_label() {
    let shown = [
        ("000", 1234.0, "1234"),
        ("000", -7.0, "-007"),
        ("\"T-\"00", 3.0, "T-03"),
        ("00000\\-0000", 12_345_678.0, "01234-5678"),
        ("0%", 0.125, "13%"),
        ("0%", 0.285, "29%"),
        ("0.00%", 0.004, "0.40%"),
        ("0.0#\\ %;[Red]-0%", 0.5, "50.0 %"),
    ];
    let plain =
        ["0", "0.00", "#,##0", "\"$\"0", "0.00E+00", "# ?/?", "0\"%\"", "@", "%"].map(|code| (code, 7.5, "7.5"));
    let labels = [&shown[..], &plain].concat();
    let cases = xlsx(&[("S", "game,decks")], |sheet| {
        for (row, (code, number, _)) in (1..).zip(&labels) {
            sheet.write_with_format(row, 0, *number, &Format::new().set_num_format(*code))?.write(row, 1, 1)?;
        }
        Ok(sheet)
    });
    let table = built_quietly(&named_games(cases));
    let found: Vec<&str> = table.lines().skip(1).map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(found, labels.iter().map(|(.., shown)| *shown).collect::<Vec<_>>());
}

#[test]
fn a_hidden_row_is_used_or_skipped_as_the_key_says() {
    let cases = xlsx(&[("S", "game,decks\nAlder,2\nBirch,6\n,1")], |sheet| sheet.set_row_hidden(2));
    let built = |keys: &str| built_quietly(&games(&format!("labels = ['game']\nempty = 'above'\n{keys}"), &cases));
    assert_eq!(built("hidden = 'use'"), "game,decks,bust\nAlder,2,0.296767\nBirch,6,0.295977\nBirch,1,0.297967\n");
    assert_eq!(built("hidden = 'skip'"), "game,decks,bust\nAlder,2,0.296767\nBirch,1,0.297967\n");
}

#[test]
fn what_a_workbook_leaves_unclear_is_refused() {
    let money = |code| Format::new().set_num_format(code);
    let two_currencies = xlsx(&[("S", "decks,Min\n6\n6")], |sheet| {
        sheet.write_with_format(1, 1, 25, &money("\"$\"0"))?.write_with_format(2, 1, 25, &money("0 [$€-407]"))
    });
    let error = xlsx(&[("S", "game,decks\n,2")], |sheet| sheet.write(1, 0, Formula::new("=NA()").set_result("#N/A")));
    let across = xlsx(&[("S", "decks,DAS,RSA\n6")], |sheet| sheet.merge_range(1, 1, 1, 2, "yes", &Format::new()));
    let zero = ods_text("Alder") + &ods_number(0.0, "0", "table:formula=\"of:=1+1\"");
    insta::assert_snapshot!(refusals([
        ("a hidden row", named_games(xlsx(&[("S", "game,decks\nAlder,2\nBirch,6")], |sheet| sheet.set_row_hidden(2)))),
        (
            "two sheets that fit",
            games("", xlsx(&[("May", "decks\n2"), ("June", "decks,peek\n6,no")], |sheet| Ok(sheet)))
        ),
        ("two currencies in formats", games("numbers = ['Min']", two_currencies)),
        ("a cell that is merged across", edges("empty = 'no'", across)),
        ("an error in a label", named_games(error)),
        ("formulas that are all 0", games("labels = ['game']\ninvalid = 'skip'", ods(&[&zero]))),
    ]));
}

#[test]
fn the_sheet_is_the_one_that_holds_the_table_unless_one_is_named() {
    for explanation in ["column,meaning\ndecks,How many\nsoft_17,H17 or S17", "decks\nsoft_17", "decks,soft_17"] {
        let cases = xlsx(&[("Read me", explanation), ("Games", "decks,soft_17\n2,H17")], |sheet| Ok(sheet));
        assert_eq!(built_quietly(&games("", cases)), "decks,soft_17,bust\n2,hit,0.300825\n");
    }
    let two = xlsx(&[("May", "decks\n2"), ("June", "decks\n6")], |sheet| Ok(sheet));
    assert_eq!(built_quietly(&games("sheet = 'june'", &two)), "decks,bust\n6,0.295977\n");
    games("sheet = 'Juni'", &two).run("check").exits(2).says(&["unknown sheet `Juni`", "`June`"]);

    let misspelt = xlsx(&[("Read me", "decks,How many"), ("Games", "decks,peek,soft17\n2,no,H17")], |sheet| Ok(sheet));
    games("", misspelt).run("check").exits(2).says(&["[Games]:1:", "`soft_17`"]);
}

#[test]
fn an_ods_file_has_merges_shown_labels_and_formulas_too() {
    let merged = ods_number(7.0, "007", "") + &ods_number(2.0, "2", "table:number-rows-spanned=\"2\"");
    let covered = ods_number(0.5, "50%", "") + "<table:covered-table-cell/>";
    let table = built_quietly(&named_games(ods(&[&merged, &covered])));
    assert_eq!(table, "game,decks,bust\n007,2,0.296767\n50%,2,0.296767\n");

    let unworked = ods_text("Alder") + "<table:table-cell table:formula=\"of:=1+1\"/>";
    named_games(ods(&[&unworked])).run("check").exits(2).says(&["[Games]:2:", "never worked out"]);

    let time = "<table:table-cell office:value-type=\"time\" office:time-value=\"PT30H05M00S\">\
                <text:p>30:05:00</text:p></table:table-cell>";
    let table = built_quietly(&named_games(ods(&[&(time.to_owned() + &ods_number(2.0, "2", ""))])));
    assert_eq!(table, "game,decks,bust\n30:05:00,2,0.296767\n");
}
