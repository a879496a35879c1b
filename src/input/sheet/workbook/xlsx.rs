//! The layout of a sheet in an xlsx file (ECMA-376, part 1, section 18).

use super::layout::{Position, SheetLayout};
use super::xml::{Archive, Attributes, Damage, XmlNode, walk};

pub(super) fn layout(archive: &mut Archive, sheet: &str) -> Result<SheetLayout, Damage> {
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

/// The first cell and the last row of an area such as `B2:C4`.
fn merge_of(area: &str) -> Option<(Position, u32)> {
    let (first, last) = area.split_once(':')?;
    Some((position_of(first)?, position_of(last)?.0))
}

/// `B7` is `(6, 1)`.
fn position_of(name: &str) -> Option<Position> {
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
    let column = letters.bytes().try_fold(0_u32, |column, letter| {
        column.checked_mul(26)?.checked_add(u32::from(letter.to_ascii_uppercase() - b'A') + 1)
    })?;
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}
