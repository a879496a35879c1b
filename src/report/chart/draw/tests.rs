//! Draws diagrams that come from no table, so that nothing here changes with a model's words.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

use super::{Extents, Layout, narrow_layout, paint, wide_layout};
use crate::report::chart::diagram::{
    ChartAxis, Colour, Diagram, DiagramKind, ErrorBar, Key, KeyEntry, Panel, Reference, Scale, Series,
};
use crate::report::chart::ink::{Raster, svg};

const KINDS: [DiagramKind; 6] = [
    DiagramKind::Line,
    DiagramKind::Scatter,
    DiagramKind::Bars,
    DiagramKind::StackedBars,
    DiagramKind::Shades { percent: true },
    DiagramKind::Words,
];

/// How much a sample diagram holds.
#[derive(Clone, Copy, Debug)]
struct Amounts {
    slots: usize,
    /// Series, or a heatmap's rows.
    groups: usize,
    panels: usize,
    /// How many words pad each name.
    padding: usize,
}

fn sample(kind: DiagramKind, Amounts { slots, groups, panels, padding }: Amounts) -> Diagram {
    let names = |what: &str, count: usize| -> Vec<String> {
        (1..=count).map(|number| format!("{what} {}{number}", "lengthy ".repeat(padding))).collect()
    };
    let value = |slot: usize, group: usize| ((7 * slot + 5 * group) % 13 + 1) as f64 / 17.0;
    let series = |group: usize| Series {
        points: (0..slots).map(|slot| (slot as f64, value(slot, group))).collect(),
        simulated: vec![ErrorBar { x: 0.0, mean: value(0, group) + 0.01, stderr: 0.01 }],
    };
    let cell = |index: usize| if kind == DiagramKind::Words { (index % groups) as f64 } else { value(index, 0) - 0.2 };
    let panel = |title: String| Panel {
        title: if panels > 1 { title } else { String::new() },
        series: if kind.is_heatmap() { Vec::new() } else { (0..groups).map(series).collect() },
        cells: if kind.is_heatmap() { (0..slots * groups).map(cell).collect() } else { Vec::new() },
    };
    let entry = |(index, name): (usize, String)| KeyEntry {
        name,
        code: index.to_string(),
        meaning: String::new(),
        colour: Colour::Nth(index),
    };
    let x_scale = match kind {
        DiagramKind::Scatter => Scale::Numbers { percent: false, log: false },
        _ => Scale::Names(names("Game", slots)),
    };
    let y_scale = match kind {
        _ if kind.is_heatmap() => Scale::Names(names("Row", groups)),
        _ => Scale::Numbers { percent: true, log: kind == DiagramKind::Scatter },
    };
    let entries = names("Shoe", groups).into_iter().enumerate().map(entry).collect();
    Diagram {
        title: "A sample".to_owned(),
        subtitle: "6 decks · blackjack pays 3:2".to_owned(),
        kind,
        x: ChartAxis { title: "Game".to_owned(), scale: x_scale, reads_down: true },
        y: ChartAxis { title: "Chance".to_owned(), scale: y_scale, reads_down: kind.is_heatmap() },
        key: Key { title: "Shoe".to_owned(), note: String::new(), entries },
        panels: names("Panel", panels).into_iter().map(panel).collect(),
        references: vec![Reference { is_on_x: false, at: 0.5, label: "even chances".to_owned() }],
    }
}

/// The SVG, and the size of its smallest text.
fn as_svg(diagram: &Diagram, layout: &Layout) -> (String, f64) {
    let mut smallest = None;
    let file = svg(layout.size(), "", "", |surface| {
        smallest = paint(surface, diagram, &Extents::of(diagram), layout).smallest
    });
    (file, smallest.unwrap())
}

fn random_diagrams(count: usize) -> impl Iterator<Item = (Amounts, Diagram)> {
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
    for (amounts, diagram) in
        random_diagrams(120).filter(|(amounts, _)| amounts.slots * amounts.groups * amounts.panels <= 270)
    {
        let layout = wide_layout(&diagram, &Extents::of(&diagram), None);
        assert!(layout.unlabelled() == 0 && !layout.has_cut_label(), "{amounts:?}");
        let (file, _) = as_svg(&diagram, &layout);
        if let Scale::Names(_) = diagram.x.scale {
            assert!(file.matches("\nGame").count() > amounts.slots, "{amounts:?}");
        }
    }
}

#[test]
fn no_text_of_a_narrow_picture_is_under_10_pixels_at_half_size() {
    let mut fitting_a_phone = 0;
    for (amounts, diagram) in random_diagrams(120) {
        if let Some(layout) = narrow_layout(&diagram, &Extents::of(&diagram)) {
            assert!(as_svg(&diagram, &layout).1 >= 20.0, "{amounts:?}");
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
        let diagram = sample(kind, Amounts { slots: 7, groups: 5, panels: 2, padding: 0 });
        let extents = Extents::of(&diagram);
        let layout = wide_layout(&diagram, &extents, Some((900, 600)));
        let mut raster = Raster::new(layout.size()).unwrap();
        paint(&mut raster, &diagram, &extents, &layout);
        digest.update(raster.into_png().unwrap());
        digest.update(as_svg(&diagram, &layout).0);
    }
    let hex: String = digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "6030dc421540afa6");
}
