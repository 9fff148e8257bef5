//! Randomness that gives the same bytes on every platform.

use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

pub(crate) struct SeededRng(Xoshiro256PlusPlus);

impl SeededRng {
    /// Seeded by a name and not by a place in a list, so a new family changes no other's cases.
    pub(crate) fn new(seed: u64, name: &str, index: u64) -> Self {
        let bytes = seed.to_le_bytes().into_iter().chain(name.bytes()).chain(index.to_le_bytes());
        let fnv1a = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(Xoshiro256PlusPlus::seed_from_u64(bytes.fold(0xcbf2_9ce4_8422_2325, fnv1a)))
    }

    pub(crate) fn within(&mut self, range: RangeInclusive<u8>) -> u8 {
        self.0.random_range(range)
    }

    pub(crate) fn count(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.random_range(*range.start() as u32..=*range.end() as u32) as usize
    }

    pub(crate) fn one_in(&mut self, times: u8) -> bool {
        self.within(1..=times) == 1
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.count(0..=items.len() - 1)].clone()
    }

    /// Up to `count` of `items`, in random order.
    pub(crate) fn draw<T>(&mut self, items: impl Iterator<Item = T>, count: usize) -> Vec<T> {
        let mut items: Vec<T> = items.collect();
        let drawn = items.partial_shuffle(&mut self.0, count).0.len();
        items.drain(..items.len() - drawn);
        items
    }
}
