//! Matches the rows of two builds of a table, in flat memory.
//!
//! It reads only the two folders: the CSV files, and the Data Packages, which say what identifies a row. While the
//! two files have the same rows in the same order, they are read side by side. What is left of each is then sorted
//! and joined twice: by identity and parameters, and then by identity alone. So of two tables of one casino, the one
//! that was left alone keeps its row when the other is edited. The differences are sorted back into the table's order.

use std::cmp::Ordering;
use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use csv::ByteRecord;
use indexmap::IndexMap;
use serde_json::Value as Json;

use super::manifest::data_package;
use crate::error::{IoContext, Result};
use crate::models;
use crate::spill::{Sorted, Sorter, decode, encode, encode_bytes};

/// One line of `--changes`.
#[derive(Clone, Copy, Default)]
pub(super) struct Change<'a> {
    /// `added`, `removed` or `changed`.
    pub(super) kind: &'a str,
    /// As `decks=8 upcard=A`.
    pub(super) row: &'a str,
    pub(super) column: &'a str,
    /// A cell, or all the cells of a row that came or went.
    pub(super) old: &'a [u8],
    pub(super) new: &'a [u8],
}

type Tell<'a> = &'a mut dyn FnMut(Change) -> Result<()>;

/// Indices into anything that the old table and the new one each have.
const OLD: usize = 0;
const NEW: usize = 1;

/// A report before and after.
pub(super) struct Builds<'a> {
    folders: [&'a Path; 2],
    /// What the two Data Packages say of each CSV file. Where only one has the file, its word stands for both.
    tables: IndexMap<String, [Json; 2]>,
}

impl<'a> Builds<'a> {
    pub(super) fn new(old: &'a Path, new: &'a Path) -> Self {
        let mut tables: IndexMap<String, [Json; 2]> = IndexMap::new();
        for resource in [new, old].map(data_package).iter().flat_map(|package| items(&package["resources"])) {
            let file = resource["path"].as_str().and_then(|path| Path::new(path).file_name()?.to_str());
            if let Some(file) = file.filter(|file| file.ends_with(".csv")) {
                tables.entry(file.to_owned()).or_insert_with(|| [Json::Null, resource.clone()])[OLD] = resource.clone();
            }
        }
        Self { folders: [old, new], tables }
    }

    /// The new report's CSV files in their order, and then those that only the old one has.
    pub(super) fn tables(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }

    /// Tells of the added and changed rows in the new table's order, and then of the removed ones in the old table's.
    pub(super) fn compare(&self, file: &str, scratch: &Path, tell: Tell) -> Result<()> {
        let [old, new] = [OLD, NEW].map(|side| Table::open(self.folders[side].join(file), &self.tables[file][side]));
        let (mut old, mut new) = (old?, new?);
        let pairing = Pairing::new([&old, &new]);
        let (mut old_key, mut new_key) = (Vec::new(), Vec::new());
        loop {
            match [old.next()?, new.next()?] {
                [None, None] => return Ok(()),
                [Some(old), Some(new)] => {
                    write_key(OLD, old, &pairing.closely, &mut old_key);
                    write_key(NEW, new, &pairing.closely, &mut new_key);
                    if old_key != new_key {
                        break;
                    }
                    pairing.tell([Some(old), Some(new)], tell)?;
                }
                alone => pairing.tell(alone, tell)?,
            }
        }

        let mut closely = Join::new(&pairing.closely, scratch);
        for (side, mut table) in [(OLD, old), (NEW, new)] {
            closely.add(side, &table.row)?;
            while let Some(row) = table.next()? {
                closely.add(side, row)?;
            }
        }
        let (mut loosely, mut differences) = (Join::new(&pairing.identity, scratch), Sorter::new(scratch));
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
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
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

/// One build of a table, read in order. If the build has no such file, it has no columns and no rows.
struct Table<'a> {
    path: PathBuf,
    resource: &'a Json,
    reader: Option<csv::Reader<File>>,
    headers: Vec<String>,
    /// The scenario's name for each column that has a heading of its own.
    names: HashMap<&'a str, &'a str>,
    /// The row last read.
    row: Row,
}

impl<'a> Table<'a> {
    fn open(path: PathBuf, resource: &'a Json) -> Result<Self> {
        let separator = resource["dialect"]["delimiter"].as_str().and_then(|own| own.bytes().next()).unwrap_or(b',');
        let open = || csv::ReaderBuilder::new().delimiter(separator).flexible(true).from_path(&path);
        let mut reader = path.is_file().then(open).transpose().map_err(io::Error::from).on("read", &path)?;
        let headers = reader.as_mut().map(csv::Reader::byte_headers).transpose();
        let headers = headers.map_err(io::Error::from).on("read", &path)?.into_iter().flatten();
        let headers = headers.map(|header| String::from_utf8_lossy(header).into_owned()).collect();
        let renamed = |field: &'a Json| field["name"].as_str().zip(field["oddsmith"]["column"].as_str());
        let names = items(&resource["schema"]["fields"]).filter_map(renamed).collect();
        Ok(Self { path, resource, reader, headers, names, row: Row::default() })
    }

