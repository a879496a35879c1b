//! Matches the rows of two builds of a table, in flat memory.
//!
//! It reads only the two folders: the CSV files, and the Data Packages, which say what identifies a row. While the
//! two files have the same rows in the same order, they are read side by side. What is left of each is then sorted
//! and joined twice: by identity and parameters, and then by identity alone. So of two tables of one casino, the one
//! that was left alone keeps its row when the other is edited. The differences are sorted back into the table's order.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use csv::ByteRecord;
use serde_json::Value as Json;

use super::manifest::DATA_PACKAGE;
use crate::declare::Declaration;
use crate::error::{IoContext, Result};
use crate::models;
use crate::spill::{Sorted, Sorter, decode, encode, encode_bytes};

/// `row` names the row, as in `decks=8 upcard=A`, and `cells` has all of its cells in that form.
pub(super) enum Change<'a> {
    Added { row: &'a str, cells: &'a str },
    Removed { row: &'a str, cells: &'a str },
    Changed { row: &'a str, column: &'a str, old: &'a [u8], new: &'a [u8] },
}

type Tell<'a> = &'a mut dyn FnMut(Change) -> Result<()>;

/// Indices into anything that the old table and the new one each have.
const OLD: usize = 0;
const NEW: usize = 1;

/// A table before and after.
pub(super) struct TablePair {
    pub(super) file_name: String,
    tables: [Table; 2],
}

/// What a Data Package says of one build of a table. Columns are named as in the scenario, whatever their headings.
#[derive(Default)]
struct Table {
    /// `None` if this build has no such table.
    file: Option<PathBuf>,
    separator: u8,
    model: Option<&'static Declaration>,
    /// The columns' names, by their headings.
    names: BTreeMap<String, String>,
    /// The columns that say which row it is.
    identity: Vec<String>,
    /// The rows also differ in something that is not written.
    identity_is_partial: bool,
    /// The parameters that are the same in every row, written or not.
    fixed: BTreeMap<String, String>,
}

impl Table {
    fn read(resource: &Json, file: PathBuf) -> Self {
        let text = |json: &Json| json.as_str().map(str::to_owned);
        let fields = resource["schema"]["fields"].as_array().into_iter().flatten();
        let ours = &resource["oddsmith"];
        let fixed = ours["fixed"].as_object().into_iter().flatten();
        let table = Self {
            file: file.is_file().then_some(file),
            separator: resource["dialect"]["delimiter"].as_str().and_then(|own| own.bytes().next()).unwrap_or(b','),
            model: ours["model"].as_str().and_then(|name| Some(models::find(name).ok()?.declaration())),
            names: fields.filter_map(|own| Some((text(&own["name"])?, text(&own["oddsmith"]["column"])?))).collect(),
            identity: Vec::new(),
            identity_is_partial: ours["identityIsPartial"] == true || ours["identity"].is_null(),
            fixed: fixed.filter_map(|(name, value)| Some((name.clone(), text(value)?))).collect(),
        };
        let headers = ours["identity"].as_array().into_iter().flatten().filter_map(Json::as_str);
        Self { identity: headers.map(|header| table.name_of(header).to_owned()).collect(), ..table }
    }

    fn name_of<'a>(&'a self, header: &'a str) -> &'a str {
        self.names.get(header.trim()).map_or(header.trim(), String::as_str)
    }
}

/// Each CSV file that a package names, and its description. `None` if the package is missing or damaged.
fn resources(folder: &Path) -> Option<Vec<(String, Json)>> {
    let mut package: Json = serde_json::from_slice(&fs::read(folder.join(DATA_PACKAGE)).ok()?).ok()?;
    let named = |resource: Json| {
        let name = Path::new(resource["path"].as_str()?).file_name()?.to_str()?.to_owned();
        name.ends_with(".csv").then_some((name, resource))
    };
    Some(std::mem::take(package.get_mut("resources")?.as_array_mut()?).into_iter().filter_map(named).collect())
}

