use super::shoe::{self, PARAMETERS, UPCARD, can_show, draws_under, peek, shoe, soft_17};
use super::{Cache, Cost, Model, Trials, set_mean, set_share};
use crate::error::Fault;
use crate::games::blackjack::{
    BLACKJACK, BUST, Dealer, ENDINGS, Endings, LANES, MOST_CARDS, RANKS, Rank, Shoe, Sizes, Soft17,
};
use crate::play::cards::{Pack, card};
use crate::play::dealer::Ends;
use crate::play::{Estimate, Tally};
use crate::table::{Cell, Declaration, Domain, Job, Output, Parameter, Point, RowMut, Unit, Wanted};

const EXPECTED_CARDS: usize = ENDINGS;

const OUTPUTS: &[Output] = &[
    Output::new("total_17", "Stands on 17", "The chance that the dealer ends on 17.", Unit::Chance),
    Output::new("total_18", "Stands on 18", "The chance that the dealer ends on 18.", Unit::Chance),
    Output::new("total_19", "Stands on 19", "The chance that the dealer ends on 19.", Unit::Chance),
    Output::new("total_20", "Stands on 20", "The chance that the dealer ends on 20.", Unit::Chance),
    Output::new(
        "total_21",
        "Stands on 21",
        "The chance that the dealer ends on 21 with three cards or more.",
        Unit::Chance,
    ),
    Output::new(
        "blackjack",
        "Dealer blackjack",
        "The chance of a dealer blackjack; 0 under a peek, which has ruled it out.",
        Unit::Chance,
    ),
    Output::new("bust", "Dealer busts", "The chance that the dealer goes over 21.", Unit::Chance),
    Output::new(
        "expected_cards",
        "Expected cards",
        "The mean size of the dealer's final hand, with the upcard.",
        Unit::Mean,
    ),
];

static BY_UPCARD: Declaration = Declaration {
    name: "dealer",
    about: "How the blackjack dealer's hand ends, given the upcard. Under a peek, also given that it is no blackjack.",
    parameters: &PARAMETERS,
    keys: &[UPCARD],
    outputs: OUTPUTS,
};

static OVERALL: Declaration = Declaration {
    name: "dealer-overall",
    about: "How the dealer's hand ends, over all deals. Under a peek, over the deals without a dealer blackjack.",
    parameters: &PARAMETERS,
    keys: &[],
    outputs: OUTPUTS,
};

static BY_CARDS: Declaration = Declaration {
    name: "dealer-cards",
    about: "How many cards the dealer ends with, given the upcard. Under a peek, also given that it is no blackjack.",
    parameters: &PARAMETERS,
    keys: &[
        UPCARD,
        Parameter::new(
            "cards",
            "Cards in the final hand",
            "The size of the dealer's final hand.",
            Domain::Whole { least: 2, most: MOST_CARDS as i64 },
        ),
    ],
    outputs: &[
        Output::new(
            "chance",
            "Chance of this many cards",
            "The chance that the dealer ends with this many cards.",
            Unit::Chance,
        ),
        Output::new(
            "bust",
            "Busts with this many cards",
            "The chance that the dealer ends with this many cards and is bust.",
            Unit::Chance,
        ),
    ],
};

fn check(point: Point) -> Result<(), Fault> {
    shoe::check(point, 17, "the dealer's hand")
}

fn upcards(point: Point) -> impl Iterator<Item = Rank> {
    let (shoe, peek) = (shoe(point), peek(point));
    (0..RANKS).filter(move |&upcard| can_show(&shoe, upcard, peek))
}

/// One shoe's share of a run of the kernel.
struct Lane<'a> {
    place: usize,
    shoe: Shoe,
    peek: bool,
    endings: &'a Endings,
    sizes: Option<&'a Sizes>,
}

