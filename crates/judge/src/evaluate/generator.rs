//! A user's generator, with its random draws in the judge's hands where that is possible.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use knight_core::Mode;
use memchr::memmem;

use super::Evaluator;
use crate::build::{DRAWS_MARK, Profile, SourceTree};
use crate::error::{Error, Result};
use crate::run::{Execution, Helper, Invocation, IsNeedless, Start, Trust};
use crate::sandbox::{End, JobLimits};
use crate::task::{Draw, Task};

/// Among a generator's arguments, this stands for the seed. Without it, the seed comes first.
const SEED: &str = "{seed}";
const RECORDS: u64 = 1;
const REPLACES: u64 = 2;
/// A generator that draws the same for all these does not seed from its argument.
const PROBED_SEEDS: [u64; 4] = [1, 2, 3, 4];
/// A few small draws repeat by chance, so a generator is run until this many bits have.
const REPEATED_BITS: u32 = 24;
/// Planned draws may keep a generator from ever ending, so a replay has this many times the time of a usual run.
const REPLAY_SLOWER: u32 = 10;
const LEAST_REPLAY_TIME: Duration = Duration::from_millis(400);

pub struct Generator<'a> {
    task: &'a Task,
    program: Helper<'a>,
    draws: Option<DrawControl>,
    /// The first input that it printed, with the seed.
    first: OnceLock<(u64, Vec<u8>)>,
    /// Whether another seed gave the same, and whether one gave something else.
    has_repeated: AtomicBool,
    has_varied: AtomicBool,
}

#[derive(Clone, Copy)]
struct DrawControl {
    /// Otherwise the judge's seed takes the place of its own.
    seeds_from_argument: bool,
    replay_time: Duration,
}

#[derive(PartialEq)]
pub struct Recording {
    pub input: Vec<u8>,
    pub draws: Vec<Draw>,
}

impl Recording {
    /// Whether a run of draws comes twice, as when a seed is used again. Such a generator counts on
    /// their being the same, and plans would change them one by one.
    pub fn repeats_itself(&self) -> bool {
        const BEYOND_CHANCE_BITS: u32 = 48;
        let mut seen = HashSet::new();
        let telling: Vec<_> = self
            .draws
            .iter()
            .filter(|draw| draw.most > 0)
            .map(|draw| (draw.value, draw.most))
            .collect();
        (0..telling.len()).any(|start| {
            let mut bits = 0;
            let length = telling[start..].iter().position(|(_, most)| {
                bits += most.saturating_add(1).ilog2();
                bits >= BEYOND_CHANCE_BITS
            });
            length.is_some_and(|length| !seen.insert(&telling[start..=start + length]))
        })
    }
}

impl<'a> Generator<'a> {
    pub fn build(evaluator: &'a Evaluator, tree: &SourceTree) -> Result<Self> {
        let build = |profile| {
            let program = Helper::build_in(evaluator.builder, tree, profile)?;
            let (draws, first, has_repeated, has_varied) = Default::default();
            Ok(Self { task: evaluator.task, program, draws, first, has_repeated, has_varied })
        };
        if tree
            .language(&evaluator.builder.languages)
            .is_some_and(|language| language.draws.is_some())
            && let Ok(hooked) = build(Profile::Draws)
            && let Some(generator) = hooked.with_draw_control()
        {
            return Ok(generator);
        }
        build(Profile::Release)
    }

    /// `None` if it does not work with the hooks.
    fn with_draw_control(mut self) -> Option<Self> {
        let record = |flags, seed| {
            self.run(seed, &[RECORDS | flags, seed], Start::Fresh, None, &|| false).ok()
        };
        let [first, others @ ..] = PROBED_SEEDS;
        let run = record(0, first)?;
        let replay_time = (run.facts.cpu * REPLAY_SLOWER).max(LEAST_REPLAY_TIME);
        let own = self.recording(run)?;
        let recording = |flags, seed| self.recording(record(flags, seed)?);
        let others: Vec<_> = others.into_iter().filter_map(|seed| recording(0, seed)).collect();
        // Last, so that a clock that has moved on meanwhile is not taken for the argument.
        let bits: u32 = own.draws.iter().take(64).map(|it| it.most.saturating_add(1).ilog2()).sum();
        let is_repeatable = own.draws.is_empty()
            || (0..REPEATED_BITS.div_ceil(bits.max(2)))
                .all(|_| recording(0, first).is_some_and(|again| again.draws == own.draws));
        let seeds_from_argument =
            is_repeatable && others.iter().any(|other| other.draws != own.draws);
        let flags = if seeds_from_argument { 0 } else { REPLACES };
        let mut all = others.iter().chain([&own]);
        if all.clone().any(|one| !one.draws.is_empty())
            && !all.any(Recording::repeats_itself)
            && recording(flags, first)? == recording(flags, first)?
        {
            self.draws = Some(DrawControl { seeds_from_argument, replay_time });
        }
        Some(self)
    }

