//! The standalone apart from its windows: its inputs, its listeners and what it remembers.

use super::arguments::WindowOptions;
use super::input::{Input, Substitute};
use super::midi::Midi;
use super::saved::{self, Saved};
use crate::instance::Instance;
use crate::lock;
use crate::remote::{PageChoice, osc};
use anyhow::{Result, anyhow};
use std::path::PathBuf;
use std::sync::Arc;

pub struct Session {
    pub instance: Arc<Instance>,
    pub input: Input,
    pub midi: Midi,
    pub saved: Saved,
    pub is_stage_open: bool,
    /// The last one that was played or dropped.
    pub file: Option<PathBuf>,
    /// For the user, once.
    pub complaint: Option<String>,
    /// `--serve` and `--midi` hold for one run. What they asked for is not remembered as a choice.
    page_by_flag: Option<PageChoice>,
    midi_by_flag: bool,
}

impl Session {
    pub fn start(options: &WindowOptions) -> Result<Self> {
        let overrides = options.look.values()?;
        let loaded = Saved::load(&saved::path()).inspect_err(|error| eprintln!("{error:#}"));
        let complaint = loaded.as_ref().err().map(|error| format!("{error:#}"));
        let saved = loaded.unwrap_or_default();
        let instance = Arc::<Instance>::default();
        for (param, value) in saved.settings.iter().chain(overrides) {
            instance.hub.values.set(param, value);
        }

        if let Some(port) = options.osc {
            let address = osc::listen((options.osc_address, port).into(), instance.hub.clone())?;
            eprintln!("OSC: listening on {address}");
        }
        let page_by_flag = options.serve.map(|port| PageChoice { is_on: true, port });
        instance.page.choose(page_by_flag.unwrap_or(saved.page));
        if let Some(address) = instance.page.address().filter(|_| page_by_flag.is_some()) {
            eprintln!("Browser source: {}", address.map_err(|problem| anyhow!(problem))?);
        }

        let stdin = options.stdin.map(|sample_rate| Substitute::Stdin { sample_rate });
        let substitute = stdin.or(options.demo.then_some(Substitute::Demo));
        let input = Input::start(instance.hub.clone(), saved.inputs.clone(), substitute);
        options.play.iter().for_each(|file| input.play(file));
        let midi =
            Midi::start(instance.hub.clone(), options.midi || saved.midi, saved.mappings.clone());
        Ok(Self {
            instance,
            input,
            midi,
            saved,
            is_stage_open: options.stage,
            file: options.play.clone(),
            complaint,
            page_by_flag,
            midi_by_flag: options.midi,
        })
    }

    /// `from_window` fills in what only the window knows.
    pub fn save_changes(&mut self, from_window: impl FnOnce(&mut Saved)) {
        let ((midi, mappings), page) = (self.midi.choices(), self.instance.page.choice());
        let mut now = Saved {
            settings: self.instance.hub.values.settings(),
            inputs: self.input.choices(),
            page: if Some(page) == self.page_by_flag { self.saved.page } else { page },
            midi: midi && (self.saved.midi || !self.midi_by_flag),
            mappings,
            ..self.saved.clone()
        };
        from_window(&mut now);
        if now != self.saved {
            self.complaint = now.save(&saved::path()).err().map(|error| format!("{error:#}"));
            self.complaint.iter().for_each(|complaint| eprintln!("{complaint}"));
            self.saved = now;
        }
    }

    /// The program ends without waiting for other owners of the instance, so its work ends here.
    pub fn finish_files(&self) {
        *lock(&self.instance.export) = None;
        lock(&self.instance.recorder).finish();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.finish_files();
        // Only now, or the window's last save would remember the page as switched off.
        self.instance.page.choose(PageChoice::default());
    }
}
