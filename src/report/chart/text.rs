//! Shapes, measures and wraps text, in any script and either direction. cosmic-text does the work.
//!
//! A character comes from the built-in font, or else from the scenario's `font`, or else from an installed one. The
//! installed fonts are not even listed until a character needs them, so most charts depend on nothing outside.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use cosmic_text::fontdb::{Database, FaceInfo, Source};
use cosmic_text::skrifa::instance::Size;
use cosmic_text::skrifa::outline::DrawSettings;
use cosmic_text::skrifa::outline::pen::PathElement;
use cosmic_text::skrifa::{FontRef, MetadataProvider, Tag};
use cosmic_text::{
    Align, Attrs, AttrsList, Family, FontSystem, Hinting, LayoutGlyph, LayoutLine, ShapeGlyph, ShapeLine, Shaping,
    Weight, Wrap,
};
use rustc_hash::FxHashMap;
use tiny_skia::{Path, PathBuilder};

use super::canvas::Rgb;
use super::collect::refusal;
use crate::error::{Error, Fault, Result, quoted};
use crate::report::view::{Chart, FontFile};

pub(super) const FAMILY: &str = "DejaVu Sans";

/// The height of a line, as a share of the font's size.
const LINE: f64 = 1.25;

/// No chart shows more of a text than this many characters from each end, so the rest is never shaped.
const MOST_CHARACTERS: usize = 1000;

/// Shapes take a hundred times the room of their text, so they are forgotten after so many bytes of it.
const MOST_HELD: usize = 250_000;

static INSTALLED: LazyLock<Vec<FaceInfo>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts.faces().filter(|face| can_be_drawn(&fonts, face)).cloned().collect()
});

/// Only plain outlines can be drawn. A font of coloured pictures, as for emoji, would leave blanks.
fn can_be_drawn(fonts: &Database, face: &FaceInfo) -> bool {
    let is_plain = |font: FontRef| {
        let has = |table: &[u8; 4]| font.table_data(Tag::new(table)).is_some();
        font.outline_glyphs().format().is_some() && ![b"COLR", b"CBDT", b"sbix"].into_iter().any(has)
    };
    fonts.with_face_data(face.id, |bytes, index| FontRef::from_index(bytes, index).is_ok_and(is_plain)) == Some(true)
}

/// The fonts of one picture, and the texts that it has shaped.
pub(super) struct Typesetter {
    /// The built-in font and the scenario's.
    own: RefCell<FontSystem>,
    /// Those, under the same ids, and the installed ones.
    all: OnceCell<RefCell<FontSystem>>,
    /// Plain and bold. A shape serves for every size, and a layout tries each text many times.
    shaped: RefCell<[FxHashMap<String, Rc<ShapeLine>>; 2]>,
    /// The bytes of text shaped since those were last forgotten.
    held: Cell<usize>,
    /// The first character that no font has.
    missing: Cell<Option<char>>,
}

impl Typesetter {
    pub(super) fn new(font: Option<&FontFile>, language: &str) -> Result<Self> {
        let mut fonts = Database::new();
        for bytes in [dejavu::sans::regular(), dejavu::sans::bold()] {
            fonts.load_font_source(Source::Binary(Arc::new(bytes)));
        }
        if let Some(font) = font {
            let faces = fonts.load_font_source(Source::Binary(Arc::new(Arc::clone(&font.bytes))));
            if !faces.first().and_then(|&id| fonts.face(id)).is_some_and(|face| can_be_drawn(&fonts, face)) {
                let fix = "name a TrueType or OpenType file (.ttf, .otf or .ttc) that is not in colour";
                return Err(Error::input(Fault::new("this is not a font that charts can use", fix).at(&font.named_at)));
            }
        }
        // The report's language, and never the machine's, chooses between Chinese and Japanese forms.
        let own = RefCell::new(FontSystem::new_with_locale_and_db(language.to_owned(), fonts));
        Ok(Self { own, all: OnceCell::new(), shaped: RefCell::default(), held: Cell::new(0), missing: Cell::new(None) })
    }

    /// Refuses the chart if any text so far had a character that no font has.
    pub(super) fn check(&self, chart: &Chart) -> Result<()> {
        let Some(missing) = self.missing.get() else { return Ok(()) };
        let cause = format!("needs {} (U+{:04X}), which no font has", quoted(&missing.to_string()), u32::from(missing));
        Err(refusal(chart, &cause, "name a font that has it at the top of the scenario, as font = \"FILE.ttf\""))
    }

    /// Notes whether any font has a character, for [`Self::check`].
    pub(super) fn try_out(&self, character: char) {
        self.shape(&printable(&character.to_string()), false);
    }

