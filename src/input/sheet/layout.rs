//! What a sheet says of its cells beside their values: merges, hidden rows, formulas with no value, and what is shown.
//!
//! `calamine` does not tell of these, so each format is scanned for them. Rows and columns count from 0.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufReader, Read};
use std::ops::Range;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::user_file::FileReader;

/// A row, then a column.
pub(super) type Position = (u32, u32);

#[derive(Default)]
pub(super) struct SheetLayout {
    /// The first and the last cell of each merge.
    pub(super) merges: BTreeMap<Position, Position>,
    /// In rising order.
    hidden_rows: Vec<Range<u32>>,
    /// The formulas whose stored value is missing or 0.
    pub(super) blank_formulas: BTreeSet<Position>,
    /// Some formula has another value, so a program that can work them out has saved the sheet.
    pub(super) has_worked_formula: bool,
    /// The file asks for its formulas to be worked out on opening, so their zeros are placeholders.
    pub(super) awaits_recalculation: bool,
    /// The text of zero-padded numbers, percentages, times and sums of money, where the file stores it.
    pub(super) shown: BTreeMap<Position, String>,
}

impl SheetLayout {
    /// Hides rows below those hidden so far.
    fn hide(&mut self, rows: Range<u32>) {
        match self.hidden_rows.last_mut() {
            Some(last) if last.end == rows.start => last.end = rows.end,
            _ => self.hidden_rows.push(rows),
        }
    }

    pub(super) fn is_hidden(&self, row: u32) -> bool {
        let next = self.hidden_rows.partition_point(|rows| rows.end <= row);
        self.hidden_rows.get(next).is_some_and(|rows| rows.contains(&row))
    }

    pub(super) fn add_formula(&mut self, position: Position, is_blank: bool) {
        if is_blank {
            self.blank_formulas.insert(position);
        } else {
            self.has_worked_formula = true;
        }
    }
}

/// ECMA-376, part 1, section 18.
pub(super) fn of_xlsx(archive: &mut Archive, sheet: &str) -> Result<SheetLayout, Damage> {
    let is_workbook = |link: Attributes| link.get("Type").is_some_and(|kind| kind.ends_with("/officeDocument"));
    let workbook = linked_part(archive, "_rels/.rels", is_workbook).unwrap_or_else(|_| "xl/workbook.xml".to_owned());

    let (mut layout, mut sheet_link) = (SheetLayout::default(), None);
    walk(archive, &workbook, |node| match node {
        XmlNode::Start("sheet", own) if own.get("name").as_deref() == Some(sheet) => sheet_link = own.get("id"),
        XmlNode::Start("calcPr", own) => layout.awaits_recalculation = own.is_true("fullCalcOnLoad"),
        _ => {}
    })?;
    let links = format!("_rels/{}.rels", workbook.rsplit(['/', '\\']).next().unwrap_or_default());
    let part = linked_part(archive, &links, |link| link.get("Id") == sheet_link)?;

    // A row or a cell that does not state its position follows the one before.
    let ((mut row, mut column), mut is_text, mut is_in_value) = ((0_u32, 0_u32), false, false);
    // Within a formula's cell, the value stored for it.
    let mut formula_value = None::<String>;
    walk(archive, &part, |node| match node {
        XmlNode::Start("row", own) => {
            (row, column) = (own.number("r").map_or(row, |line| line.saturating_sub(1)), 0);
            if own.is_true("hidden") {
                layout.hide(row..row.saturating_add(1));
            }
        }
        XmlNode::End("row") => row = row.saturating_add(1),
        XmlNode::Start("c", own) => {
            (row, column) = own.get("r").and_then(|name| position_of(&name)).unwrap_or((row, column));
            is_text = own.get("t").is_some_and(|kind| kind != "n");
        }
        XmlNode::Start("f", _) => formula_value = Some(String::new()),
        XmlNode::Start("v", _) | XmlNode::End("v") => is_in_value = matches!(node, XmlNode::Start(..)),
        XmlNode::Text(text) if is_in_value => formula_value.iter_mut().for_each(|own| own.push_str(text)),
        XmlNode::End("c") => {
            if let Some(value) = formula_value.take() {
                layout.add_formula((row, column), value.is_empty() || (!is_text && value.trim().parse() == Ok(0.0)));
            }
            column = column.saturating_add(1);
        }
        XmlNode::Start("mergeCell", own) => layout.merges.extend(own.get("ref").and_then(|area| merge_of(&area))),
        _ => {}
    })?;
    Ok(layout)
}

