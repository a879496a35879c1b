//! The layout of a sheet in an ods file (OpenDocument 1.3, part 3, section 9).

use super::layout::{Position, SheetLayout};
use super::xml::{Archive, Attributes, Damage, XmlNode, walk};

/// A cell may be repeated over a whole sheet in a few bytes. Only so many of its copies are marked.
const MOST_COPIES: usize = 1 << 20;

pub(super) fn layout(archive: &mut Archive, sheet: &str) -> Result<SheetLayout, Damage> {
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
    is_percentage: bool,
    has_type: bool,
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
        if let Some(rows @ 2..) = own.number("number-rows-spanned") {
            self.layout.merges.insert(self.position, self.position.0.saturating_add(rows - 1));
        }
        let kind = own.get("value-type");
        self.cell = Some(OpenCell {
            repeats: own.number("number-columns-repeated").unwrap_or(1),
            is_formula: own.get("formula").is_some(),
            number: own.get("value").and_then(|value| value.parse().ok()),
            is_percentage: kind.as_deref() == Some("percentage"),
            has_type: kind.is_some(),
            shown: None,
        });
    }

    fn close_cell(&mut self) {
        let Some(cell) = self.cell.take() else { return };
        let (row, column) = self.position;
        self.position.1 = column.saturating_add(cell.repeats);

        // A formula that gave an empty text has no type, but it has a paragraph.
        let has_no_value = !cell.has_type && cell.shown.is_none();
        let is_zero_padded = |shown: &str| matches!(shown.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let label = cell.shown.filter(|shown| cell.number.is_some() && (cell.is_percentage || is_zero_padded(shown)));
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
