/// The locale of a CSV file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CsvStyle {
    pub(crate) separator: u8,
    pub(crate) decimal: u8,
    pub(crate) bom: bool,
}

impl Default for CsvStyle {
    fn default() -> Self {
        Self { separator: b',', decimal: b'.', bom: false }
    }
}
