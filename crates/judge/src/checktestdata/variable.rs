//! A variable: one value for each list of indices, of which the empty one is its plain value.

use std::collections::BTreeMap;

use super::value::Value;

/// About what a map spends on a value, beside its digits.
const VALUE_BYTES: usize = 64;

#[derive(Default)]
pub struct Variable {
    values: BTreeMap<Vec<Value>, Value>,
    /// How often each value occurs, from the first time that one is looked for.
    counts: Option<BTreeMap<Value, usize>>,
    pub bytes: usize,
}

fn size(value: &Value) -> usize {
    VALUE_BYTES + value.bits() / 8
}

impl Variable {
    pub fn get(&self, indices: &[Value]) -> Option<&Value> {
        self.values.get(indices)
    }

    pub fn set(&mut self, indices: Vec<Value>, value: Value) {
        if let Some(counts) = &mut self.counts {
            *counts.entry(value.clone()).or_default() += 1;
        }
        let key_bytes: usize = indices.iter().map(size).sum();
        self.bytes += key_bytes + size(&value);
        let Some(old) = self.values.insert(indices, value) else { return };
        self.bytes -= key_bytes + size(&old);
        if let Some(counts) = &mut self.counts {
            match counts.get_mut(&old) {
                Some(count @ 2..) => *count -= 1,
                _ => drop(counts.remove(&old)),
            }
        }
    }

    pub fn contains(&mut self, value: &Value) -> bool {
        let count_all = || {
            let mut counts = BTreeMap::new();
            for value in self.values.values() {
                *counts.entry(value.clone()).or_default() += 1;
            }
            counts
        };
        self.counts.get_or_insert_with(count_all).contains_key(value)
    }

    /// Whether `all` have the same indices, and no two of those give the same row of values.
    pub fn are_unique(all: &[&Self]) -> bool {
        let [first, rest @ ..] = all else { return true };
        if !rest.iter().all(|other| other.values.keys().eq(first.values.keys())) {
            return false;
        }
        let mut rows = vec![Vec::new(); first.values.len()];
        for variable in all {
            for (row, value) in rows.iter_mut().zip(variable.values.values()) {
                row.push(value);
            }
        }
        rows.sort_unstable();
        rows.windows(2).all(|pair| pair[0] != pair[1])
    }
}
