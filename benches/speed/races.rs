//! Each job beside its peer, on one core. Where our side is a command, its time includes starting
//! the process and writing the text.

use std::hint::black_box;
use std::path::Path;

use oddsmith::internal::blackjack::sim::Pack;
use oddsmith::internal::blackjack::{
    Count, Dealer, DealerEnding, DealerSums, Endings, LANES, RANKS, Shoe, ShoeLanes, Soft17, Summed, Upcards,
};
use oddsmith::internal::sim::Seed;

use crate::measure::{Desk, Side, assert_same, best_of, numbers, report, seconds, shown, time};
use crate::{farmer, plain_dice};

pub(crate) const ONE_GAME: &str = "table blackjack decks=6 --jobs 1";
pub(crate) const ALL_RULES: &str = "table blackjack decks=6 soft_17=stand,hit double_on=any,9_to_11,10_to_11,none \
    double_after_split=true,false split_hands=1..4 resplit_aces=false,true surrender=none,late,early \
    surrender_to_ace=true,false hit_split_aces=false,true peek=true,false --jobs 1";

/// Each side gives its seconds for one `unit` of the work.
pub(crate) fn race(rounds: usize, unit: &str, ours: Side, peer: Option<impl FnMut() -> f64>) {
    match peer {
        Some(mut peer) => {
            let [ours, peer] = best_of(rounds, [ours, &mut peer]);
            println!("  {} {unit}; the peer {}; {:.1} times as fast", shown(ours), shown(peer), peer / ours);
        }
        None => println!("  {} {unit}; no peer was given", shown(best_of(rounds, [ours])[0])),
    }
}

fn standing_on_17(upcards: Upcards) -> DealerSums {
    DealerSums { soft_17: Soft17::Stand, upcards, summed: Summed::UpTo21 }
}

pub(crate) fn dealer(desk: &Desk, peer: Option<&Path>) {
    let mut pack = Pack::new(&Shoe::decks(6), &[], Seed::new(1).stream(&[]));
    let depleted = |_| {
        pack.gather();
        (0..104).fold(Shoe::decks(6), |shoe, _| shoe.without(pack.deal(), 1).unwrap())
    };
    let shoes: Vec<Shoe> = (0..20_000).map(depleted).collect();
    let (mut dealer, mut ours) = (Dealer::default(), Vec::new());
    let mut endings = Endings::default();
    let mut sum = |shoes: &[Shoe], endings: &mut Endings| {
        dealer.endings(standing_on_17(Upcards::Each), 0, &ShoeLanes::of(shoes.iter().copied()), endings);
    };
    for together in shoes.chunks(LANES) {
        sum(together, &mut endings);
        for (lane, upcard) in (0..LANES).flat_map(|lane| (0..RANKS).map(move |upcard| (lane, upcard))) {
            let compared = DealerEnding::ALL.into_iter().filter(|&ending| ending != DealerEnding::TwentyTwo);
            let joint = compared.map(|ending| endings[ending.index()][upcard].0[lane]);
            ours.extend(joint.map(|chance| chance / together[lane].chance(upcard)));
        }
    }
    let peer = peer.map(|program| {
        || {
            let cases = shoes.iter().map(|shoe| shoe.counts.map(|count| count.to_string()).join(" "));
            let (seconds, theirs) = farmer::ask(desk, program, "dealer", cases);
            assert_same(&ours, &theirs, 1e-12);
            seconds / shoes.len() as f64
        }
    });
    let mut all = || shoes.chunks(LANES).for_each(|shoes| sum(shoes, black_box(&mut endings)));
    race(9, "a shoe", &mut || seconds(&mut all) / shoes.len() as f64, peer);
}

/// The peer's side for rows of our CSV that hold its seven rules first and the house edge last.
fn farmer_games<'a>(desk: &'a Desk, program: &'a Path, rows: Vec<String>) -> impl FnMut() -> f64 + 'a {
    move || {
        let cases = rows.iter().map(|row| row.split(',').take(7).collect::<Vec<_>>().join(","));
        let (seconds, theirs) = farmer::ask(desk, program, "game", cases);
        let ours: Vec<f64> = rows.iter().map(|row| row.rsplit(',').next().unwrap().parse().unwrap()).collect();
        assert_same(&ours, &theirs, 1e-12);
        seconds / rows.len() as f64
    }
}

/// The rule sets that the peer has too.
fn common_rule_sets(desk: &Desk) -> Vec<String> {
    desk.time(&format!("{ALL_RULES} --columns house_edge --decimals 15"));
    let is_common = |row: &&str| row.split(',').skip(7).take(3).eq(["true", "false", "true"]);
    desk.read("out").lines().filter(is_common).filter(|row| !row.contains("early")).map(str::to_owned).collect()
}

pub(crate) fn game(desk: &Desk, peer: Option<&Path>) {
    let peer = peer.map(|program| {
        farmer_games(desk, program, {
            let mut rows = common_rule_sets(desk);
            rows.retain(|row| row.starts_with("6,stand,any,true,4,false,none,"));
            rows
        })
    });
    race(15, "a game", &mut || desk.time(ONE_GAME), peer);
    variants(desk);
}

