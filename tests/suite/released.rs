//! What 0.1.0 wrote and read still comes out, and still opens.