/// The new report's tables in their order, and then those that only the old one has.
pub(super) fn table_pairs(old_folder: &Path, new_folder: &Path) -> Vec<TablePair> {
    let mut old_resources = resources(old_folder).unwrap_or_default();
    let mut pairs = Vec::new();
    for (file_name, resource) in resources(new_folder).unwrap_or_default() {
        let old_place = old_resources.iter().position(|(name, _)| *name == file_name);
        let old_resource = old_place.map(|place| old_resources.remove(place).1);
        // If the table is there and its description is lost, the new one is the best guess.
        let old = Table::read(old_resource.as_ref().unwrap_or(&resource), old_folder.join(&file_name));
        pairs.push(TablePair { tables: [old, Table::read(&resource, new_folder.join(&file_name))], file_name });
    }
    for (file_name, resource) in old_resources {
        let old = Table::read(&resource, old_folder.join(&file_name));
        pairs.push(TablePair { file_name, tables: [old, Table::default()] });
    }
    pairs
}

#[derive(Default)]
struct Row {
    /// Its place in its table, from 1.
    number: u64,
    cells: ByteRecord,
}

impl Row {
    /// A column that the table lacks is empty, and so is the end of a row that was cut short by hand.
    fn cell(&self, column: Option<usize>) -> &[u8] {
        column.and_then(|column| self.cells.get(column)).unwrap_or_default()
    }

    fn encode(&self, out: &mut Vec<u8>) {
        encode(&(self.number, self.cells.len()), out);
        self.cells.iter().for_each(|cell| encode_bytes(cell, out));
    }

    /// Reads a row from the front of `bytes`.
    fn decode(bytes: &mut &[u8]) -> Self {
        let (number, len): (u64, usize) = decode(bytes);
        Self { number, cells: (0..len).map(|_| decode::<&[u8]>(bytes)).collect() }
    }
}

/// Reads a table's rows in order. A table that is not there has no columns and no rows.
#[derive(Default)]
struct Rows {
    file: Option<(csv::Reader<File>, PathBuf)>,
    headers: Vec<String>,
    /// The row last read.
    row: Row,
}

impl Rows {
    fn open(table: &Table) -> Result<Self> {
        let Some(path) = &table.file else { return Ok(Self::default()) };
        let file = File::open(path).on("read", path)?;
        let mut reader = csv::ReaderBuilder::new().delimiter(table.separator).flexible(true).from_reader(file);
        let headers = reader.byte_headers().map_err(io::Error::from).on("read", path)?;
        let headers = headers.iter().map(|header| String::from_utf8_lossy(header).into_owned()).collect();
        Ok(Self { file: Some((reader, path.clone())), headers, row: Row::default() })
    }

    /// Moves on to the next row, if there is one.
    fn next(&mut self) -> Result<Option<&Row>> {
        let Some((reader, path)) = &mut self.file else { return Ok(None) };
        self.row.number += 1;
        let is_there = reader.read_byte_record(&mut self.row.cells).map_err(io::Error::from).on("read", path)?;
        Ok(is_there.then_some(&self.row))
    }
}

/// Tells of the added and changed rows in the new table's order, and then of the removed ones in the old table's.
pub(super) fn compare(TablePair { tables, .. }: &TablePair, scratch: &Path, tell: Tell) -> Result<()> {
    let (mut old, mut new) = (Rows::open(&tables[OLD])?, Rows::open(&tables[NEW])?);
    let pairing = Pairing::new(tables, [old.headers.clone(), new.headers.clone()]);
    let (mut old_key, mut new_key) = (Vec::new(), Vec::new());
    loop {
        match [old.next()?, new.next()?] {
            [None, None] => return Ok(()),
            [Some(old), Some(new)] => {
                pairing.write_key(OLD, old, &pairing.closely, &mut old_key);
                pairing.write_key(NEW, new, &pairing.closely, &mut new_key);
                if old_key != new_key {
                    break;
                }
                pairing.tell([Some(old), Some(new)], tell)?;
            }
            alone => pairing.tell(alone, tell)?,
        }
    }

    let mut closely = Join::new(&pairing, &pairing.closely, scratch);
    for (side, mut rows) in [(OLD, old), (NEW, new)] {
        closely.add(side, &rows.row)?;
        while let Some(row) = rows.next()? {
            closely.add(side, row)?;
        }
    }
    let (mut loosely, mut differences) = (Join::new(&pairing, &pairing.identity, scratch), Sorter::new(scratch));
    let mut note = |rows: [Option<&Row>; 2]| {
        let order = match rows {
            [Some(old), Some(new)] if pairing.differing(old, new).next().is_none() => return Ok(()),
            [_, Some(new)] => [0, new.number],
            [old, None] => [1, old.map_or(0, |old| old.number)],
        };
        let mut body = Vec::new();
        encode(&rows.map(|row| row.is_some()), &mut body);
        rows.into_iter().flatten().for_each(|row| row.encode(&mut body));
        differences.add(order.map(u64::to_be_bytes).as_flattened(), &body)
    };
    closely.run(|rows| match rows {
        [Some(old), None] => loosely.add(OLD, old),
        [None, Some(new)] => loosely.add(NEW, new),
        both => note(both),
    })?;
    loosely.run(note)?;

    let mut differences = differences.finish()?;
    while let Some((_, mut body)) = differences.next_record()? {
        let rows = decode::<[bool; 2]>(&mut body).map(|is_there| is_there.then(|| Row::decode(&mut body)));
        pairing.tell(rows.each_ref().map(Option::as_ref), tell)?;
    }
    Ok(())
}

