//! Rows of an xlsx, xlsb, xls or ods workbook. `calamine` reads the values. It does not tell of
//! hidden rows, of placeholders for formulas, or of how an ods file looks, so we scan the XML for those.

mod layout;
mod number_format;
mod ods;
mod reader;
mod rows;
mod value;
mod xlsx;
mod xml;

pub(super) use reader::WorkbookReader;
