//! Pages and the formats for readers and data frames. Real browsers and readers check them too, in `.ci`.

mod formats;
mod page;
mod privacy;
mod prose;
mod rules;

use std::io::{Cursor, Read};

/// Each stretch of text from an `open` to the next `close`.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    text.split(open).skip(1).map(|rest| rest.split_once(close).unwrap().0).collect()
}

/// The text of all the files inside a workbook.
fn unzipped(workbook: &[u8]) -> String {
    let (mut archive, mut text) = (zip::ZipArchive::new(Cursor::new(workbook)).unwrap(), String::new());
    for entry in 0..archive.len() {
        archive.by_index(entry).unwrap().read_to_string(&mut text).unwrap();
    }
    text
}
