//! Draws diagrams that come from no table, so that nothing here changes with a model's words.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

use super::canvas::Canvas;
use super::diagram::{
    ChartAxis, Colour, Diagram, DiagramKind, ErrorBar, Extent, Key, KeyEntry, NumberForm, Panel, Reference, Scale,
    Series,
};
use super::layout::{self, Layout};
use super::plot::paint;
use super::text::Typesetter;

const KINDS: [DiagramKind; 6] = [
    DiagramKind::Line,
    DiagramKind::Scatter,
    DiagramKind::Bars,
    DiagramKind::StackedBars,
    DiagramKind::Shades,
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
    let form = NumberForm { decimals: None, percent: true, mark: b'.' };
    let x_scale = match kind {
        DiagramKind::Scatter => Scale::Numbers { form: NumberForm { percent: false, ..form }, log: false },
        _ => Scale::Names(names("Game", slots)),
    };
    let y_scale = match kind {
        _ if kind.is_heatmap() => Scale::Names(names("Row", groups)),
        _ => Scale::Numbers { form, log: kind == DiagramKind::Scatter },
    };
    let entries = names("Shoe", groups).into_iter().enumerate().map(entry).collect();
    Diagram {
        title: "A sample".to_owned(),
        notes: vec!["6 decks · blackjack pays 3:2".to_owned()],
        kind,
        x: ChartAxis::new("Game".to_owned(), x_scale, true),
        y: ChartAxis::new("Chance".to_owned(), y_scale, kind.is_heatmap()),
        key: Key { title: "Shoe".to_owned(), entries },
        panels: names("Panel", panels).into_iter().map(panel).collect(),
        references: vec![Reference { is_on_x: false, at: 0.5, label: "even chances".to_owned() }],
        form,
        values: Extent::NOTHING,
        longest_values: [0.0; 4],
    }
    .measured()
}

fn painted(layout: &Layout) -> Canvas {
    let mut canvas = Canvas::new(layout.size(), true).unwrap();
    paint(&mut canvas, layout);
    canvas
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
#[ignore = "slow"]
fn with_no_size_every_label_is_drawn_whole() {
    let typesetter = Typesetter::new(None, "en").unwrap();
    for (amounts, diagram) in random_diagrams(120).filter(|(own, _)| own.slots * own.groups * own.panels <= 270) {
        let layout = layout::wide(&diagram, &typesetter, None);
        assert!(layout.unlabelled() == 0 && !layout.has_cut_label(), "{amounts:?}");
        if let Scale::Names(_) = diagram.x.scale {
            assert!(
                painted(&layout).svg("", "", "en").unwrap().matches(">Game").count() > amounts.slots,
                "{amounts:?}"
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn no_text_of_a_narrow_picture_is_under_10_pixels_at_half_size() {
    let (typesetter, mut fitting_a_phone) = (Typesetter::new(None, "en").unwrap(), 0);
    for (amounts, diagram) in random_diagrams(120) {
        if let Some(layout) = layout::narrow(&diagram, &typesetter) {
            assert!(painted(&layout).smallest_text >= 20.0, "{amounts:?}");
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
        let mut canvas = painted(&layout::wide(&diagram, &Typesetter::new(None, "en").unwrap(), Some((900, 600))));
        digest.update(canvas.svg("", "", "en").unwrap());
        digest.update(canvas.png().unwrap());
    }
    let hex: String = digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "f1810bab5186ded9");
}
