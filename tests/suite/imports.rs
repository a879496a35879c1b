//! Which files of `src` may import which. A name that a module only passes on with `pub use` counts as an import
//! of the file that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::files;

/// The segments of a path such as `super::page::link`, or of a module's path from the crate's root.
type Segments = Vec<String>;

#[derive(Default)]
struct SourceFile {
    name: String,
    /// The names that its `use` lines bring in.
    names: BTreeMap<String, Segments>,
    /// Every path in its code, less those of `pub use`.
    paths: Vec<Segments>,
}

/// The words and signs of some Rust, without comments, strings and unit tests.
fn tokens(code: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut rest = code.split("#[cfg(test)]\nmod tests").next().unwrap().trim_start();
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest[1..].find(end).map_or(rest.len(), |at| 1 + at + end.len());
        let len = match first {
            '/' if rest.starts_with("//") => through("\n"),
            'r' if rest.starts_with("r#\"") => through("\"#"),
            '\'' if rest.starts_with("'\"'") => 3,
            '"' => string_len(rest),
            ':' if rest.starts_with("::") => 2,
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if !rest.starts_with("//") && !rest[..len].contains('"') {
            tokens.push(&rest[..len]);
        }
        rest = rest[len..].trim_start();
    }
    tokens
}

fn string_len(code: &str) -> usize {
    let mut chars = code.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '"' => return at + 1,
            _ => {}
        }
    }
    code.len()
}

/// Reads `a::{b, c::d as e}` from the front of `tokens`, as each name and its whole path.
fn path_tree(tokens: &mut &[&str], mut path: Segments, found: &mut Vec<(String, Segments)>) {
    let Some(&word) = tokens.split_off_first() else { return };
    if word == "{" {
        while tokens[0] != "}" {
            path_tree(tokens, path.clone(), found);
            *tokens = tokens.strip_prefix(&[","]).unwrap_or(tokens);
        }
        *tokens = &tokens[1..];
        return;
    }
    if word != "self" || path.is_empty() {
        path.push(word.to_owned());
    }
    match **tokens {
        ["::", ref rest @ ..] => {
            *tokens = rest;
            path_tree(tokens, path, found);
        }
        ["as", alias, ref rest @ ..] => {
            *tokens = rest;
            found.push((alias.to_owned(), path));
        }
        _ => found.push((path.last().unwrap().clone(), path)),
    }
}

impl SourceFile {
    fn read(name: &str, code: &str) -> Self {
        let mut file = Self { name: name.to_owned(), ..Self::default() };
        let tokens = tokens(code);
        let (mut rest, mut before) = (&tokens[..], "");
        while let [token, after @ ..] = rest {
            let mut found = Vec::new();
            if *token == "use" && after.get(1) == Some(&"::") {
                rest = after;
                path_tree(&mut rest, Vec::new(), &mut found);
                file.names.extend(found.clone());
                // What comes before `use` is `pub`, or the end of `pub(crate)`.
                if ["pub", ")"].contains(&before) {
                    found.clear();
                }
            } else if after.first() == Some(&"::") {
                path_tree(&mut rest, Vec::new(), &mut found);
            } else {
                rest = after;
            }
            file.paths.extend(found.into_iter().map(|(_, path)| path));
            before = token;
        }
        file
    }
}

/// Each file, by the path of its module.
struct Sources(BTreeMap<Segments, SourceFile>);

impl Sources {
    fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let module = |(name, code): (&str, &str)| {
            let segments = name.strip_suffix(".rs")?.split('/').filter(|segment| !["mod", "lib"].contains(segment));
            Some((segments.map(str::to_owned).collect(), SourceFile::read(name, code)))
        };
        Self(files.into_iter().filter_map(module).collect())
    }

    fn of_this_crate() -> Self {
        let files = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        Self::of(files.iter().filter_map(|(name, bytes)| Some((name.as_str(), str::from_utf8(bytes).ok()?))))
    }

    /// The module that defines what a path names. For another crate's item, that is the module that names it.
    fn resolve(&self, module: &[String], path: &[String]) -> Segments {
        let Some((first, rest)) = path.split_first() else { return module.to_vec() };
        let child = [module, std::slice::from_ref(first)].concat();
        match (first.as_str(), self.0[module].names.get(first)) {
            ("crate", _) => self.resolve(&[], rest),
            ("super", _) => self.resolve(&module[..module.len().saturating_sub(1)], rest),
            ("self", _) => self.resolve(module, rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            (_, Some(origin)) if origin[0] != *first => self.resolve(module, &[origin, rest].concat()),
            _ => module.to_vec(),
        }
    }

    /// Each file with each other file that it imports.
    fn imports(&self) -> BTreeSet<(&str, &str)> {
        let mut imports = BTreeSet::new();
        for (module, file) in &self.0 {
            let others = file.paths.iter().map(|path| self.resolve(module, path)).filter(|other| other != module);
            imports.extend(others.map(|other| (file.name.as_str(), self.0[&other].name.as_str())));
        }
        imports
    }

    fn circles(&self) -> Vec<(&str, &str)> {
        let imports = self.imports();
        imports
            .iter()
            .copied()
            .filter(|&(first, second)| first < second && imports.contains(&(second, first)))
            .collect()
    }
}

#[test]
fn imports_are_followed_through_lists_aliases_and_parent_modules() {
    let sources = Sources::of([
        ("lib.rs", "mod a; mod d;"),
        ("a/mod.rs", "mod b; mod c; pub(crate) use b::B; pub use self::c::{C as Renamed};"),
        (
            "a/b.rs",
            "use std::{fmt, io}; use super::Renamed; // use crate::d::D;\nconst S: &str = \"\\\" crate::d::D\";",
        ),
        ("a/c.rs", "fn f() { crate::a::B::new::<u8>('\"'); crate::d::g() }"),
        ("d.rs", "use crate::{a::{self, B}}; fn g() { a::Renamed }\n#[cfg(test)]\nmod tests { use super::*; }"),
    ]);
    assert_eq!(sources.circles(), [("a/b.rs", "a/c.rs"), ("a/c.rs", "d.rs")]);
}

#[test]
fn no_two_files_import_each_other() {
    let sources = Sources::of_this_crate();
    assert!(sources.imports().contains(&("publish/swap.rs", "publish/foreign.rs")));
    let circles: Vec<String> =
        sources.circles().iter().map(|(first, second)| format!("{first} and {second}")).collect();
    assert!(circles.is_empty(), "move what these share into a file of its own: {circles:#?}");
}

#[test]
fn reports_and_steps_know_nothing_of_plans_runs_or_models() {
    let is_in = |file: &str, modules: &[&str]| modules.contains(&file.split(['/', '.']).next().unwrap());
    let sources = Sources::of_this_crate();
    let mut imports = sources.imports();
    imports.retain(|(file, _)| is_in(file, &["report", "shape"]));
    assert!(!imports.is_empty());
    imports.retain(|(_, imported)| is_in(imported, &["plan", "run", "models"]));
    assert!(imports.is_empty(), "{imports:#?}");
}
