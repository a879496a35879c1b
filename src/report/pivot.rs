//! One result written wide. It is held in memory, since its last cell may come last.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rustc_hash::FxHashMap;

use crate::error::{Error, Fault, Result, with_commas};
use crate::plan::Plan;
use crate::scenario::{Pivot, Table};
use crate::table::{Cell, Chunk, Column, Datum, NumberStyle, Role, Row};
use crate::value::Value;

pub const MOST_CELLS: u64 = 4_000_000;
pub const MOST_COLUMNS: u64 = 16_384;

/// Refuses a pivot or a heatmap of this size, if it is past a limit.
pub fn check_size(what: &str, rows: u64, columns: u64) -> Result<(), Fault> {
    let (limit, unit) = match rows.saturating_mul(columns) {
        _ if columns > MOST_COLUMNS => (MOST_COLUMNS, "columns"),
        ..=MOST_CELLS => return Ok(()),
        _ => (MOST_CELLS, "cells"),
    };
    Err(Fault::new(
        format!("the {what} is over the limit of {} {unit}", with_commas(limit)),
        "use fewer values, or split it in several",
    ))
}

/// Sorts wide rows as the long ones are nested: by what is left of a listed axis, by the other
/// axes, and by the other keys.
type RowKey = (usize, u64, [u16; 3]);

struct WideRow {
    leading: Box<[Value]>,
    /// By the order in which the columns were met.
    cells: Vec<Option<Cell>>,
    problem: Value,
}

pub struct Wide<'a> {
    table: &'a Table,
    pivot: &'a Pivot,
    leading: Vec<&'a Column>,
    /// Each value of `across`: the order in which it was met, and where it sorts.
    headers: FxHashMap<Value, (usize, u64)>,
    rests_of_cases: FxHashMap<Vec<Value>, usize>,
    rows: BTreeMap<RowKey, WideRow>,
}

impl<'a> Wide<'a> {
    pub fn new(plan: &'a Plan, pivot: &'a Pivot) -> Result<Self> {
        let layout = &plan.table.layout;
        let columns = layout.columns[pivot.across]
            .nesting
            .filter(|nesting| !nesting.listed && plan.survey.invalid_points == 0)
            .map_or(1, |nesting| nesting.len);
        check_size("pivot", plan.survey.rows.div_ceil(columns), columns)
            .map_err(|fault| Error::input(fault.at(&pivot.span)))?;
        let is_leading = |column: &&usize| {
            **column != pivot.across && !matches!(layout.columns[**column].role, Role::Result(..) | Role::Problem)
        };
        let leading = layout.shown.iter().filter(is_leading).map(|&column| &layout.columns[column]).collect();
        Ok(Self {
            table: plan.table,
            pivot,
            leading,
            headers: FxHashMap::default(),
            rests_of_cases: FxHashMap::default(),
            rows: BTreeMap::new(),
        })
    }

    fn row_key(&mut self, row: Row) -> RowKey {
        let across = &self.table.layout.columns[self.pivot.across];
        let (mut rest_of_case, mut number, mut keys) = (0, row.number, [0; 3]);
        if let Some(nesting) = across.nesting {
            number -= nesting.entry(number) * nesting.stride;
            if nesting.listed {
                let rest = self
                    .leading
                    .iter()
                    .filter(|column| column.nesting == Some(nesting))
                    .map(|column| column.datum(row).to_value());
                let next = self.rests_of_cases.len();
                rest_of_case = *self.rests_of_cases.entry(rest.collect()).or_insert(next);
            }
        }
        for column in self.leading.iter().filter(|column| !column.is_field() && row.valid) {
            keys[column.place] = 1 + row.cells[column.place].index() as u16;
        }
        (rest_of_case, number, keys)
    }

    pub fn add(&mut self, chunk: &Chunk) -> Result<()> {
        let layout = &self.table.layout;
        let (across, value) = (&layout.columns[self.pivot.across], &layout.columns[self.pivot.value]);
        for row in chunk.rows() {
            let key = self.row_key(row);
            let wide = match self.rows.entry(key) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let leading = self.leading.iter().map(|column| column.datum(row).to_value()).collect();
                    entry.insert(WideRow { leading, cells: Vec::new(), problem: Value::Empty })
                }
            };
            if wide.problem == Value::Empty {
                wide.problem = row.point.value(self.table.problem_field()).clone();
            }
            if !row.valid && !across.is_field() {
                continue;
            }
            let next = self.headers.len();
            let sorts_at = match across.nesting {
                Some(nesting) => nesting.entry(row.number),
                None => row.cells[across.place].index() as u64,
            };
            let (place, _) = *self.headers.entry(across.datum(row).to_value()).or_insert((next, sorts_at));
            if wide.cells.len() <= place {
                wide.cells.resize(place + 1, None);
            }
            let refuse = |fault: Fault| Error::input(fault.at(&self.pivot.span));
            if wide.cells[place].replace(row.cells[value.place]).is_some() {
                return Err(refuse(Fault::new(
                    format!("the pivot has two rows for one cell (at {})", layout.describe(row)),
                    "drop the repeated case, or tell the cases apart with a label",
                )));
            }
            check_size("pivot", self.rows.len() as u64, self.headers.len() as u64).map_err(refuse)?;
        }
        Ok(())
    }

    pub fn len(&self) -> u64 {
        self.rows.len() as u64
    }

    fn sorted_headers(&self) -> Vec<(&Value, usize)> {
        let mut headers: Vec<_> = self.headers.iter().collect();
        headers.sort_by_key(|(_, (met, sorts_at))| (*sorts_at, *met));
        headers.into_iter().map(|(value, (met, _))| (value, *met)).collect()
    }

    fn problem(&self) -> Option<&Column> {
        self.table.layout.shown().find(|column| matches!(column.role, Role::Problem))
    }

    pub fn columns(&self) -> Vec<Column> {
        let (across, value) =
            (&self.table.layout.columns[self.pivot.across], &self.table.layout.columns[self.pivot.value]);
        let wide = self.sorted_headers().into_iter().map(|(header, _)| {
            let mut text = Vec::new();
            Datum::of(header).write(&mut text, NumberStyle::default(), self.table.csv.decimal);
            let name = format!("{}={}", across.name, String::from_utf8_lossy(&text));
            let about = format!("{} where {} is {header}. {}", value.name, across.name, value.about);
            Column { title: format!("{}: {header}", across.title), name, about, ..value.clone() }
        });
        self.leading.iter().copied().cloned().chain(wide).chain(self.problem().cloned()).collect()
    }

    pub fn each_row(&self, mut visit: impl FnMut(&[Datum]) -> Result<()>) -> Result<()> {
        let (headers, value) = (self.sorted_headers(), &self.table.layout.columns[self.pivot.value]);
        self.rows.values().try_for_each(|row| {
            let cells = headers
                .iter()
                .map(|(_, place)| value.datum_of(row.cells.get(*place).copied().flatten().unwrap_or(Cell::EMPTY)));
            let problem = self.problem().map(|_| Datum::of(&row.problem));
            visit(&row.leading.iter().map(Datum::of).chain(cells).chain(problem).collect::<Vec<_>>())
        })
    }
}
