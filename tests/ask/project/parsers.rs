//! The fuzz targets' properties, over their seeds and seeded changes to those.

use std::fs;
use std::path::Path;

use crate::support::{ROOT, rounds, seed};

#[path = "../../support/properties.rs"]
mod properties;

/// What a fuzzer finds is added to `fuzz/seeds`, and so stays a test.
fn check(target: &str, property: fn(&[u8])) {
    let mut random = fastrand::Rng::with_seed(seed());
    let seeds = fs::read_dir(Path::new(ROOT).join("fuzz/seeds").join(target)).unwrap();
    for seed in seeds.map(|seed| fs::read(seed.unwrap().path()).unwrap()) {
        property(&seed);
        for _ in 0..rounds(300, 30_000) {
            let mut changed = seed.clone();
            for _ in 0..random.usize(1..4) {
                let (at, from) = (random.usize(..=changed.len()), random.usize(..seed.len()));
                let piece = match random.bool() {
                    true => vec![random.u8(..)],
                    false => seed[from..seed.len().min(from + random.usize(..20))].to_vec(),
                };
                changed.splice(at..changed.len().min(at + random.usize(..4)), piece);
            }
            property(&changed);
        }
    }
}

macro_rules! targets {
    ($($target:ident)*) => {$(
        #[test]
        fn $target() {
            check(stringify!($target), properties::$target);
        }
    )*};
}

targets!(journal form answers token list text keys ntfy);
