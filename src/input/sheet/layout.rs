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

    let mut scan = XlsxScan { layout, ..XlsxScan::default() };
    walk(archive, &part, |node| scan.see(node))?;
    Ok(scan.layout)
}

fn linked_part(archive: &mut Archive, links: &str, is_wanted: impl Fn(Attributes) -> bool) -> Result<String, Damage> {
    let mut target = None;
    walk(archive, links, |node| match node {
        XmlNode::Start("Relationship", link) if is_wanted(link) => target = link.get("Target"),
        _ => {}
    })?;
    target.ok_or_else(|| format!("{links} lacks a link").into())
}

#[derive(Default)]
struct XlsxScan {
    layout: SheetLayout,
    /// That of the current cell. A row or cell that does not state its own follows the one before.
    position: Position,
    is_text: bool,
    /// Within a formula's cell, the value stored for it.
    formula_value: Option<String>,
    is_in_value: bool,
}

impl XlsxScan {
    fn see(&mut self, node: XmlNode) {
        match node {
            XmlNode::Start("row", own) => {
                let row = own.number("r").map_or(self.position.0, |line| line.saturating_sub(1));
                self.position = (row, 0);
                if own.is_true("hidden") {
                    self.layout.hide(row..row.saturating_add(1));
                }
            }
            XmlNode::End("row") => self.position.0 = self.position.0.saturating_add(1),
            XmlNode::Start("c", own) => {
                self.position = own.get("r").and_then(|name| position_of(&name)).unwrap_or(self.position);
                self.is_text = own.get("t").is_some_and(|kind| kind != "n");
            }
            XmlNode::Start("f", _) => self.formula_value = Some(String::new()),
            XmlNode::Start("v", _) => self.is_in_value = true,
            XmlNode::End("v") => self.is_in_value = false,
            XmlNode::Text(text) if self.is_in_value => self.formula_value.iter_mut().for_each(|own| own.push_str(text)),
            XmlNode::End("c") => {
                if let Some(value) = self.formula_value.take() {
                    let is_zero = !self.is_text && value.trim().parse() == Ok(0.0);
                    self.layout.add_formula(self.position, is_zero || value.is_empty());
                }
                self.position.1 = self.position.1.saturating_add(1);
            }
            XmlNode::Start("mergeCell", own) => {
                self.layout.merges.extend(own.get("ref").and_then(|area| merge_of(&area)))
            }
            _ => {}
        }
    }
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
    let (mut scan, mut is_in_sheet) = (OdsScan::default(), false);
    walk(archive, "content.xml", |node| match node {
        XmlNode::Start("table", own) => is_in_sheet = own.get("name").as_deref() == Some(sheet),
        XmlNode::End("table") => is_in_sheet = false,
        node if is_in_sheet => scan.see(node),
        _ => {}
    })?;
    Ok(scan.layout)
}

#[derive(Default)]
struct OdsScan {
    layout: SheetLayout,
    position: Position,
    /// Equal rows in a run are stored once.
    row_repeats: u32,
    cell: Option<OpenCell>,
    is_in_comment: bool,
    is_in_paragraph: bool,
}

struct OpenCell {
    /// Equal cells in a run are stored once.
    repeats: u32,
    is_formula: bool,
    number: Option<f64>,
    /// Such as `float` or `time`.
    kind: Option<String>,
    /// The text that the spreadsheet showed, if it stored any.
    shown: Option<String>,
}

impl OdsScan {
    fn see(&mut self, node: XmlNode) {
        match node {
            XmlNode::Start("annotation", _) => self.is_in_comment = true,
            XmlNode::End("annotation") => self.is_in_comment = false,
            _ if self.is_in_comment => {}
            XmlNode::Start("table-row", own) => {
                self.row_repeats = own.number("number-rows-repeated").unwrap_or(1);
                if own.get("visibility").is_some_and(|visibility| visibility != "visible") {
                    self.layout.hide(self.position.0..self.position.0.saturating_add(self.row_repeats));
                }
            }
            XmlNode::End("table-row") => self.position = (self.position.0.saturating_add(self.row_repeats), 0),
            XmlNode::Start("table-cell" | "covered-table-cell", own) => self.open_cell(own),
            XmlNode::End("table-cell" | "covered-table-cell") => self.close_cell(),
            XmlNode::Start("p", _) => {
                self.is_in_paragraph = true;
                self.show("");
            }
            XmlNode::End("p") => self.is_in_paragraph = false,
            XmlNode::Text(text) if self.is_in_paragraph => self.show(text),
            _ => {}
        }
    }

    fn show(&mut self, text: &str) {
        if let Some(cell) = &mut self.cell {
            cell.shown.get_or_insert_default().push_str(text);
        }
    }

    fn open_cell(&mut self, own: Attributes) {
        let last = |first: u32, span| first.saturating_add(own.number(span).unwrap_or(1).saturating_sub(1));
        let end = (last(self.position.0, "number-rows-spanned"), last(self.position.1, "number-columns-spanned"));
        if end != self.position {
            self.layout.merges.insert(self.position, end);
        }
        self.cell = Some(OpenCell {
            repeats: own.number("number-columns-repeated").unwrap_or(1),
            is_formula: own.get("formula").is_some(),
            number: own.get("value").and_then(|value| value.parse().ok()),
            kind: own.get("value-type"),
            shown: None,
        });
    }

    fn close_cell(&mut self) {
        let Some(cell) = self.cell.take() else { return };
        let (row, column) = self.position;
        self.position.1 = column.saturating_add(cell.repeats);

        // A formula that gave an empty text has no type, but it has a paragraph.
        let has_no_value = cell.kind.is_none() && cell.shown.is_none();
        let is_zero_padded = |shown: &str| matches!(shown.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let has_own_look = matches!(cell.kind.as_deref(), Some("percentage" | "time" | "currency"));
        let label = cell.shown.filter(|shown| has_own_look || (cell.number.is_some() && is_zero_padded(shown)));
        if (!cell.is_formula && label.is_none()) || cell.repeats == 0 {
            return;
        }
        let (rows, columns) = (row..row.saturating_add(self.row_repeats), column..self.position.1);
        for position in rows.flat_map(|row| columns.clone().map(move |column| (row, column))).take(MOST_COPIES) {
            if cell.is_formula {
                self.layout.add_formula(position, has_no_value || cell.number == Some(0.0));
            }
            self.layout.shown.extend(label.clone().map(|label| (position, label)));
        }
    }
}

/// Hides the rows of an xls file's sheet, which has this place among all its sheets ([MS-XLS], 2.4.28 and 2.4.221).
pub(super) fn hide_rows_of_xls(file: FileReader, sheet: usize, layout: &mut SheetLayout) -> Result<(), Damage> {
    const SHEET: u16 = 0x85;
    const ROW: u16 = 0x208;
    const END: u16 = 0xa;
    let (mut streams, mut bytes) = (cfb::CompoundFile::open(file)?, Vec::new());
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
    Ok(())
}

pub(super) type Archive = ZipArchive<FileReader>;

/// Why a workbook cannot be read, in the words of the library that found it.
pub(super) type Damage = Box<dyn std::error::Error>;

/// Names have no namespace prefix, and `<a/>` is a start and an end.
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
