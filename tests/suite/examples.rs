//! Runs the examples in the README and in `docs`. Each page gets an empty folder, and its blocks run in order.
//!
//! | a block's opening fence | what is done with it |
//! |---|---|
//! | `toml` | It is saved as `scenarios/example.toml`, and built. |
//! | `toml NAME.toml` | The same, under that name. |
//! | `toml check` | It is only checked, since it would take long to build. |
//! | `toml part` | It is a fragment, and need only be TOML. |
//! | `csv NAME.csv`, or any other with a file's name | It is saved before the page runs. |
//! | `csv output/NAME/TABLE.csv` | It is compared with that file. |
//! | `console` | Each line after `$ ` runs in `sh`, and must print what follows it. |
//! | `sh` | Each line that starts with `oddsmith` runs, and must succeed. |
//! | `sh no-run` | Only its commands and flags are checked. |
//!
//! In what is compared, a line `…` or `...` stands for any lines, and `…` at the end for the rest of a line.

use std::fs;
use std::path::Path;
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{BINARY, Project, Ran};

struct Block {
    line: usize,
    language: String,
    /// The words after the language.
    options: Vec<String>,
    text: String,
}

impl Block {
    fn has(&self, option: &str) -> bool {
        self.options.iter().any(|own| own == option)
    }

    fn file(&self) -> Option<&str> {
        self.options.iter().map(String::as_str).find(|option| option.contains('.'))
    }

    fn output_file(&self) -> Option<&str> {
        self.file().filter(|file| file.starts_with("output/"))
    }
}

fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut events = Parser::new(page).into_offset_iter();
    while let Some((event, bytes)) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))) = event else { continue };
        let mut text = String::new();
        while let Some((Event::Text(more), _)) = events.next() {
            text.push_str(&more);
        }
        let mut words = fence.split_whitespace().map(str::to_owned);
        let line = 1 + page[..bytes.start].matches('\n').count();
        blocks.push(Block { line, language: words.next().unwrap_or_default(), options: words.collect(), text });
    }
    blocks
}

fn lines_match(shown: &[&str], found: &[&str]) -> bool {
    match (shown, found) {
        ([], _) => found.is_empty(),
        (["…" | "...", later @ ..], _) => (0..=found.len()).any(|skipped| lines_match(later, &found[skipped..])),
        (_, []) => false,
        ([line, later @ ..], [first, rest @ ..]) => {
            let is_same = line.strip_suffix('…').map_or(line == first, |start| first.starts_with(start));
            is_same && lines_match(later, rest)
        }
    }
}

type Outcome = Result<(), String>;

fn compare(shown: &str, found: &str) -> Outcome {
    let [shown_lines, found_lines] = [shown, found].map(|text| text.lines().map(str::trim_end).collect::<Vec<_>>());
    if lines_match(&shown_lines, &found_lines) { Ok(()) } else { Err(format!("it should show:\n{found}")) }
}

fn shell(project: &Project, line: &str) -> Ran {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    Ran::of(Command::new("sh").args(["-c", line]).env("PATH", path).current_dir(project.path("")), b"")
}

fn succeed(project: &Project, line: &str) -> Outcome {
    let ran = shell(project, line);
    if ran.code == Some(0) { Ok(()) } else { Err(format!("`{line}` failed:\n{}", ran.err)) }
}

fn run_scenario(project: &Project, block: &Block) -> Outcome {
    if block.has("part") {
        return block.text.parse::<toml::Table>().map(drop).map_err(|error| error.to_string());
    }
    let file = block.file().unwrap_or("scenarios/example.toml");
    project.write(file, &block.text);
    succeed(project, &format!("oddsmith {} {file}", if block.has("check") { "check" } else { "build" }))
}