/// Each variant beside the plain game, as whole commands.
fn variants(desk: &Desk) {
    let free_bet = "resplit_aces=true dealer_22=pushes free_double=9_to_11 free_split=not_tens";
    for (name, rules) in [("Spanish 21", "rules=SP21"), ("Free Bet", free_bet)] {
        let variant = format!("{ONE_GAME} {rules}");
        let times = best_of(9, [&mut || desk.time(&variant), &mut || desk.time(ONE_GAME)]);
        report(&format!("{name} and the plain game"), times);
    }
}

pub(crate) fn rules(desk: &Desk, peer: Option<&Path>) {
    // A step that shares no factor with any axis samples every value of each.
    let peer = peer.map(|program| farmer_games(desk, program, common_rule_sets(desk).into_iter().step_by(7).collect()));
    race(3, "a rule set", &mut || desk.time(ALL_RULES) / 6144.0, peer);
}

pub(crate) fn dice(desk: &Desk) {
    let command = "table dice faces=1000 --columns pick,win --decimals 15 --jobs 1";
    desk.time(command);
    let ours: Vec<f64> = numbers(&desk.read("out")).chunks(4).flat_map(|row| [row[2], row[3]]).collect();
    let peer = || seconds(|| assert_same(&ours, &plain_dice::solve(black_box(1000)), 1e-12));
    race(5, "a game", &mut || desk.time(command), Some(peer));
}

pub(crate) fn coin(desk: &Desk, python: Option<&Path>) {
    let command = "table coin stones=1..100 p=0.5..0.995:0.005 q=0.5..0.995:0.005 --columns alice_wins --jobs 1";
    desk.time(command);
    let ours = numbers(&desk.read("out"));
    let peer = python.map(|python| {
        || {
            let mut script =
                desk.command(python, [concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/coin.py"), "peer.csv"]);
            script.env("POLARS_MAX_THREADS", "1");
            time(script);
            assert_same(&ours, &numbers(&desk.read("peer.csv")), 1e-12);
            std::fs::remove_file(desk.path("peer.csv")).unwrap();
            numbers(&desk.read("out"))[0]
        }
    });
    race(7, "for a million rows", &mut || desk.time(command), peer);
}

pub(crate) const JUDGE_CASES: usize = 200_000;

/// Chances run over the contest's range, 0.5 to 0.99999999.
pub(crate) fn judge_input(stones: u64) -> String {
    let mut stream = Seed::new(1).stream(&[]);
    let mut chance = || 50_000_000 + stream.below(50_000_000);
    let cases = (0..JUDGE_CASES).map(|_| format!("{stones} 0.{} 0.{}\n", chance(), chance()));
    format!("{JUDGE_CASES}\n{}", cases.collect::<String>())
}

pub(crate) fn judge(desk: &Desk, peer: Option<&Path>) {
    desk.write("in", judge_input(1000));
    desk.time("judge");
    let ours = numbers(&desk.read("out"));
    let peer = peer.map(|program| {
        || {
            let seconds = time(desk.command(program, [""; 0]));
            // Both round to six decimals, and may fall on either side of a tie.
            assert_same(&ours, &numbers(&desk.read("out")), 1.01e-6);
            seconds / JUDGE_CASES as f64
        }
    });
    race(5, "a case", &mut || desk.time("judge") / JUDGE_CASES as f64, peer);
}

/// Playing the dealer's hand from eight decks, beside shuffling them all for each hand.
pub(crate) fn play() {
    let shoe = Shoe::decks(8);
    let mut endings = Endings::default();
    Dealer::default().endings(standing_on_17(Upcards::Any), 0, &ShoeLanes::of([shoe]), &mut endings);
    let exact = endings[DealerEnding::Bust.index()][0].0[0];
    let per_hand = |hands: u64, busts: &mut dyn FnMut(u64) -> u64| {
        seconds(|| assert_same(&[busts(hands) as f64 / hands as f64], &[exact], 2.5 / (hands as f64).sqrt()))
            / hands as f64
    };
    let mut dealing = |hands| {
        let mut pack = Pack::new(&shoe, &[], Seed::new(1).stream(&[]));
        let busts = |_: &u64| {
            let dealt = pack.deal_to_dealer(None, false);
            pack.finish_dealer(dealt, Soft17::Stand).total > 21
        };
        (0..hands).filter(busts).count() as u64
    };
    let mut shuffling = |hands| {
        let mut stream = Seed::new(1).stream(&[]);
        let mut cards: Vec<u8> = (0..RANKS).flat_map(|rank| vec![rank as u8; shoe.counts[rank].into()]).collect();
        let busts = |_: &u64| {
            (1..cards.len()).rev().for_each(|last| cards.swap(last, stream.below(last as u64 + 1) as usize));
            let mut hand = Count::default();
            while hand.total < 17 {
                hand = hand.with(cards[usize::from(hand.cards)].into());
            }
            hand.total > 21
        };
        (0..hands).filter(busts).count() as u64
    };
    race(5, "a hand", &mut || per_hand(5_000_000, &mut dealing), Some(|| per_hand(200_000, &mut shuffling)));
}
