//! Makes a diagram's files, and says what fell short in them.

use super::alt;
use super::diagram::{Diagram, Scale};
use super::draw::{Extents, Layout, narrow_layout, paint, wide_layout};
use super::ink::{Raster, TextSeen, svg};
use crate::error::{Error, Fault, Result, counted, quoted};
use crate::report::view::Chart;

/// Labels smaller than this many pixels cannot be read.
const LEAST_LEGIBLE: f64 = 7.0;

/// A file's name and its bytes.
pub(crate) type File = (String, Vec<u8>);

/// What a page needs to know of a chart.
pub(crate) struct Drawn {
    pub(crate) name: String,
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
pub(super) fn render(
    diagram: &Diagram,
    chart: &Chart,
    with_svg: bool,
    remarks: &mut Vec<String>,
) -> Result<(Drawn, Vec<File>)> {
    let extents = Extents::of(diagram);
    let layout = wide_layout(diagram, &extents, chart.size);
    let as_png =
        |layout: &Layout, suffix: &str| png(diagram, &extents, layout, chart, format!("{}{suffix}.png", chart.name));
    // No chart's name can hold an `@`, so this name is never taken.
    let for_phones = || narrow_layout(diagram, &extents).map(|layout| as_png(&layout, "@narrow")).transpose();
    let (wide, narrow) = rayon::join(|| as_png(&layout, ""), for_phones);

    let (wide, bytes, seen) = wide?;
    let mut files = vec![(wide.file.clone(), bytes)];
    let narrow = narrow?.map(|(picture, bytes, _)| {
        files.push((picture.file.clone(), bytes));
        picture
    });
    let alt = chart.alt.clone().unwrap_or_else(|| alt::describe(diagram));
    let svg = with_svg.then(|| {
        let text = svg(layout.size(), &diagram.title, &alt, |surface| drop(paint(surface, diagram, &extents, &layout)));
        let file = format!("{}.svg", chart.name);
        files.push((file.clone(), text.into_bytes()));
        file
    });

    remarks.extend(losses(diagram, &layout, chart));
    remarks.extend(text_faults(&seen));
    Ok((Drawn { name: chart.name.clone(), title: diagram.title.clone(), alt, wide, narrow, svg }, files))
}

fn png(
    diagram: &Diagram,
    extents: &Extents,
    layout: &Layout,
    chart: &Chart,
    file: String,
) -> Result<(Picture, Vec<u8>, TextSeen)> {
    let failed = |cause: &str| {
        Error::failed(Fault::new(format!("cannot draw {file}: {cause}"), "try a smaller `size`").at(&chart.span))
    };
    let mut raster = Raster::new(layout.size()).ok_or_else(|| failed("there is not enough memory"))?;
    let seen = paint(&mut raster, diagram, extents, layout);
    let bytes = raster.into_png().map_err(|cause| failed(&cause.to_string()))?;
    let smallest_text = seen.smallest.unwrap_or(layout.label_size());
    Ok((Picture { file, size: layout.size(), smallest_text }, bytes, seen))
}

/// A warning, if the picture is too small for all that it should show.
fn losses(diagram: &Diagram, layout: &Layout, chart: &Chart) -> Option<String> {
    let has_names = [&diagram.x, &diagram.y].iter().any(|axis| matches!(axis.scale, Scale::Names(_)));
    let loss = match layout.unlabelled() {
        0 if layout.has_cut_label() => "cuts some labels short".to_owned(),
        0 if has_names && layout.label_size() < LEAST_LEGIBLE => "makes its labels too small to read".to_owned(),
        0 if layout.hides_cells(diagram) => "has more columns or rows than pixels, and shows only some".to_owned(),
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

fn text_faults(seen: &TextSeen) -> impl Iterator<Item = String> {
    let missing: String = seen.missing_glyphs.iter().take(20).collect();
    let boxes =
        (!missing.is_empty()).then(|| format!("the font has no glyph for {missing}, so boxes stand in their place"));
    let backwards = seen.right_to_left.as_ref().map(|text| {
        format!(
            "{} runs right to left, but a PNG is drawn from left to right, so it reads backwards; \
             add \"svg\" to `formats` for a picture in which it does not",
            quoted(text)
        )
    });
    boxes.into_iter().chain(backwards)
}