/// A column, and its place in each table that has it.
#[derive(Clone)]
struct Column {
    name: String,
    places: [Option<usize>; 2],
}

/// Which column of the old table is which of the new one. A scenario's edit may add, drop, move or retitle any.
struct Pairing<'a> {
    tables: &'a [Table; 2],
    headers: [Vec<String>; 2],
    /// The new table's in their order, and then those that only the old one has.
    columns: Vec<Column>,
    /// What identifies a row in either table.
    identity: Vec<Column>,
    /// The same, and the other parameters that both tables write.
    closely: Vec<Column>,
}

impl<'a> Pairing<'a> {
    fn new(tables: &'a [Table; 2], headers: [Vec<String>; 2]) -> Self {
        let names = |side: usize| headers[side].iter().map(move |header| tables[side].name_of(header)).enumerate();
        // `show` may write one column twice, under two headings.
        let mut old_places: HashMap<&str, VecDeque<usize>> = HashMap::new();
        names(OLD).for_each(|(place, name)| old_places.entry(name).or_default().push_back(place));
        let mut columns = Vec::new();
        for (place, name) in names(NEW) {
            let old = old_places.get_mut(name).and_then(VecDeque::pop_front);
            columns.push(Column { name: name.to_owned(), places: [old, Some(place)] });
        }
        let dropped = names(OLD).filter(|(place, name)| old_places[name].contains(place));
        columns.extend(dropped.map(|(place, name)| Column { name: name.to_owned(), places: [Some(place), None] }));

        let [old, new] = tables.each_ref().map(|table| &table.identity);
        let identifying = new.iter().chain(old.iter().filter(|name| !new.contains(name)));
        let identity: Vec<Column> =
            identifying.filter_map(|name| columns.iter().find(|column| column.name == *name)).cloned().collect();
        let is_other_parameter = |Column { name, places }: &&Column| {
            let is_parameter = tables[NEW].model.is_some_and(|model| model.parameter(name).is_some());
            is_parameter && !places.contains(&None) && !new.contains(name)
        };
        let closely = identity.iter().chain(columns.iter().filter(is_other_parameter)).cloned().collect();
        Self { tables, headers, columns, identity, closely }
    }

    /// Writes bytes that are the same for rows that agree in some columns.
    fn write_key(&self, side: usize, row: &Row, columns: &[Column], key: &mut Vec<u8>) {
        key.clear();
        for Column { name, places } in columns {
            // Where only the other build writes a column, it had one value for all rows here, or none.
            let fixed = places[side].is_none().then(|| self.tables[side].fixed.get(name)).flatten();
            encode_bytes(fixed.map_or(row.cell(places[side]), String::as_bytes), key);
        }
    }

