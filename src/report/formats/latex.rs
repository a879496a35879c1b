//! A table in LaTeX, to `\input`. It needs `booktabs` alone, and is no float, so it may be put inside one.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::markup::{Block, wrapped};
use crate::report::reader::{Extent, Part, spans};
use crate::report::words::ReaderCell;

/// A `tabular` cannot break, so a longer table is cut into several, each with its headings.
const LINES_ON_A_PAGE: f64 = 36.0;

/// A row with a fraction takes this much of a line more than others do.
const FOR_A_FRACTION: f64 = 0.3;

/// The characters on a line of an article at the normal size.
const LINE: usize = 66;

/// A cell with more characters than this wraps.
const WIDEST_CELL: usize = 36;

/// Sets a character that the document's fonts may lack. pdfLaTeX would stop at one, so it gets the code point.
const CHARACTER_MACRO: &str = r"\providecommand{\oddsmithchar}[2]{\ifdefined\Umathchar#1\else
  \ifcsname u8:\detokenize{#1}\endcsname
    {\ifnum\pdfstrcmp{\encodingdefault}{OT1}=0 \fontencoding{T1}\selectfont\fi#1}%
  \else[U+#2]\fi\fi}";

/// The letters beyond ASCII that every font encoding has.
const ALWAYS_SET: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ‘’“”–—…";

const FOOT: &str = "\\bottomrule\n\\end{tabular}\n\\end{center}\n";

pub(super) fn latex(out: &mut dyn Write, block: Block) -> io::Result<()> {
    match block {
        Block::Title(title) => {
            writeln!(out, "% Needs \\usepackage{{booktabs}}.\n{CHARACTER_MACRO}")?;
            writeln!(out, r"\par\bigskip\noindent\textbf{{{}}}\par\nopagebreak", escaped(title))
        }
        Block::Heading(text) => writeln!(out, "\n\\medskip\\noindent\\textit{{{}}}\\par\\nopagebreak", escaped(text)),
        Block::Paragraph(pieces) => {
            // On paper a link has to show its address, which may then break at a slash.
            let printed = pieces.iter().map(|piece| {
                let text = escaped(&piece.with_address());
                if piece.address.is_some() { text.replace('/', r"/\allowbreak{}") } else { text }
            });
            writeln!(out, r"{{\small\raggedright\noindent {}\par}}", printed.collect::<String>())
        }
        Block::Rows(part) => {
            let (head, mut lines) = (head(part), 0.0);
            out.write_all(head.as_bytes())?;
            part.each_row(|row| {
                let has_fraction = row.iter().any(|cell| cell.fraction().is_some());
                let (room, more) = if has_fraction { ("[2pt]", FOR_A_FRACTION) } else { ("", 0.0) };
                let longest = row.iter().map(|cell| cell.text.chars().count()).fold(1, usize::max);
                let height = longest.div_ceil(WIDEST_CELL) as f64 + more;
                if lines > 0.0 && lines + height > LINES_ON_A_PAGE {
                    write!(out, "{FOOT}{head}")?;
                    lines = 0.0;
                }
                lines += height;
                writeln!(out, r"{} \\{room}", row.iter().copied().map(cell).collect::<Vec<_>>().join(" & "))
            })?;
            out.write_all(FOOT.as_bytes())
        }
    }
}

fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => safe.extend(['\\', letter]),
            '\\' => safe.push_str(r"\textbackslash{}"),
            '~' => safe.push_str(r"\textasciitilde{}"),
            '^' => safe.push_str(r"\textasciicircum{}"),
            '<' => safe.push_str(r"\textless{}"),
            '>' => safe.push_str(r"\textgreater{}"),
            '|' => safe.push_str(r"\textbar{}"),
            '`' => safe.push_str(r"\textasciigrave{}"),
            '"' => safe.push_str(r"\texttt{\char34}"),
            // At the start of a row, these would be read as part of the `\\` before it.
            '[' | '*' => safe.extend(['{', letter, '}']),
            // Two of these would join into a dash or a quotation mark.
            '-' | '\'' | ',' if letters.peek() == Some(&letter) => safe.extend([letter, '{', '}']),
            _ if letter.is_control() || letter.is_whitespace() => safe.push(' '),
            _ if letter.is_ascii() || ALWAYS_SET.contains(letter) => safe.push(letter),
            _ => write!(safe, r"\oddsmithchar{{{letter}}}{{{:04X}}}", u32::from(letter)).expect("a string has room"),
        }
    }
    safe
}