    fn name_of<'h>(&'h self, header: &'h str) -> &'h str {
        self.names.get(header.trim()).copied().unwrap_or(header.trim())
    }

    /// The names of the columns that say which row it is.
    fn identity(&self) -> Vec<&str> {
        let headers = items(&self.resource["oddsmith"]["identity"]).filter_map(Json::as_str);
        headers.map(|header| self.name_of(header)).collect()
    }

    /// Moves on to the next row, if there is one.
    fn next(&mut self) -> Result<Option<&Row>> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        self.row.number += 1;
        let is_there = reader.read_byte_record(&mut self.row.cells).map_err(io::Error::from).on("read", &self.path)?;
        Ok(is_there.then_some(&self.row))
    }
}

#[derive(Clone)]
struct Column {
    name: String,
    /// Its place in each table that has it.
    places: [Option<usize>; 2],
    /// Where only one build writes it, the value that it had in every row of the other, if any.
    fixed: String,
}

/// Writes bytes that are the same for rows that agree in some columns.
fn write_key(side: usize, row: &Row, columns: &[Column], key: &mut Vec<u8>) {
    key.clear();
    for Column { places, fixed, .. } in columns {
        encode_bytes(if places[side].is_some() { row.cell(places[side]) } else { fixed.as_bytes() }, key);
    }
}

/// Which column of the old table is which of the new one. A scenario's edit may add, drop, move or retitle any.
struct Pairing {
    headers: [Vec<String>; 2],
    /// Whether each table's rows also differ in something that is not written.
    is_partial: [bool; 2],
    /// The new table's in their order, and then those that only the old one has.
    columns: Vec<Column>,
    /// What identifies a row in either table.
    identity: Vec<Column>,
    /// The same, and the other parameters that both tables write.
    closely: Vec<Column>,
}

