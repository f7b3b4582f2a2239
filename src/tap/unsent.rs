//! The changes that one reader has not been sent yet. Any thread may mark or take them.

use crate::settings::Param;
use std::sync::atomic::{AtomicU64, Ordering};

/// Each parameter, the held state and a dent.
pub const MOST_CHANGES: usize = Param::COUNT + 2;

/// What has changed, without its value.
#[derive(Clone, Copy)]
pub enum Subject {
    Param(Param),
    Hold,
    Dent,
}

impl Subject {
    fn index(self) -> usize {
        match self {
            Self::Param(param) => param as usize,
            Self::Hold => Param::COUNT,
            Self::Dent => Param::COUNT + 1,
        }
    }

    fn at(index: usize) -> Self {
        match Param::ALL.get(index) {
            Some(&param) => Self::Param(param),
            None if index == Self::Hold.index() => Self::Hold,
            None => Self::Dent,
        }
    }
}

/// One bit for each subject, in as many words as they need.
#[derive(Default)]
pub struct Unsent([AtomicU64; MOST_CHANGES.div_ceil(64)]);

impl Unsent {
    pub fn mark(&self, subject: Subject) {
        self.0[subject.index() / 64].fetch_or(1 << (subject.index() % 64), Ordering::Release);
    }

    /// All that a reader needs in order to start. A dent is a moment, and no part of that.
    pub fn mark_all_that_lasts(&self) {
        Param::ALL
            .map(Subject::Param)
            .into_iter()
            .chain([Subject::Hold])
            .for_each(|subject| self.mark(subject));
    }

    /// Plain loads are far cheaper than taking, and most blocks find nothing.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|word| word.load(Ordering::Relaxed) == 0)
    }

    pub fn take(&self, mut visit: impl FnMut(Subject)) {
        for (number, word) in self.0.iter().enumerate() {
            let mut bits = word.swap(0, Ordering::Acquire);
            while bits != 0 {
                visit(Subject::at(64 * number + bits.trailing_zeros() as usize));
                bits &= bits - 1;
            }
        }
    }
}
