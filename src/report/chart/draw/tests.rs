//! Draws figures that come from no table, so that nothing here changes with a model's words.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

use super::{Extents, Layout, narrow_layout, paint, wide_layout};
use crate::report::chart::figure::{Axis, Colour, Entry, ErrorBar, Figure, Key, Kind, Panel, Reference, Scale, Series};
use crate::report::chart::ink::{Raster, svg};

const KINDS: [Kind; 6] =
    [Kind::Line, Kind::Scatter, Kind::Bars, Kind::StackedBars, Kind::Shades { percent: true }, Kind::Words];

/// How much a sample figure holds.
#[derive(Clone, Copy, Debug)]
struct Amounts {
    slots: usize,
    /// Series, or a heatmap's rows.
    groups: usize,
    panels: usize,
    /// How many words pad each name.
    padding: usize,
}

fn sample(kind: Kind, Amounts { slots, groups, panels, padding }: Amounts) -> Figure {
    let names = |what: &str, count: usize| -> Vec<String> {
        (1..=count).map(|number| format!("{what} {}{number}", "lengthy ".repeat(padding))).collect()
    };
    let value = |slot: usize, group: usize| ((7 * slot + 5 * group) % 13 + 1) as f64 / 17.0;
    let series = |group: usize| Series {
        points: (0..slots).map(|slot| (slot as f64, value(slot, group))).collect(),
        simulated: vec![ErrorBar { x: 0.0, mean: value(0, group) + 0.01, stderr: 0.01 }],
    };
    let cell = |index: usize| if kind == Kind::Words { (index % groups) as f64 } else { value(index, 0) - 0.2 };
    let panel = |title: String| Panel {
        title: if panels > 1 { title } else { String::new() },
        series: if kind.is_heatmap() { Vec::new() } else { (0..groups).map(series).collect() },
        cells: if kind.is_heatmap() { (0..slots * groups).map(cell).collect() } else { Vec::new() },
    };
    let entry = |(index, name): (usize, String)| Entry {
        name,
        code: index.to_string(),
        meaning: String::new(),
        colour: Colour::Nth(index),
    };
    let x_scale = match kind {
        Kind::Scatter => Scale::Numbers { percent: false, log: false },
        _ => Scale::Names(names("Game", slots)),
    };
    let y_scale = match kind {
        _ if kind.is_heatmap() => Scale::Names(names("Row", groups)),
        _ => Scale::Numbers { percent: true, log: kind == Kind::Scatter },
    };
    let entries = names("Shoe", groups).into_iter().enumerate().map(entry).collect();
    Figure {
        title: "A sample".to_owned(),
        subtitle: "6 decks · blackjack pays 3:2".to_owned(),
        kind,
        x: Axis { title: "Game".to_owned(), scale: x_scale, reads_down: true },
        y: Axis { title: "Chance".to_owned(), scale: y_scale, reads_down: kind.is_heatmap() },
        key: Key { title: "Shoe".to_owned(), note: String::new(), entries },
        panels: names("Panel", panels).into_iter().map(panel).collect(),
        references: vec![Reference { is_on_x: false, at: 0.5, label: "even chances".to_owned() }],
    }
}

/// The SVG, and the size of its smallest text.
fn as_svg(figure: &Figure, layout: &Layout) -> (String, f64) {
    let mut smallest = None;
    let file =
        svg(layout.size(), "", "", |surface| smallest = paint(surface, figure, &Extents::of(figure), layout).smallest);
    (file, smallest.unwrap())
}

fn random_figures(count: usize) -> impl Iterator<Item = (Amounts, Figure)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..count).map(move |index| {
        let mut pick = |options: [usize; 4]| options[random.next_u32() as usize % options.len()];
        let amounts = Amounts {
            slots: pick([1, 3, 10, 45]),
            groups: pick([1, 2, 3, 6]),
            panels: pick([1, 1, 2, 5]),
            padding: pick([0, 0, 2, 9]),
        };
        (amounts, sample(KINDS[index % KINDS.len()], amounts))
    })
}

#[test]
fn with_no_size_every_label_is_drawn_whole() {
    for (amounts, figure) in
        random_figures(120).filter(|(amounts, _)| amounts.slots * amounts.groups * amounts.panels <= 270)
    {
        let layout = wide_layout(&figure, &Extents::of(&figure), None);
        assert!(layout.unlabelled() == 0 && !layout.has_cut_label(), "{amounts:?}");
        let (file, _) = as_svg(&figure, &layout);
        if let Scale::Names(_) = figure.x.scale {
            assert!(file.matches("\nGame").count() > amounts.slots, "{amounts:?}");
        }
    }
}

#[test]
fn no_text_of_a_narrow_picture_is_under_10_pixels_at_half_size() {
    let mut fitting_a_phone = 0;
    for (amounts, figure) in random_figures(120) {
        if let Some(layout) = narrow_layout(&figure, &Extents::of(&figure)) {
            assert!(as_svg(&figure, &layout).1 >= 20.0, "{amounts:?}");
            fitting_a_phone += usize::from(layout.size().0 == 716);
        }
    }
    assert!(fitting_a_phone >= 80, "only {fitting_a_phone} need no scrolling");
}

/// The digest changes with any change of look, and must then be renewed. It must not differ between machines.
#[test]
fn the_bytes_are_the_same_on_every_machine() {
    let mut digest = Sha256::new();
    for kind in KINDS {
        let figure = sample(kind, Amounts { slots: 7, groups: 5, panels: 2, padding: 0 });
        let extents = Extents::of(&figure);
        let layout = wide_layout(&figure, &extents, Some((900, 600)));
        let mut raster = Raster::new(layout.size()).unwrap();
        paint(&mut raster, &figure, &extents, &layout);
        digest.update(raster.into_png().unwrap());
        digest.update(as_svg(&figure, &layout).0);
    }
    let hex: String = digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "c87364229f39d982");
}