/// Digits with a true minus sign, and a power of ten for an exponent.
fn number(text: &str) -> String {
    let (digits, percent) = text.strip_suffix('%').map_or((text, ""), |digits| (digits, r"\%"));
    let signed = |digits: &str| escaped(digits).replace('-', "$-$");
    match digits.rsplit_once('e').and_then(|(mantissa, power)| Some((mantissa, power.parse::<i32>().ok()?))) {
        Some((mantissa, power)) => format!(r"{}${{}}\times10^{{{power}}}${percent}", signed(mantissa)),
        None => signed(digits) + percent,
    }
}

fn cell(cell: &ReaderCell) -> String {
    match cell.fraction() {
        Some((sign, numerator, denominator)) if numerator.len().max(denominator.len()) <= WIDEST_CELL => {
            format!(r"${sign}\frac{{{numerator}}}{{{denominator}}}$")
        }
        // No line could hold it, so it runs on over several.
        Some(_) => {
            let runs = cell.text.as_bytes().chunks(10).map(|run| number(&String::from_utf8_lossy(run)));
            runs.collect::<Vec<_>>().join("\\allowbreak\n")
        }
        None if cell.is_number => number(&cell.text),
        None => escaped(&cell.text),
    }
}

/// All that comes before a table's first row.
fn head(part: &Part) -> String {
    let (mut columns, mut headings, mut width) = (String::new(), Vec::new(), 0);
    for (column, Extent { longest, .. }) in part.columns() {
        let side = if column.is_numeric { 'r' } else { 'l' };
        let cells = longest.min(WIDEST_CELL);
        let lines = wrapped(&column.heading, cells.max(10));
        width += 2 + lines.iter().map(|line| line.chars().count()).fold(cells, usize::max);
        columns += &if longest > WIDEST_CELL { format!("p{{{}em}}", WIDEST_CELL / 2 + 1) } else { side.to_string() };
        let lines: Vec<String> = lines.iter().map(|line| escaped(line)).collect();
        headings.push(match lines.as_slice() {
            [] | [_] => lines.concat(),
            _ => format!(r"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{}\end{{tabular}}", lines.join(r"\\")),
        });
    }
    let size = match width * 100 / LINE {
        ..=100 => "",
        101..=125 => r"\small\setlength{\tabcolsep}{4pt}",
        126..=145 => r"\footnotesize\setlength{\tabcolsep}{3pt}",
        _ => r"\scriptsize\setlength{\tabcolsep}{2pt}",
    };
    format!(
        "\\begin{{center}}{size}\\renewcommand{{\\arraystretch}}{{1.15}}\n\\begin{{tabular}}{{{columns}}}\n\
         \\toprule\n{}{} \\\\\n\\midrule\n",
        spanners(part),
        headings.join(" & ")
    )
}

fn spanners(part: &Part) -> String {
    let (mut cells, mut rules, mut first) = (Vec::new(), String::new(), 1);
    for (spanner, count) in spans(&part.columns().map(|(column, _)| column).collect::<Vec<_>>()) {
        cells.push(spanner.map_or(String::new(), |text| format!(r"\multicolumn{{{count}}}{{c}}{{{}}}", escaped(text))));
        if spanner.is_some() {
            rules += &format!(r"\cmidrule(lr){{{first}-{}}}", first + count - 1);
        }
        first += count;
    }
    if rules.is_empty() { rules } else { format!("{} \\\\\n{rules}\n", cells.join(" & ")) }
}