    /// Whether [`Self::replay`] works.
    pub fn has_draws(&self) -> bool {
        self.draws.is_some()
    }

    pub fn trust(&self) -> Option<&Trust> {
        self.program.runner.trust()
    }

    fn flags(&self) -> u64 {
        if self.draws.is_some_and(|draws| !draws.seeds_from_argument) { REPLACES } else { 0 }
    }

    pub fn input(&self, seed: u64) -> Result<Vec<u8>> {
        let failed =
            |how: String| Error::BadCall(format!("the generator failed with seed {seed}: {how}"));
        let request = if self.flags() == 0 { &[][..] } else { &[self.flags(), seed] };
        let start = Start::Warm { good_end: Some(End::Exited(0)), may_vary: !self.has_draws() };
        let run = self.run(seed, request, start, None, &|| false)?;
        if run.facts.end != End::Exited(0) {
            return Err(failed(self.program.ending(&run)));
        }
        let input = self.canonical(run.output).map_err(|error| failed(error.to_string()))?;
        let (first_seed, first) = self.first.get_or_init(|| (seed, input.clone()));
        if seed != *first_seed {
            if input == *first { &self.has_repeated } else { &self.has_varied }
                .store(true, Relaxed);
        }
        Ok(input)
    }

    /// Whether all seeds so far gave one input.
    pub fn is_constant(&self) -> bool {
        self.has_repeated.load(Relaxed) && !self.has_varied.load(Relaxed)
    }

    /// What it prints for `seed` if each site's draws start as in `plan`. `None` if it fails.
    pub fn replay(&self, seed: u64, plan: &[Draw], is_needless: IsNeedless) -> Option<Recording> {
        let mut by_site: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
        for draw in plan {
            by_site.entry(draw.site).or_default().push(draw.value);
        }
        let mut request = vec![RECORDS | self.flags(), seed];
        for (site, values) in by_site {
            request.extend([site, values.len() as u64, 0].into_iter().chain(values));
        }
        let time = self.draws?.replay_time;
        self.recording(self.run(seed, &request, Start::ANY, Some(time), is_needless).ok()?)
    }

    fn run(
        &self,
        seed: u64,
        request: &[u64],
        start: Start,
        time: Option<Duration>,
        is_needless: IsNeedless,
    ) -> Result<Execution> {
        let (words, seed) = (&self.task.generator_arguments, seed.to_string());
        let first = words.iter().all(|word| !word.contains(SEED)).then(|| seed.clone());
        let arguments: Vec<_> =
            first.into_iter().chain(words.iter().map(|word| word.replace(SEED, &seed))).collect();
        let request: Vec<_> = request.iter().flat_map(|word| word.to_ne_bytes()).collect();
        let call = Helper::invocation(&arguments, &request, None);
        let limits = time.map_or(call.limits, |cpu| JobLimits { cpu, ..call.limits });
        self.program.runner.run(&Invocation { start, limits, is_needless, ..call })
    }

    fn recording(&self, Execution { facts, mut output, .. }: Execution) -> Option<Recording> {
        let start = memmem::find(&output, DRAWS_MARK).filter(|_| facts.end == End::Exited(0))?;
        let mut words = output[start + DRAWS_MARK.len()..]
            .as_chunks()
            .0
            .iter()
            .map(|word| u64::from_ne_bytes(*word));
        let count = words.next()?;
        let mut draw =
            || Some(Draw { site: words.next()?, value: words.next()?, most: words.next()? });
        let draws: Vec<_> = (0..count).map(|_| draw()).collect::<Option<_>>()?;
        output.drain(start..start + DRAWS_MARK.len() + size_of::<u64>() * (1 + 3 * draws.len()));
        Some(Recording { input: self.canonical(output).ok()?, draws })
    }

    fn canonical(&self, printed: Vec<u8>) -> anyhow::Result<Vec<u8>> {
        match &self.task.input_parser {
            Some(parser) => parser.canonical(&printed, Mode::Forgiving),
            None => Ok(printed),
        }
    }
}
