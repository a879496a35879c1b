//! `cargo bench` times our side of each job. Given the peers' paths, it checks that each peer gives
//! the same numbers, and times the two in turn. docs/speed.md has the method and the figures.

mod changes;
mod charts;
mod costs;
mod counting;
mod dice_games;
mod farmer;
mod measure;
mod outcomes;
mod plain_dice;
mod races;
mod released;
mod scaling;
mod shaping;
mod side_bets;
mod sweeps;

use std::path::PathBuf;

use clap::Parser;

use measure::Desk;

#[derive(Parser)]
struct Arguments {
    /// Run only the benchmarks whose names contain one of these
    only: Vec<String>,
    /// A program around Eric Farmer's analyzer that answers as benches/speed/farmer.rs says
    #[arg(long, value_name = "PATH")]
    farmer: Option<PathBuf>,
    /// Another around that analyzer, which answers as benches/speed/outcomes.rs says
    #[arg(long, value_name = "PATH")]
    farmer_outcomes: Option<PathBuf>,
    /// The compiled benches/peers/judge.cpp
    #[arg(long, value_name = "PATH")]
    judge: Option<PathBuf>,
    /// A program that answers as benches/speed/counting.rs says
    #[arg(long, value_name = "PATH")]
    counting: Option<PathBuf>,
    /// A Python that has numpy, polars and icepool
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// The program of an earlier release
    #[arg(long, value_name = "PATH")]
    released: Option<PathBuf>,
    /// Also time what sharding adds to a sweep of a minute
    #[arg(long)]
    long: bool,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Arguments { only, farmer, farmer_outcomes, judge, counting, python, released, long, bench } =
        Arguments::parse();
    // `cargo test --all-targets` runs this too, unoptimised.
    if !bench {
        return;
    }
    // Commands run in a folder of their own.
    let programs = [farmer, farmer_outcomes, judge, counting, python, released]
        .map(|path| path.map(|path| std::path::absolute(path).unwrap()));
    let [farmer, farmer_outcomes, judge, counting, python, released] = programs.each_ref().map(Option::as_deref);
    let desk = Desk::new();
    let benchmarks: &[(&str, &dyn Fn())] = &[
        ("race-dealer", &|| races::dealer(&desk, farmer)),
        ("race-dealer-table", &|| sweeps::dealer(&desk, farmer)),
        ("race-shoes", &|| sweeps::blackjack(&desk, farmer)),
        ("race-game", &|| races::game(&desk, farmer)),
        ("race-rules", &|| races::rules(&desk, farmer)),
        ("race-outcomes", &|| outcomes::round(&desk, farmer_outcomes)),
        ("scale-session", &|| outcomes::session(&desk)),
        ("race-dice", &|| races::dice(&desk)),
        ("race-coin", &|| races::coin(&desk, python)),
        ("race-rolls", &|| dice_games::rolls(&desk, python)),
        ("race-judge", &|| races::judge(&desk, judge)),
        ("race-play", &races::play),
        ("released-tables", &|| released::tables(&desk, released)),
        ("released-reports", &|| released::reports(&desk, released)),
        ("released-memory", &|| released::memory(&desk, released)),
        ("released-charts", &|| charts::lines(&desk, released)),
        ("dice-games-released", &|| dice_games::beside_released(&desk, released)),
        ("dice-games-cores", &|| dice_games::cores(&desk)),
        ("shape-summary", &|| shaping::summary(&desk)),
        ("shape-sort", &|| shaping::sort(&desk)),
        ("race-counting", &|| counting::race(&desk, counting)),
        ("counting-memory", &|| counting::memory(&desk)),
        ("side-bet", &|| side_bets::one_shoe(&desk)),
        ("side-bet-sweep", &|| side_bets::sweep(&desk)),
        ("scale-judge", &|| scaling::judge(&desk)),
        ("scale-rules", &|| scaling::rules(&desk)),
        ("scale-axes", &|| scaling::axes(&desk)),
        ("scale-cores", &|| scaling::cores(&desk)),
        ("scale-rows", &|| scaling::rows(&desk)),
        ("scale-cases", &|| scaling::cases(&desk)),
        ("scale-changes", &|| changes::reordered(&desk)),
        ("scale-bundled", &|| scaling::bundled(&desk)),
        ("scale-shards", &|| if long { scaling::shards(&desk) } else { println!("  skipped: pass --long") }),
        ("costs", &|| costs::per_point(&desk)),
    ];
    println!("vector instructions: {}", oddsmith::internal::blackjack::vector_paths().join(", "));
    for (name, run) in benchmarks {
        if only.is_empty() || only.iter().any(|part| name.contains(part)) {
            println!("{name}");
            run();
        }
    }
}
