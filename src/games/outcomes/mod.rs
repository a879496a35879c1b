//! The chance of each net win at blackjack, in one round and in a session.
