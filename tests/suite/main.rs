//! The test suite: a module a feature, mostly through the binary.

mod authoring;
mod blackjack;
mod bundled;
mod cases;
mod changes;
mod charts;
mod coin;
mod coin_dice_fractions;
mod coin_length;
mod commands;
mod counting;
mod datapackage;
mod dealer;
mod dice;
mod dice_notation;
mod dice_pruning;
mod errors;
#[cfg(unix)]
mod examples;
mod expectations;
mod formatting;
mod fuzz;
#[cfg(unix)]
mod interruption;
mod judge;
#[cfg(target_os = "linux")]
mod limits;
mod oracle;
#[cfg(unix)]
mod ownership;
mod packaging;
mod publishing;
mod readers;
mod released;
mod row_chance;
mod rule_settings;
mod shaping;
mod shards;
mod sheets;
mod side_bets;
mod simulation;
#[cfg(unix)]
mod slurm;
mod spreadsheets;
mod support;
mod tables;
mod workbook;
