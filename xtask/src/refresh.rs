//! Writes the generated files: the picks of each default suite, and `testdata/`.

use std::fs;

use anyhow::Result;
use knight_gen::package::{self, Format};
use knight_gen::{DEFAULT_SEED, GENERATORS};

use crate::shell::root;

pub fn main() -> Result<()> {
    for generator in GENERATORS {
        let name = generator.problem().name();
        let picks = root().join(format!("crates/gen/src/problems/suites/{name}.txt"));
        fs::write(picks, generator.pin_default_suite())?;
        if generator.assets().is_none() {
            continue;
        }

        let folder = root().join("testdata").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        let (tests, _) = generator.set(DEFAULT_SEED, None);
        package::write(&folder, &package::files(generator, &tests, Format::V2025)?)?;
        println!("testdata/{name}: {} tests", tests.len());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use knight_gen::support::files::{Links, walk};

    use super::*;

    #[test]
    fn generated_files_are_current() {
        for generator in GENERATORS {
            let name = generator.problem().name();
            let advice = format!("{name} has drifted: run `cargo xtask refresh`");
            let suite = generator.default_suite();
            assert!(suite == generator.set(DEFAULT_SEED, None).0, "{advice}");
            if generator.assets().is_none() {
                continue;
            }

            let folder = root().join("testdata").join(name);
            let files = package::files(generator, &suite, Format::V2025).unwrap();
            assert_eq!(
                walk(&folder, Links::Inside, &[]).unwrap().files.len(),
                files.len(),
                "{advice}"
            );
            for (path, bytes) in files {
                assert!(fs::read(folder.join(&path)).ok() == Some(bytes), "{path} of {advice}");
            }
        }
    }
}