fn linked_part(archive: &mut Archive, links: &str, is_wanted: impl Fn(Attributes) -> bool) -> Result<String, Damage> {
    let mut target = None;
    walk(archive, links, |node| match node {
        XmlNode::Start("Relationship", link) if is_wanted(link) => target = link.get("Target"),
        _ => {}
    })?;
    target.ok_or_else(|| format!("{links} lacks a link").into())
}

/// The first and the last cell of an area such as `B2:C4`.
fn merge_of(area: &str) -> Option<(Position, Position)> {
    let (first, last) = area.split_once(':')?;
    Some((position_of(first)?, position_of(last)?))
}

/// `B7` is `(6, 1)`.
fn position_of(name: &str) -> Option<Position> {
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
    let column = letters.bytes().try_fold(0_u32, |column, letter| {
        column.checked_mul(26)?.checked_add(u32::from(letter.to_ascii_uppercase() - b'A') + 1)
    })?;
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

/// A cell may be repeated over a whole sheet in a few bytes. Only so many of its copies are marked.
const MOST_COPIES: usize = 1 << 20;

/// OpenDocument 1.3, part 3, section 9.
pub(super) fn of_ods(archive: &mut Archive, sheet: &str) -> Result<SheetLayout, Damage> {
    let (mut layout, mut cell) = (SheetLayout::default(), None::<OdsCell>);
    let (mut is_in_sheet, mut is_in_comment, mut is_in_paragraph) = (false, false, false);
    // Equal rows in a run are stored once, and so are equal cells.
    let (mut rows, mut columns) = (0..0, 0..0);
    let next = |last: &Range<u32>, count: Option<u32>| last.end..last.end.saturating_add(count.unwrap_or(1));
    walk(archive, "content.xml", |node| match node {
        XmlNode::Start("table", own) => is_in_sheet = own.get("name").as_deref() == Some(sheet),
        XmlNode::End("table") => is_in_sheet = false,
        XmlNode::Start("annotation", _) | XmlNode::End("annotation") => is_in_comment ^= true,
        _ if is_in_comment || !is_in_sheet => {}
        XmlNode::Start("table-row", own) => {
            (rows, columns) = (next(&rows, own.number("number-rows-repeated")), 0..0);
            if own.get("visibility").is_some_and(|visibility| visibility != "visible") {
                layout.hide(rows.clone());
            }
        }
        XmlNode::Start("table-cell" | "covered-table-cell", own) => {
            columns = next(&columns, own.number("number-columns-repeated"));
            let last = |first: u32, span| first.saturating_add(own.number(span).unwrap_or(1).saturating_sub(1));
            let end = (last(rows.start, "number-rows-spanned"), last(columns.start, "number-columns-spanned"));
            layout.merges.extend(Some(((rows.start, columns.start), end)).filter(|(start, end)| start != end));
            let (is_formula, number) =
                (own.get("formula").is_some(), own.get("value").and_then(|own| own.parse().ok()));
            cell = Some(OdsCell { is_formula, number, kind: own.get("value-type"), shown: None });
        }
        XmlNode::End("table-cell" | "covered-table-cell") => {
            cell.take().into_iter().for_each(|cell| cell.add_to(&mut layout, rows.clone(), columns.clone()));
        }
        XmlNode::Start("p", _) | XmlNode::End("p") => {
            is_in_paragraph = matches!(node, XmlNode::Start(..));
            cell.iter_mut().for_each(|cell| _ = cell.shown.get_or_insert_default());
        }
        XmlNode::Text(text) if is_in_paragraph => {
            cell.iter_mut().flat_map(|cell| &mut cell.shown).for_each(|shown| shown.push_str(text));
        }
        _ => {}
    })?;
    Ok(layout)
}

struct OdsCell {
    is_formula: bool,
    number: Option<f64>,
    /// Such as `float` or `time`.
    kind: Option<String>,
    /// The text that the spreadsheet showed, if it stored any.
    shown: Option<String>,
}

impl OdsCell {
    fn add_to(self, layout: &mut SheetLayout, rows: Range<u32>, columns: Range<u32>) {
        // A formula that gave an empty text has no type, but it has a paragraph.
        let has_no_value = self.kind.is_none() && self.shown.is_none();
        let is_zero_padded = |shown: &str| matches!(shown.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let has_own_look = matches!(self.kind.as_deref(), Some("percentage" | "time" | "currency"));
        let label = self.shown.filter(|shown| has_own_look || (self.number.is_some() && is_zero_padded(shown)));
        if (!self.is_formula && label.is_none()) || columns.is_empty() {
            return;
        }
        for position in rows.flat_map(|row| columns.clone().map(move |column| (row, column))).take(MOST_COPIES) {
            if self.is_formula {
                layout.add_formula(position, has_no_value || self.number == Some(0.0));
            }
            layout.shown.extend(label.clone().map(|label| (position, label)));
        }
    }
}

/// The hidden rows of an xls file's sheet, which has this place among all its sheets ([MS-XLS], 2.4.28 and 2.4.221).
pub(super) fn of_xls(file: FileReader, sheet: usize) -> Result<SheetLayout, Damage> {
    const SHEET: u16 = 0x85;
    const ROW: u16 = 0x208;
    const END: u16 = 0xa;
    let (mut streams, mut bytes, mut layout) = (cfb::CompoundFile::open(file)?, Vec::new(), SheetLayout::default());
    streams.open_stream(if streams.exists("Workbook") { "Workbook" } else { "Book" })?.read_to_end(&mut bytes)?;
    // A record is its kind, its length and its data.
    let records_from = |start: usize| {
        let mut rest = bytes.get(start..).unwrap_or_default();
        let records = std::iter::from_fn(move || {
            let (&[kind_0, kind_1, length_0, length_1], after) = rest.split_first_chunk()?;
            let data;
            (data, rest) = after.split_at_checked(u16::from_le_bytes([length_0, length_1]).into())?;
            Some((u16::from_le_bytes([kind_0, kind_1]), data))
        });
        records.take_while(|(kind, _)| *kind != END)
    };
    let start = records_from(0).filter(|(kind, _)| *kind == SHEET).nth(sheet).and_then(|(_, data)| data.first_chunk());
    for (kind, data) in records_from(u32::from_le_bytes(*start.ok_or("it lacks a sheet")?) as usize) {
        if kind == ROW && data.get(12).is_some_and(|flags| flags & 0x20 != 0) {
            let row = u32::from(u16::from_le_bytes([data[0], data[1]]));
            layout.hide(row..row + 1);
        }
    }
    Ok(layout)
}

pub(super) type Archive = ZipArchive<FileReader>;

/// Why a workbook cannot be read, in the words of the library that found it.
pub(super) type Damage = Box<dyn std::error::Error>;

/// Names have no namespace prefix, and `<a/>` is a start and an end.
#[derive(Clone, Copy)]
enum XmlNode<'a> {
    Start(&'a str, Attributes<'a>),
    Text(&'a str),
    End(&'a str),
}

#[derive(Clone, Copy)]
struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    fn get(self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let found = attributes.with_checks(false).flatten().find(|own| own.key.local_name().as_ref() == name)?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    fn number(self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }

    fn is_true(self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }
}

/// The entry whose path ends with `part`. Programs differ in letter case and in slashes.
pub(super) fn find_part(archive: &Archive, part: &str) -> Option<usize> {
    let plain = |path: &str| format!("/{}", path.replace('\\', "/").trim_start_matches(['.', '/']).to_lowercase());
    let wanted = plain(part);
    let paths = archive.file_names_raw().map(|path| plain(&String::from_utf8_lossy(path))).enumerate();
    let (entry, _) = paths.filter(|(_, path)| path.ends_with(&wanted)).min_by_key(|(_, path)| path.len())?;
    Some(entry)
}

fn walk(archive: &mut Archive, part: &str, mut visit: impl FnMut(XmlNode)) -> Result<(), Damage> {
    let entry = find_part(archive, part).ok_or_else(|| format!("it has no {part}"))?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_index(entry)?));
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) => visit(XmlNode::Start(element.local_name().as_ref(), Attributes(&element))),
            Event::Text(text) => visit(XmlNode::Text(&text.xml10_content())),
            Event::End(element) => visit(XmlNode::End(element.local_name().as_ref())),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}
