//! Charts, as PNG and SVG files.
//!
//! | step | modules | gives |
//! |---|---|---|
//! | gather the rows that go by | `collect` | `Rows` |
//! | put them in order and in words | `compose`, `titles` | a `Diagram`, which knows no table |
//! | find room for every label | `layout`, `masthead`, `axis`, `text` | a `Layout` for each picture |
//! | draw that | `plot`, `style` | a `Canvas`, which saves itself |
//!
//! Only + − × ÷, square roots and `libm` are used, so that the bytes are the same on every machine.

mod axis;
mod canvas;
mod collect;
mod compose;
mod diagram;
mod layout;
mod masthead;
mod plot;
mod style;
mod text;
mod titles;

pub(crate) use collect::{Collector, check_size};

use self::canvas::Canvas;
use self::diagram::{Diagram, Scale};
use self::layout::Layout;
use self::text::Typesetter;
use crate::error::{Error, Fault, Result, counted};
use crate::report::view::{Chart, Outline, View};

/// The licence of the font in the binary, which must travel with it.
pub(crate) const FONT_NOTICE: &str = include_str!("../../../LICENSE-FONT");

/// Labels smaller than this many pixels cannot be read.
const LEAST_LEGIBLE: f64 = 7.0;

/// A file's name and its bytes.
type File = (String, Vec<u8>);

/// A chart, with its table and its report.
type Context<'a> = (&'a Outline, &'a View, &'a Chart);

/// What a page needs to know of a chart.
pub(crate) struct Drawn {
    pub(crate) title: String,
    /// What it shows, for readers who cannot see it.
    pub(crate) alt: String,
    pub(crate) wide: Picture,
    /// The same chart laid out for a phone, unless that could not hold every label.
    pub(crate) narrow: Option<Picture>,
    /// The name of its SVG file, if it has one.
    pub(crate) svg: Option<String>,
}

pub(crate) struct Picture {
    pub(crate) file: String,
    pub(crate) size: (u32, u32),
    /// The size of its smallest font, in its own pixels.
    pub(crate) smallest_text: f64,
}

/// `remarks` gets what the user should be warned of.
fn render(diagram: &Diagram, (outline, view, chart): Context, remarks: &mut Vec<String>) -> Result<(Drawn, Vec<File>)> {
    let (name, alt) = (&chart.name, chart.alt.clone().unwrap_or_else(|| diagram.in_words()));
    let svg = view.formats.contains(&super::formats::SVG).then(|| format!("{name}.svg"));
    let draw = |layout: Layout, file: String, svg: Option<&String>| {
        let (size, theme, fix) = (layout.size(), layout.format.theme, "try a smaller `size`");
        let failed =
            |cause: &str| Error::failed(Fault::new(format!("cannot draw {file}: {cause}"), fix).at(&chart.span));
        let mut canvas = Canvas::new(size, svg.is_some()).ok_or_else(|| failed("there is not enough memory"))?;
        plot::paint(&mut canvas, &layout);
        theme.label.typesetter.check(chart)?;
        let svg = svg.cloned().zip(canvas.svg(&diagram.title, &alt, &outline.language).map(String::into_bytes));
        let png = (file.clone(), canvas.png().map_err(|cause| failed(&cause.to_string()))?);
        Ok((Picture { file, size, smallest_text: theme.figure.size }, Vec::from_iter(svg.into_iter().chain([png]))))
    };
    let typesetter = || Typesetter::new(outline.font.as_ref(), &outline.language);
    let (wide, narrow): (Result<_>, Result<_>) = rayon::join(
        || {
            let typesetter = typesetter()?;
            let layout = layout::wide(diagram, &typesetter, chart.size);
            remarks.extend(losses(&layout, chart));
            draw(layout, format!("{name}.png"), svg.as_ref())
        },
        // No chart's name can hold an `@`, so this name is never taken.
        || layout::narrow(diagram, &typesetter()?).map(|own| draw(own, format!("{name}@narrow.png"), None)).transpose(),
    );
    let ((wide, mut files), (narrow, narrow_files)) = (wide?, narrow?.unzip());
    files.extend(narrow_files.into_iter().flatten());
    Ok((Drawn { title: diagram.title.clone(), alt, wide, narrow, svg }, files))
}

/// A warning, if the picture is too small for all that it should show.
fn losses(layout: &Layout, chart: &Chart) -> Option<String> {
    let (Diagram { kind, x, y, .. }, plot) = (layout.format.diagram, layout.plot());
    let has_names = [x, y].iter().any(|axis| matches!(axis.scale, Scale::Names(_)));
    let is_tiny = layout.format.theme.label.size < LEAST_LEGIBLE;
    let hides_cells = x.scale.slots() as f64 > plot.width() || y.scale.slots() as f64 > plot.height();
    let loss = match layout.unlabelled() {
        0 if layout.has_cut_label() => "cuts some labels short".to_owned(),
        0 if has_names && is_tiny => "makes its labels too small to read".to_owned(),
        0 if kind.is_heatmap() && hides_cells => "has more columns or rows than pixels, and shows only some".to_owned(),
        0 => return None,
        unlabelled => format!("leaves out {}", counted(unlabelled as u64, "label")),
    };
    let (width, height) = layout.size();
    let fix = match chart.size {
        Some(_) => "give it a larger `size`, or leave `size` out so that it can grow",
        None if layout.unlabelled() == 0 && layout.has_cut_label() => "use shorter labels",
        None => "that is the limit on a side, so narrow it with `where`, or split it in several",
    };
    Some(format!("at a size of {width} by {height} pixels, the chart {loss}; {fix}"))
}
