use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// Names a family of random streams. What goes into it is all that a stream depends on.
#[derive(Clone)]
pub struct Seed(Sha256);

impl Seed {
    /// The family for a user's seed.
    pub fn new(seed: u64) -> Self {
        Self(Sha256::new_with_prefix(seed.to_le_bytes()))
    }

    /// A narrower family.
    pub fn and(mut self, text: &str) -> Self {
        self.0.update((text.len() as u64).to_le_bytes());
        self.0.update(text);
        self
    }

    /// The stream with this name.
    pub fn stream(&self, name: &[usize]) -> Stream {
        let hash = name.iter().fold(self.0.clone(), |hash, &part| hash.chain_update((part as u64).to_le_bytes()));
        Stream(Xoshiro256PlusPlus::from_seed(hash.finalize().into()))
    }
}

/// Random numbers that are the same on every platform and in every release.
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// One of `0..bound`, each exactly as likely.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let wide = u128::from(self.0.next_u64()) * u128::from(bound);
            let rest = wide as u64;
            if rest >= bound || rest >= bound.wrapping_neg() % bound {
                return (wide >> 64) as u64;
            }
        }
    }

    /// From 0 up to, but never, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }
}
