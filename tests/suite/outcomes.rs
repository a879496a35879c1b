//! A round's net win, its spread, and a session's.