impl Lane<'_> {
    /// The chance, given the upcard, of the deals that the figures are about.
    fn counted_deals(&self, upcard: Rank) -> f64 {
        if self.peek { self.shoe.blackjack_chances(upcard).1 } else { 1.0 }
    }

    /// The chances of ending with `size` cards, and of busting with them, among the counted deals or not.
    fn with_size(&self, upcard: Rank, size: usize) -> [f64; 2] {
        let (stands, busts) = self.sizes.map_or((0.0, 0.0), |sizes| sizes.chances(self.place, upcard, size));
        let blackjack = if size == 2 && !self.peek { self.shoe.blackjack_chances(upcard).0 } else { 0.0 };
        [stands + busts + blackjack, busts]
    }

    /// Every result, jointly with the deal being a counted one.
    fn joint(&self, upcard: Rank) -> [f64; ENDINGS + 1] {
        std::array::from_fn(|output| match output {
            BLACKJACK if self.peek => 0.0,
            EXPECTED_CARDS if self.sizes.is_none() => 0.0,
            EXPECTED_CARDS => (2..=MOST_CARDS).map(|size| size as f64 * self.with_size(upcard, size)[0]).sum(),
            ending => self.endings.chance(self.place, upcard, ending),
        })
    }
}

/// Runs the kernel on full sets of lanes, each of one soft-17 rule, and hands every job its lane.
fn in_lanes(
    jobs: &mut [Job],
    cache: &mut Cache,
    [with_endings, with_sizes]: [bool; 2],
    fill: impl Fn(&mut Job, &Lane),
) {
    let dealer = cache.dealer.get_or_insert_default();
    let mut endings = Endings::default();
    for rule in [Soft17::Stand, Soft17::Hit] {
        let mut alike: Vec<&mut Job> = jobs.iter_mut().filter(|job| soft_17(job.point) == rule).collect();
        for together in alike.chunks_mut(LANES) {
            let shoes: Vec<Shoe> = together.iter().map(|job| shoe(job.point)).collect();
            if with_endings {
                dealer.endings(rule, &shoes, &mut endings);
            }
            let sizes = with_sizes.then(|| dealer.sizes(rule, &shoes));
            for (place, job) in together.iter_mut().enumerate() {
                let peek = peek(job.point);
                fill(job, &Lane { place, shoe: shoes[place], peek, endings: &endings, sizes: sizes.as_ref() });
            }
        }
    }
}

fn play(point: Point, upcard: Option<Rank>, trials: &Trials) -> Ends {
    let mut pack = Pack::new(&shoe(point), upcard.as_slice(), trials.seed.stream(upcard.as_slice()));
    Ends::play(&mut pack, upcard.map(card), soft_17(point), peek(point), trials.count)
}

fn set_played_endings(row: &mut RowMut, ends: &Ends, trials: u64) {
    for ending in 0..ENDINGS {
        let hands = ends.count(|cards, total| match ending {
            BUST => total > 21,
            _ if (cards, total) == (2, 21) => ending == BLACKJACK,
            _ => ending < BLACKJACK && total == 17 + ending,
        });
        set_share(row, ending, Estimate::of_count(hands, trials));
    }
    let mut sizes = Tally::default();
    ends.kinds().for_each(|(cards, _, hands)| sizes.add_many(cards as f64, hands));
    set_mean(row, EXPECTED_CARDS, sizes.estimate(), (MOST_CARDS - 2) as f64);
}

fn draws_for_upcards(job: &mut Job) -> f64 {
    let (shoe, peek) = (shoe(job.point), peek(job.point));
    let mut upcards: Vec<Rank> = job.rows().map(|row| row.key(0)).collect();
    upcards.dedup();
    upcards.into_iter().map(|upcard| draws_under(&shoe, upcard, peek)).sum()
}

pub struct ByUpcard;

impl Model for ByUpcard {
    fn declaration(&self) -> &'static Declaration {
        &BY_UPCARD
    }

    fn most_rows(&self, _: Point, _: u64) -> Result<u64, Fault> {
        Ok(RANKS as u64)
    }

    fn check(&self, point: Point) -> Result<(), Fault> {
        check(point)
    }

    fn list_rows(&self, point: Point, add: &mut dyn FnMut(&[Cell])) {
        upcards(point).for_each(|upcard| add(&[Cell::whole(upcard)]));
    }

    fn cost(&self, _: Point) -> Cost {
        Cost { shared: 0.0, own: 1000.0 }
    }

    fn draws_per_trial(&self, job: &mut Job, _: &mut Cache) -> f64 {
        draws_for_upcards(job)
    }

    fn evaluate(&self, jobs: &mut [Job], wanted: Wanted, cache: &mut Cache) {
        in_lanes(jobs, cache, [true, wanted.has(EXPECTED_CARDS)], |job, lane| {
            for mut row in job.rows() {
                let counted = lane.counted_deals(row.key(0));
                row.set(lane.joint(row.key(0)).map(|joint| Cell::real(joint / counted)));
            }
        });
    }

    fn simulate(&self, job: &mut Job, trials: &Trials, _: &mut Cache) {
        let point = job.point;
        for mut row in job.rows() {
            let ends = play(point, Some(row.key(0)), trials);
            set_played_endings(&mut row, &ends, trials.count);
        }
    }
}