    /// Each column in which two rows differ, with the old cell and the new.
    fn differing<'r>(&'r self, old: &'r Row, new: &'r Row) -> impl Iterator<Item = (&'r Column, [&'r [u8]; 2])> {
        let cells = |column: &'r Column| (column, [old.cell(column.places[OLD]), new.cell(column.places[NEW])]);
        self.columns.iter().map(cells).filter(|(_, [old, new])| old != new)
    }

    /// `decks=8 upcard=A`.
    fn in_words(&self, side: usize, row: &Row, places: impl Iterator<Item = usize>) -> String {
        let pair =
            |place: usize| format!("{}={}", self.headers[side][place], String::from_utf8_lossy(row.cell(Some(place))));
        places.map(pair).collect::<Vec<_>>().join(" ")
    }

    /// Where nothing written tells the rows apart, a row goes by its number.
    fn name(&self, side: usize, row: &Row) -> String {
        let name = self.in_words(side, row, self.identity.iter().filter_map(|column| column.places[side]));
        if name.is_empty() && self.tables[side].identity_is_partial { format!("row={}", row.number) } else { name }
    }

    /// Tells how an old row and its new one differ, where either may be absent.
    fn tell(&self, rows: [Option<&Row>; 2], tell: Tell) -> Result<()> {
        let cells = |side: usize, row: &Row| self.in_words(side, row, 0..self.headers[side].len());
        match rows {
            [None, None] => Ok(()),
            [None, Some(new)] => tell(Change::Added { row: &self.name(NEW, new), cells: &cells(NEW, new) }),
            [Some(old), None] => tell(Change::Removed { row: &self.name(OLD, old), cells: &cells(OLD, old) }),
            [Some(old_row), Some(new_row)] => {
                let mut name = None;
                self.differing(old_row, new_row).try_for_each(|(Column { places, .. }, [old, new])| {
                    let header = |side: usize| Some(self.headers[side][places[side]?].as_str());
                    let row = name.get_or_insert_with(|| self.name(NEW, new_row));
                    tell(Change::Changed { row, column: header(NEW).or(header(OLD)).unwrap_or_default(), old, new })
                })
            }
        }
    }
}

/// Pairs the rows that agree in some columns. Those that are alike are paired in their tables' order.
struct Join<'a> {
    pairing: &'a Pairing<'a>,
    columns: &'a [Column],
    sorters: [Sorter; 2],
    key: Vec<u8>,
    body: Vec<u8>,
}

impl<'a> Join<'a> {
    fn new(pairing: &'a Pairing, columns: &'a [Column], scratch: &Path) -> Self {
        Self { pairing, columns, sorters: [OLD, NEW].map(|_| Sorter::new(scratch)), key: Vec::new(), body: Vec::new() }
    }

    fn add(&mut self, side: usize, row: &Row) -> Result<()> {
        self.pairing.write_key(side, row, self.columns, &mut self.key);
        self.key.extend(row.number.to_be_bytes());
        self.body.clear();
        row.encode(&mut self.body);
        self.sorters[side].add(&self.key, &self.body)
    }

    /// Hands over each pair, and each row that has no partner.
    fn run(self, mut meet: impl FnMut([Option<&Row>; 2]) -> Result<()>) -> Result<()> {
        let next = |sorted: &mut Sorted| {
            let without_number = |key: &[u8]| key[..key.len() - size_of::<u64>()].to_vec();
            sorted
                .next_record()
                .map(|record| record.map(|(key, mut body)| (without_number(key), Row::decode(&mut body))))
        };
        let [old, new] = self.sorters;
        let mut sorted = [old.finish()?, new.finish()?];
        let mut heads = [next(&mut sorted[OLD])?, next(&mut sorted[NEW])?];
        loop {
            let old_to_new = match &heads {
                [None, None] => return Ok(()),
                [Some(_), None] => Ordering::Less,
                [None, Some(_)] => Ordering::Greater,
                [Some((old_key, _)), Some((new_key, _))] => old_key.cmp(new_key),
            };
            let is_due = [old_to_new.is_le(), old_to_new.is_ge()];
            meet([OLD, NEW].map(|side| heads[side].as_ref().filter(|_| is_due[side]).map(|(_, row)| row)))?;
            for side in [OLD, NEW].into_iter().filter(|&side| is_due[side]) {
                heads[side] = next(&mut sorted[side])?;
            }
        }
    }
}
