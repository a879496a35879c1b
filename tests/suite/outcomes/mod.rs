//! The chance of each net win at blackjack, in a round and over a session.

mod against_oracle;
mod rounds;
mod sessions;