pub struct Overall;

impl Model for Overall {
    fn declaration(&self) -> &'static Declaration {
        &OVERALL
    }

    fn check(&self, point: Point) -> Result<(), Fault> {
        check(point)
    }

    fn cost(&self, _: Point) -> Cost {
        Cost { shared: 0.0, own: 1000.0 }
    }

    fn draws_per_trial(&self, _: &mut Job, _: &mut Cache) -> f64 {
        4.0
    }

    fn evaluate(&self, jobs: &mut [Job], wanted: Wanted, cache: &mut Cache) {
        in_lanes(jobs, cache, [true, wanted.has(EXPECTED_CARDS)], |job, lane| {
            let (mut totals, mut counted) = ([0.0; ENDINGS + 1], 0.0);
            for upcard in 0..RANKS {
                let cards = f64::from(lane.shoe.counts[upcard]);
                totals.iter_mut().zip(lane.joint(upcard)).for_each(|(total, joint)| *total += cards * joint);
                counted += cards * lane.counted_deals(upcard);
            }
            job.only_row().set(totals.map(|total| Cell::real(total / counted)));
        });
    }

    fn simulate(&self, job: &mut Job, trials: &Trials, _: &mut Cache) {
        let ends = play(job.point, None, trials);
        set_played_endings(&mut job.only_row(), &ends, trials.count);
    }
}

pub struct ByCards;

impl Model for ByCards {
    fn declaration(&self) -> &'static Declaration {
        &BY_CARDS
    }

    fn most_rows(&self, _: Point, _: u64) -> Result<u64, Fault> {
        Ok((RANKS * (MOST_CARDS - 1)) as u64)
    }

    fn check(&self, point: Point) -> Result<(), Fault> {
        check(point)
    }

    fn list_rows(&self, point: Point, add: &mut dyn FnMut(&[Cell])) {
        let shoe = shoe(point);
        let sizes = Dealer::default().sizes(soft_17(point), &[shoe]);
        let lane = Lane { place: 0, shoe, peek: peek(point), endings: &Endings::default(), sizes: Some(&sizes) };
        for upcard in upcards(point) {
            let possible = (2..=MOST_CARDS).filter(|&size| lane.with_size(upcard, size)[0] > 0.0);
            possible.for_each(|size| add(&[upcard, size].map(Cell::whole)));
        }
    }

    fn cost(&self, _: Point) -> Cost {
        Cost { shared: 0.0, own: 8000.0 }
    }

    fn draws_per_trial(&self, job: &mut Job, _: &mut Cache) -> f64 {
        draws_for_upcards(job)
    }

    fn evaluate(&self, jobs: &mut [Job], _: Wanted, cache: &mut Cache) {
        in_lanes(jobs, cache, [false, true], |job, lane| {
            for mut row in job.rows() {
                let counted = lane.counted_deals(row.key(0));
                row.set(lane.with_size(row.key(0), row.key(1)).map(|joint| Cell::real(joint / counted)));
            }
        });
    }

    fn simulate(&self, job: &mut Job, trials: &Trials, _: &mut Cache) {
        let (point, mut played) = (job.point, None);
        for mut row in job.rows() {
            let (upcard, size) = (row.key(0), row.key(1));
            played.take_if(|(under, _)| *under != upcard);
            let (_, ends) = played.get_or_insert_with(|| (upcard, play(point, Some(upcard), trials)));
            for (output, least_total) in [17, 22].into_iter().enumerate() {
                let hands = ends.count(|cards, total| cards == size && total >= least_total);
                set_share(&mut row, output, Estimate::of_count(hands, trials.count));
            }
        }
    }
}
