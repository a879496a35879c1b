//! `cargo bench` times our side of each job. Given the peers' paths, it checks that each peer gives
//! the same numbers, and times the two in turn. docs/speed.md has the method and the figures.

mod costs;
mod farmer;
mod measure;
mod plain_dice;
mod races;
mod scaling;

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
    /// The compiled benches/peers/judge.cpp
    #[arg(long, value_name = "PATH")]
    judge: Option<PathBuf>,
    /// A Python that has numpy and polars
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// Also time what sharding adds to a sweep of a minute
    #[arg(long)]
    long: bool,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Arguments { only, farmer, judge, python, long, bench } = Arguments::parse();
    // `cargo test --all-targets` runs this too, unoptimised.
    if !bench {
        return;
    }
    // Commands run in a folder of their own.
    let [farmer, judge, python] =
        [farmer, judge, python].map(|path| path.map(|path| std::path::absolute(path).unwrap()));
    let desk = Desk::new();
    let benchmarks: [(&str, &dyn Fn()); 16] = [
        ("race-dealer", &|| races::dealer(&desk, farmer.as_deref())),
        ("race-game", &|| races::game(&desk, farmer.as_deref())),
        ("race-rules", &|| races::rules(&desk, farmer.as_deref())),
        ("race-dice", &|| races::dice(&desk)),
        ("race-coin", &|| races::coin(&desk, python.as_deref())),
        ("race-judge", &|| races::judge(&desk, judge.as_deref())),
        ("race-play", &races::play),
        ("scale-judge", &|| scaling::judge(&desk)),
        ("scale-rules", &|| scaling::rules(&desk)),
        ("scale-axes", &|| scaling::axes(&desk)),
        ("scale-cores", &|| scaling::cores(&desk)),
        ("scale-rows", &|| scaling::rows(&desk)),
        ("scale-cases", &|| scaling::cases(&desk)),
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
