//! What a report's Data Package says of its tables.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::publish::manifest::DATA_PACKAGE;

/// One build of a table. Its columns are named as in the scenario, whatever headings they were given.
#[derive(Clone, Default)]
pub(in crate::publish) struct StoredTable {
    /// `None` if this build has no such table.
    pub(super) file: Option<PathBuf>,
    pub(super) separator: u8,
    /// The columns' names, by their headings.
    pub(super) names: BTreeMap<String, String>,
    /// The columns that say which row it is.
    pub(super) identity: Vec<String>,
    /// The rows also differ in something that is not written.
    pub(super) identity_is_partial: bool,
    /// The parameters that are the same in every row, written or not.
    pub(super) fixed: BTreeMap<String, String>,
}

impl StoredTable {
    pub(super) fn name_of<'a>(&'a self, header: &'a str) -> &'a str {
        self.names.get(header.trim()).map_or(header.trim(), String::as_str)
    }

    /// A package from release 0.1.0 gives no identity. Then that of `later`, the same table in the new build, is all
    /// there is to go by; and for a table that is gone, its primary key.
    fn read(resource: &Json, file: PathBuf, later: Option<&Self>) -> Self {
        let text = |json: &Json| json.as_str().map(str::to_owned);
        let (schema, ours) = (&resource["schema"], &resource["oddsmith"]);
        let fields = schema["fields"].as_array().into_iter().flatten();
        let fixed = ours["fixed"].as_object().into_iter().flatten();
        let mut table = Self {
            file: file.is_file().then_some(file),
            separator: resource["dialect"]["delimiter"].as_str().and_then(|own| own.bytes().next()).unwrap_or(b','),
            names: fields.filter_map(|own| Some((text(&own["name"])?, text(&own["oddsmith"]["column"])?))).collect(),
            identity: Vec::new(),
            identity_is_partial: ours["identityIsPartial"] == true,
            fixed: fixed.filter_map(|(name, value)| Some((name.clone(), text(value)?))).collect(),
        };
        let headers = ours["identity"].as_array().or(schema["primaryKey"].as_array().filter(|_| later.is_none()));
        table.identity_is_partial |= headers.is_none() && later.is_none_or(|later| later.identity_is_partial);
        let headers = headers.into_iter().flatten().filter_map(Json::as_str);
        table.identity = headers.map(|header| table.name_of(header).to_owned()).collect();
        table
    }
}

/// A table before and after.
pub(in crate::publish) struct TablePair {
    pub(in crate::publish) file_name: String,
    pub(super) old: StoredTable,
    pub(super) new: StoredTable,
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
pub(in crate::publish) fn table_pairs(old_folder: &Path, new_folder: &Path) -> Vec<TablePair> {
    let mut old_resources = resources(old_folder).unwrap_or_default();
    let mut pairs = Vec::new();
    for (file_name, resource) in resources(new_folder).unwrap_or_default() {
        let new = StoredTable::read(&resource, new_folder.join(&file_name), None);
        let old_file = old_folder.join(&file_name);
        let old = match old_resources.iter().position(|(name, _)| *name == file_name) {
            Some(index) => StoredTable::read(&old_resources.remove(index).1, old_file, Some(&new)),
            // If the table is there and its description is lost, the new one is the best guess.
            None => StoredTable::read(&resource, old_file, None),
        };
        pairs.push(TablePair { file_name, old, new });
    }
    for (file_name, resource) in old_resources {
        let old = StoredTable::read(&resource, old_folder.join(&file_name), None);
        pairs.push(TablePair { file_name, old, new: StoredTable::default() });
    }
    pairs
}
