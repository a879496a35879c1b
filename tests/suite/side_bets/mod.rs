//! Side bets and their pay tables.

mod exact;
mod pay_tables;
mod published;