    fn shape(&self, text: &str, bold: bool) -> Rc<ShapeLine> {
        let shaped = &mut self.shaped.borrow_mut()[usize::from(bold)];
        if let Some(line) = shaped.get(text) {
            return Rc::clone(line);
        }
        if self.held.replace(self.held.get() + text.len()) > MOST_HELD {
            shaped.clear();
            self.held.set(0);
        }
        let weight = if bold { Weight::BOLD } else { Weight::NORMAL };
        let mut styles = AttrsList::new(&Attrs::new().family(Family::Name(FAMILY)).weight(weight));
        let own = &mut *self.own.borrow_mut();
        let mut line = ShapeLine::new(own, text, &styles, Shaping::Advanced, 1);
        if self.missing.get().is_none() && glyphs(&line).any(is_missing) {
            // What was found keeps its font, which an installed one would otherwise come before.
            for glyph in glyphs(&line).filter(|glyph| !is_missing(glyph)) {
                let Some(face) = own.db().face(glyph.font_id) else { continue };
                let same = Attrs::new().family(Family::Name(&face.families[0].0)).weight(face.weight);
                styles.add_span(glyph.start..glyph.end, &same.style(face.style).stretch(face.stretch));
            }
            let all = self.all.get_or_init(|| {
                let mut fonts = own.db().clone();
                INSTALLED.iter().for_each(|face| _ = fonts.push_face_info(face.clone()));
                RefCell::new(FontSystem::new_with_locale_and_db(own.locale().to_owned(), fonts))
            });
            line = ShapeLine::new(&mut all.borrow_mut(), text, &styles, Shaping::Advanced, 1);
            // A cluster is a letter and its marks, of which the last is the likeliest to be lacking.
            let cluster = glyphs(&line).find(|glyph| is_missing(glyph)).map(|glyph| &text[glyph.start..glyph.end]);
            self.missing.set(cluster.and_then(|cluster| cluster.chars().next_back()));
        }
        Rc::clone(shaped.entry(text.to_owned()).or_insert(Rc::new(line)))
    }

    /// A glyph's outline, with y upwards from its baseline. A space has none.
    pub(super) fn outline(&self, glyph: &LayoutGlyph) -> Option<Path> {
        let fonts = self.all.get().unwrap_or(&self.own).borrow();
        fonts.db().with_face_data(glyph.font_id, |bytes, index| {
            let font = FontRef::from_index(bytes, index).ok()?;
            let weight = font.axes().location([("wght", f32::from(glyph.font_weight.0))]);
            let (mut elements, mut path) = (Vec::<PathElement>::new(), PathBuilder::new());
            let settings = DrawSettings::unhinted(Size::new(glyph.font_size), &weight);
            font.outline_glyphs().get(glyph.glyph_id.into())?.draw(settings, &mut elements).ok()?;
            elements.into_iter().for_each(|element| match element {
                PathElement::MoveTo { x, y } => path.move_to(x, y),
                PathElement::LineTo { x, y } => path.line_to(x, y),
                PathElement::QuadTo { cx0, cy0, x, y } => path.quad_to(cx0, cy0, x, y),
                PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => path.cubic_to(cx0, cy0, cx1, cy1, x, y),
                PathElement::Close => path.close(),
            });
            path.finish()
        })?
    }
}

fn glyphs(line: &ShapeLine) -> impl Iterator<Item = &ShapeGlyph> {
    line.spans.iter().flat_map(|span| &span.words).flat_map(|word| &word.glyphs)
}

/// Every font's first glyph is the box that stands for what it lacks.
fn is_missing(glyph: &ShapeGlyph) -> bool {
    glyph.glyph_id == 0
}

#[derive(Clone, Copy)]
pub(super) struct Font<'a> {
    pub(super) typesetter: &'a Typesetter,
    /// In pixels.
    pub(super) size: f64,
    pub(super) bold: bool,
    pub(super) colour: Rgb,
}

/// A text broken into lines, ready to draw.
#[derive(Clone)]
pub(super) struct Text<'a> {
    pub(super) font: Font<'a>,
    /// Each line's characters, in the order of reading, and its glyphs, placed from its left end.
    pub(super) lines: Vec<(String, LayoutLine)>,
    pub(super) is_right_to_left: bool,
    /// Its middle had to give way to an ellipsis.
    pub(super) is_cut: bool,
    /// A line ends within a word.
    pub(super) splits_word: bool,
}