fn run_session(project: &Project, block: &Block) -> Outcome {
    for exchange in format!("\n{}", block.text.replace("\\\n", "")).split("\n$ ").skip(1) {
        let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let ran = shell(project, line);
        if (ran.code == Some(0)) == shown.lines().any(|line| line.starts_with("error")) {
            return Err(format!("`{line}` exits with {:?}:\n{}", ran.code, ran.err));
        }
        // A slow machine also prints how far it has come.
        let messages: String = ran.err.split_inclusive('\n').filter(|line| !line.contains("% done")).collect();
        compare(shown.trim_end(), &(ran.out + &messages))?;
    }
    Ok(())
}

fn run_commands(project: &Project, block: &Block) -> Outcome {
    for line in block.text.replace("\\\n", "").lines().filter(|line| line.starts_with("oddsmith ")) {
        // The help comes last, so that whatever is wrong before it is refused.
        let only_parse = if block.has("no-run") { r#"oddsmith() { command oddsmith "$@" --help; }; "# } else { "" };
        succeed(project, &format!("{only_parse}{line}"))?;
    }
    Ok(())
}

fn run(project: &Project, block: &Block) -> Outcome {
    if let Some(file) = block.output_file() {
        return compare(&block.text, &fs::read_to_string(project.path(file)).map_err(|error| error.to_string())?);
    }
    match block.language.as_str() {
        "toml" => run_scenario(project, block),
        "console" => run_session(project, block),
        "sh" => run_commands(project, block),
        _ => Ok(()),
    }
}

/// What is wrong with a page's examples, each with its line.
fn faults(page: &str) -> Vec<String> {
    let (project, blocks) = (Project::empty(), blocks(page));
    for block in blocks.iter().filter(|block| block.output_file().is_none()) {
        if let Some(file) = block.file() {
            project.write(file, &block.text);
        }
    }
    blocks.iter().filter_map(|block| Some(format!("{}: {}", block.line, run(&project, block).err()?))).collect()
}

#[test]
fn every_example_does_what_its_page_says() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [root.to_owned(), root.join("docs")].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "md"));
    // To run one page alone, name it: `PAGE=cluster.md cargo test examples`.
    let only = std::env::var("PAGE").unwrap_or_default();

    let (mut examples, mut found) = (0, Vec::new());
    for path in pages.filter(|path| path.ends_with(&only)) {
        let page = fs::read_to_string(&path).unwrap();
        examples += blocks(&page).len();
        found.extend(faults(&page).iter().map(|fault| format!("{}:{fault}", path.display())));
    }
    assert!(examples > 0 && found.is_empty(), "{}", found.join("\n\n"));
}

#[test]
fn a_wrong_example_of_each_kind_is_caught() {
    let table = "oddsmith table dealer upcard=A --columns bust --decimals 2";
    let scenario = "[[table]]\nname = 't'\nmodel = 'dealer'\ncolumns = ['bust']\ndecimals = 2";
    for (fence, right, wrong) in [
        ("toml", scenario, "[[table]]\nname = 't'\nmodel = 'dealer'\nexpect = [{ values = { bust = 0 } }]"),
        ("toml check", scenario, "[[table]]"),
        ("toml part", "decimals = 2", "decimals ="),
        ("csv output/example/t.csv", "upcard,bust\n…\nA,0.1…", "upcard,bust\n…\nA,0.2…"),
        ("console", &format!("$ {table}\nupcard,bust\nA,0.17"), &format!("$ {table}\nupcard,bust")),
        ("console", "$ oddsmith table deeler\nerror: …\n…", "$ oddsmith table deeler\n…"),
        ("sh", table, "oddsmith table deeler"),
        ("sh no-run", "oddsmith build gone.toml --force", "oddsmith build gone.toml --forse"),
    ] {
        let page = |text: &str| format!("```toml\n{scenario}\n```\n\n```{fence}\n{text}\n```\n");
        assert_eq!(faults(&page(right)), [""; 0]);
        assert_eq!(faults(&page(wrong)).len(), 1, "{wrong}");
    }
}
