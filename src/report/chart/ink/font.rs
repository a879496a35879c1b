//! Measures and wraps text in the font that is built into the binary.

use std::sync::LazyLock;

use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor, TextStyle};
use ttf_parser::{Face, GlyphId};

static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()].map(|font| Face::parse(font, 0).expect("the font is sound"))
});

/// The height of a line, as a share of the font's size.
const LINE: f64 = 1.25;

/// No chart shows more of a text than this many characters from each end, so the rest is never measured.
const MOST_CHARACTERS: usize = 1000;

#[derive(Clone, Copy)]
pub(crate) struct Font {
    /// In pixels.
    pub(crate) size: f64,
    pub(crate) bold: bool,
    pub(crate) colour: RGBColor,
}

/// A text broken into lines.
#[derive(Clone, Default)]
pub(crate) struct Wrapped {
    /// With `\n` between the lines.
    pub(crate) text: String,
    pub(crate) width: f64,
    pub(crate) height: f64,
    /// Its middle had to give way to an ellipsis.
    pub(crate) is_cut: bool,
    /// A line ends within a word.
    pub(crate) splits_word: bool,
}

impl Font {
    pub(crate) fn line_height(self) -> f64 {
        self.size * LINE
    }

    /// This font as plotters takes it. Only our back end reads the size, so it stays in real pixels.
    pub(crate) fn style(self) -> TextStyle<'static> {
        let weight = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::SansSerif, self.size, weight).color(&self.colour)
    }

    pub(super) fn face(self) -> &'static Face<'static> {
        &FACES[usize::from(self.bold)]
    }

    /// Pixels for each unit of the font's outlines.
    pub(super) fn scale(self) -> f64 {
        self.size / f64::from(self.face().units_per_em())
    }

    pub(super) fn has(self, c: char) -> bool {
        self.face().glyph_index(c).is_some()
    }

    /// The font's first glyph, an empty box, stands in for any that it lacks.
    pub(super) fn glyph(self, c: char) -> GlyphId {
        self.face().glyph_index(c).unwrap_or_default()
    }

    pub(super) fn advance(self, c: char) -> f64 {
        f64::from(self.face().glyph_hor_advance(self.glyph(c)).unwrap_or(0)) * self.scale()
    }

    /// The width of one line.
    pub(crate) fn width(self, line: &str) -> f64 {
        line.chars().map(|c| self.advance(c)).sum()
    }

    /// The text on one line, however wide.
    pub(crate) fn unwrapped(self, text: &str) -> Wrapped {
        self.wrap(text, f64::INFINITY, 1)
    }

    /// Breaks a text into lines, at spaces where it can. One that needs more than `most_lines` loses its middle,
    /// since names that begin alike often differ at the end.
    pub(crate) fn wrap(self, text: &str, width: f64, most_lines: usize) -> Wrapped {
        let characters = printable(text);
        let mut wrapped = Wrapped::default();
        let (mut lines, mut rest) = (Vec::<String>::new(), characters.as_slice());
        while !rest.is_empty() {
            let fitting = self.count_fitting(rest.iter(), width).max(1);
            if fitting < rest.len() && lines.len() + 1 >= most_lines {
                lines.push(self.without_middle(rest, width));
                wrapped.is_cut = true;
                break;
            }
            let end = match rest.get(..=fitting) {
                Some(overfull) => overfull.iter().rposition(|&c| c == ' '),
                None => Some(fitting),
            };
            wrapped.splits_word |= end.is_none();
            let (line, after) = rest.split_at(end.unwrap_or(fitting));
            lines.push(line.iter().collect());
            rest = after.strip_prefix(&[' ']).unwrap_or(after);
        }
        wrapped.width = lines.iter().map(|line| self.width(line)).fold(0.0, f64::max);
        wrapped.height = lines.len() as f64 * self.line_height();
        wrapped.text = lines.join("\n");
        wrapped
    }

    fn count_fitting<'a>(self, characters: impl Iterator<Item = &'a char>, width: f64) -> usize {
        // The slack lets a text fit in exactly the width that it was measured to have.
        let mut left = width + 0.01;
        let fits = |&&c: &&char| {
            left -= self.advance(c);
            left >= 0.0
        };
        characters.take_while(fits).count()
    }

    fn without_middle(self, characters: &[char], width: f64) -> String {
        let half = (width - self.advance('…')) / 2.0;
        let head = &characters[..self.count_fitting(characters.iter(), half)];
        let tail = &characters[characters.len() - self.count_fitting(characters.iter().rev(), half)..];
        head.iter().chain(&['…']).chain(tail).collect()
    }
}

/// The characters to draw, with one space between words. What XML cannot hold counts as a space.
fn printable(text: &str) -> Vec<char> {
    let head_end = text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |(at, _)| at);
    let tail_start = text.char_indices().nth_back(MOST_CHARACTERS).map_or(0, |(at, _)| at);
    let kept = if head_end < tail_start { &format!("{}…{}", &text[..head_end], &text[tail_start..]) } else { text };
    let is_space = |c: char| c == ' ' || c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let words: Vec<&str> = kept.split(is_space).filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().collect()
}
