//! A small recurrent network that says how likely a voice is. `training/voice.py` trains it.

use super::cues::{CUE_SAMPLES, CUES, Cues};
use crate::hearing::narrow::Narrow;
use crate::hearing::network::{Dense, Gru, Weights, relu, sigmoid};
use std::sync::LazyLock;

const HIDDEN: usize = 64;
const STATE: usize = 64;
const VERDICT: usize = 16;

struct Model {
    cues: Dense<CUES, HIDDEN>,
    memory: Gru<HIDDEN, STATE>,
    verdict: Dense<STATE, VERDICT>,
    output: Dense<VERDICT, 1>,
}

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let mut file = Weights(include_bytes!("model.weights"));
    Model { cues: file.dense(), memory: file.gru(), verdict: file.dense(), output: file.dense() }
});

pub struct Detector {
    model: &'static Model,
    cues: Cues,
    state: [f32; STATE],
}

impl Default for Detector {
    fn default() -> Self {
        Self { model: &MODEL, cues: Cues::default(), state: [0.0; STATE] }
    }
}

impl Detector {
    /// From 0 to 1.
    pub fn tick(&mut self, narrow: &Narrow) -> f32 {
        let samples = narrow.last(CUE_SAMPLES).try_into().expect("that many were asked for");
        let hidden = self.model.cues.apply(&self.cues.tick(samples)).map(relu);
        self.model.memory.step(&hidden, &mut self.state);
        let [odds] = self.model.output.apply(&self.model.verdict.apply(&self.state).map(relu));
        sigmoid(odds)
    }
}