impl Text<'_> {
    pub(super) fn width(&self) -> f64 {
        self.lines.iter().map(|(_, line)| f64::from(line.w)).fold(0.0, f64::max)
    }

    pub(super) fn height(&self) -> f64 {
        self.lines.len() as f64 * self.font.line_height()
    }
}

impl<'a> Font<'a> {
    pub(super) fn line_height(self) -> f64 {
        self.size * LINE
    }

    pub(super) fn width(self, text: &str) -> f64 {
        self.line(text).width()
    }

    /// The text on one line, however wide.
    pub(super) fn line(self, text: &str) -> Text<'a> {
        self.wrap(text, 1e6, 1)
    }

    /// Breaks a text into lines, between words where it can. One that needs more than `most_lines` loses its middle,
    /// since names that begin alike often differ at the end.
    pub(super) fn wrap(self, text: &str, width: f64, most_lines: usize) -> Text<'a> {
        let text = printable(text);
        let shaped = self.typesetter.shape(&text, self.bold);
        // The slack lets a text fit in exactly the width that it was measured to have.
        let room = width.max(0.0) as f32 + 0.01;
        let lay_out =
            |wrap| shaped.layout(self.size as f32, Some(room), wrap, Some(Align::Left), None, Hinting::Disabled);
        let mut lines = lay_out(Wrap::Word);
        let splits_word = lines.iter().any(|line| line.w > room);
        if splits_word {
            lines = lay_out(Wrap::WordOrGlyph);
        }
        let with_characters = |mut line: LayoutLine| {
            let left = line.glyphs.iter().map(|glyph| glyph.x).reduce(f32::min)?;
            line.glyphs.iter_mut().for_each(|glyph| glyph.x -= left);
            line.glyphs.sort_by_key(|glyph| glyph.start);
            let characters = text[line.glyphs.first()?.start..line.glyphs.last()?.end].trim();
            (!characters.is_empty()).then(|| (characters.to_owned(), line))
        };
        let mut lines: Vec<_> = lines.into_iter().filter_map(with_characters).collect();
        let is_cut = lines.len() > most_lines;
        if is_cut {
            let rest = lines.split_off(most_lines - 1);
            let glyphs = rest.iter().flat_map(|(_, line)| &line.glyphs);
            let half = (width - self.width("…")) / 2.0;
            let head = span_within(half, glyphs.clone()).map_or("", |(first, last)| &text[first.start..last.end]);
            let tail = span_within(half, glyphs.rev()).map_or("", |(last, first)| &text[first.start..last.end]);
            lines.extend(self.line(&format!("{head}…{tail}")).lines);
        }
        Text { font: self, lines, is_right_to_left: shaped.rtl, is_cut, splits_word }
    }

    /// Wraps a set of labels. Those that come out the same, as when their middles are cut, are numbered.
    pub(super) fn wrap_apart(self, texts: &[impl AsRef<str>], width: f64, most_lines: usize) -> Vec<Text<'a>> {
        let mut labels: Vec<Text> = texts.iter().map(|text| self.wrap(text.as_ref(), width, most_lines)).collect();
        let mut alike: FxHashMap<Vec<String>, Vec<usize>> = FxHashMap::default();
        for (index, label) in labels.iter().enumerate() {
            alike.entry(label.lines.iter().map(|(line, _)| line.clone()).collect()).or_default().push(index);
        }
        for indices in alike.values().filter(|indices| indices.len() > 1) {
            for (number, &index) in (1..).zip(indices) {
                labels[index] = self.wrap(&format!("{} ({number})", texts[index].as_ref()), width, most_lines);
            }
        }
        labels
    }
}

/// The first and the last of as many glyphs as fit in a width.
fn span_within<'g>(
    mut width: f64,
    glyphs: impl Iterator<Item = &'g LayoutGlyph>,
) -> Option<(&'g LayoutGlyph, &'g LayoutGlyph)> {
    let mut fitting = glyphs.take_while(|glyph| {
        width -= f64::from(glyph.w);
        width >= 0.0
    });
    let first = fitting.next()?;
    Some((first, fitting.last().unwrap_or(first)))
}

/// Whether a character counts as a space: it would start a new paragraph, or XML cannot hold it.
pub(super) fn is_space(c: char) -> bool {
    c.is_control() || matches!(c, ' ' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// The characters to draw, with one space between words.
fn printable(text: &str) -> String {
    let head_end = text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |(at, _)| at);
    let tail_start = text.char_indices().nth_back(MOST_CHARACTERS).map_or(0, |(at, _)| at);
    let kept = if head_end < tail_start { &format!("{}…{}", &text[..head_end], &text[tail_start..]) } else { text };
    kept.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