impl Pairing {
    fn new(tables: [&Table; 2]) -> Self {
        let ours = tables.map(|table| &table.resource["oddsmith"]);
        let names = |side: usize| tables[side].headers.iter().map(move |own| tables[side].name_of(own)).enumerate();
        let column = |name: &str, places: [Option<usize>; 2]| {
            let fixed = ours[if places[OLD].is_none() { OLD } else { NEW }]["fixed"][name].as_str();
            Column { name: name.to_owned(), places, fixed: fixed.unwrap_or_default().to_owned() }
        };
        // `show` may write one column twice, under two headings.
        let mut old_places: HashMap<&str, VecDeque<usize>> = HashMap::new();
        names(OLD).for_each(|(place, name)| old_places.entry(name).or_default().push_back(place));
        let kept = |(place, name)| column(name, [old_places.get_mut(name).and_then(VecDeque::pop_front), Some(place)]);
        let mut columns: Vec<Column> = names(NEW).map(kept).collect();
        let dropped = names(OLD).filter(|(place, name)| old_places[name].contains(place));
        columns.extend(dropped.map(|(place, name)| column(name, [Some(place), None])));

        let [old, new] = tables.map(Table::identity);
        let identifying = new.iter().chain(old.iter().filter(|name| !new.contains(name)));
        let identity: Vec<Column> =
            identifying.filter_map(|name| columns.iter().find(|column| column.name == *name)).cloned().collect();
        let model = ours[NEW]["model"].as_str().and_then(|name| Some(models::find(name).ok()?.declaration()));
        let is_other_parameter = |Column { name, places, .. }: &&Column| {
            let is_parameter = model.is_some_and(|model| model.parameter(name).is_some());
            is_parameter && !places.contains(&None) && !new.contains(&name.as_str())
        };
        let closely = identity.iter().chain(columns.iter().filter(is_other_parameter)).cloned().collect();
        let is_partial = ours.map(|ours| ours["identityIsPartial"] == true || ours["identity"].is_null());
        Self { headers: tables.map(|table| table.headers.clone()), is_partial, columns, identity, closely }
    }

    /// Each column in which two rows differ, with the old cell and the new.
    fn differing<'r>(&'r self, old: &'r Row, new: &'r Row) -> impl Iterator<Item = (&'r Column, [&'r [u8]; 2])> {
        let cells = |column: &'r Column| (column, [old.cell(column.places[OLD]), new.cell(column.places[NEW])]);
        self.columns.iter().map(cells).filter(|(_, [old, new])| old != new)
    }

    /// `decks=8 upcard=A`.
    fn in_words(&self, side: usize, row: &Row, places: impl Iterator<Item = usize>) -> String {
        let pair = |at: usize| format!("{}={}", self.headers[side][at], String::from_utf8_lossy(row.cell(Some(at))));
        places.map(pair).collect::<Vec<_>>().join(" ")
    }

    /// Where nothing written tells the rows apart, a row goes by its number.
    fn name(&self, side: usize, row: &Row) -> String {
        let name = self.in_words(side, row, self.identity.iter().filter_map(|column| column.places[side]));
        if name.is_empty() && self.is_partial[side] { format!("row={}", row.number) } else { name }
    }

    /// Tells how an old row and its new one differ, where either may be absent.
    fn tell(&self, rows: [Option<&Row>; 2], tell: Tell) -> Result<()> {
        let cells = |side: usize, row: &Row| self.in_words(side, row, 0..self.headers[side].len()).into_bytes();
        let none = Change::default();
        match rows {
            [None, None] => Ok(()),
            [None, Some(new)] => {
                tell(Change { kind: "added", row: &self.name(NEW, new), new: &cells(NEW, new), ..none })
            }
            [Some(old), None] => {
                tell(Change { kind: "removed", row: &self.name(OLD, old), old: &cells(OLD, old), ..none })
            }
            [Some(old_row), Some(new_row)] => {
                let mut name = None;
                self.differing(old_row, new_row).try_for_each(|(Column { places, .. }, [old, new])| {
                    let header = |side: usize| Some(self.headers[side][places[side]?].as_str());
                    let row = name.get_or_insert_with(|| self.name(NEW, new_row));
                    tell(Change { kind: "changed", row, column: header(NEW).or(header(OLD)).unwrap_or(""), old, new })
                })
            }
        }
    }
}

/// Pairs the rows that agree in some columns. Those that are alike are paired in their tables' order.
struct Join<'a> {
    columns: &'a [Column],
    sorters: [Sorter; 2],
    key: Vec<u8>,
    body: Vec<u8>,
}

impl<'a> Join<'a> {
    fn new(columns: &'a [Column], scratch: &Path) -> Self {
        Self { columns, sorters: [OLD, NEW].map(|_| Sorter::new(scratch)), key: Vec::new(), body: Vec::new() }
    }

    fn add(&mut self, side: usize, row: &Row) -> Result<()> {
        write_key(side, row, self.columns, &mut self.key);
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
