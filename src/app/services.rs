//! The standalone apart from its windows: its inputs, its listeners and what it remembers.

use super::arguments::WindowOptions;
use super::input::{Input, Substitute, flags};
use super::memory::{Memory, Saver};
use super::midi::Midi;
use super::saved::{self, Saved};
use super::take_show::TakeShow;
use crate::live::Instance;
use crate::lock;
use crate::remote::{PageChoice, osc};
use crate::store::preset::Library;
use anyhow::{Result, anyhow};
use std::path::PathBuf;
use std::sync::Arc;

pub struct Services {
    pub instance: Arc<Instance>,
    pub input: Input,
    pub midi: Midi,
    pub memory: Memory,
    saver: Saver,
    pub is_stage_open: bool,
    /// The last one that was played or dropped.
    pub file: Option<PathBuf>,
    /// For the user, once.
    pub complaint: Option<String>,
}

impl Services {
    pub fn start(options: &WindowOptions) -> Result<Self> {
        let (preset, assignments) = (options.look.preset()?, options.look.assignments()?);
        let speakers =
            flags::choices(&options.speaker, &options.speaker_preset, &Library::of_user())?;
        let loaded = Saved::load(&saved::path()).inspect_err(|error| eprintln!("{error:#}"));
        let complaint = loaded.as_ref().err().map(|error| format!("{error:#}"));
        let saved = loaded.unwrap_or_default();
        let instance = Arc::<Instance>::default();
        let set = |(param, value)| instance.hub.values.set(param, value);
        saved.settings.iter().for_each(set);
        instance.hub.show_look(preset);
        assignments.into_iter().for_each(set);

        if let Some(port) = options.osc {
            let address = osc::listen((options.osc_address, port).into(), instance.hub.clone())?;
            eprintln!("OSC: listening on {address}");
        }
        match options.serve {
            Some(port) => instance.page.insist_on(PageChoice { is_on: true, port }),
            None => instance.page.restore(saved.page),
        }
        if let Some(address) = instance.page.address().filter(|_| options.serve.is_some()) {
            eprintln!("Browser source: {}", address.map_err(|problem| anyhow!(problem))?);
        }

        let stdin = options.stdin.map(|sample_rate| Substitute::Stdin { sample_rate });
        let substitute = stdin.or(options.demo.then_some(Substitute::Demo));
        let inputs = speakers.unwrap_or_else(|| saved.inputs.clone());
        let input = Input::start(&instance, inputs.clone(), substitute);
        options.play.iter().for_each(|file| input.play(file));
        let midi =
            Midi::start(instance.hub.clone(), options.midi || saved.midi, saved.mappings.clone());

        let (page, is_midi_on) = (instance.page.asked(), midi.choices().0);
        let memory = Memory::new(Saved { inputs, page, midi: is_midi_on, ..saved.clone() });
        // A knob may be learned while the window is hidden.
        let learner = midi.clone();
        let (recorded, mut take_show) = (instance.clone(), TakeShow::default());
        let saver = Saver::start(memory.clone(), saved::path(), saved, move |memory| {
            let midi = learner.choices();
            memory.note_choices(|choices| (choices.midi, choices.mappings) = midi);
            take_show.refresh(&recorded).unwrap_or_else(|error| memory.report(&error));
        })?;
        Ok(Self {
            instance,
            input,
            midi,
            memory,
            saver,
            is_stage_open: options.stage,
            file: options.play.clone(),
            complaint,
        })
    }

    /// The program ends without waiting for other owners of the instance, so its work ends here.
    pub fn finish(&mut self) {
        self.saver.finish();
        lock(&self.instance.videos).finish();
        lock(&self.instance.takes).finish();
        self.instance.page.close();
    }
}

impl Drop for Services {
    fn drop(&mut self) {
        self.finish();
    }
}
