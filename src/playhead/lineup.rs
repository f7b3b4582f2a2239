//! Who has a body in a live show. The lead has the instance's settings, and guests share them.

use crate::settings::{Action, Param, Settings};
use crate::show::{Dressing, Show};
use crate::speaker::Speaker;

/// The tap's voices go to the lead and the guests in order. Any further ones have no body.
#[derive(Clone, Default, PartialEq)]
pub struct Lineup {
    pub lead_name: String,
    pub guests: Vec<Guest>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Guest {
    pub name: String,
    /// These hold over the shared settings.
    pub look: Vec<(Param, f32)>,
}

impl Guest {
    /// A state that is set or held is the lead's alone: guests follow the conversation.
    fn shares(&self, param: Param) -> bool {
        param != Param::State && self.look.iter().all(|&(own, _)| own != param)
    }

    pub fn settings(&self, shared: &Settings) -> Settings {
        let shared = shared.iter().filter(|&(param, _)| self.shares(param));
        Settings::default().with(shared).with(self.look.iter().copied())
    }
}

impl Lineup {
    pub(super) fn new_show(&self, settings: Settings) -> Show {
        let guests = self.guests.iter().map(|guest| Speaker::new(guest.settings(&settings)));
        let mut show = Show::solo(settings.clone()).with(guests);
        self.dress(&mut show);
        show
    }

    /// Gives new names and looks to a show that has as many guests.
    pub(super) fn update(&self, show: &mut Show) {
        for (index, guest) in (1..).zip(&self.guests) {
            // The lead's resolution is already its share of the whole.
            let settings = guest.settings(show.lead().settings());
            for (param, value) in settings.iter().filter(|&(param, _)| param != Param::Resolution) {
                show.apply(index, Action::Set(param, value));
            }
        }
        self.dress(show);
    }

    fn dress(&self, show: &mut Show) {
        let guests = self.guests.iter().map(|guest| guest.name.clone());
        let names = [self.lead_name.clone()].into_iter().chain(guests).collect();
        show.dress(Dressing { names, ..Dressing::default() });
    }

    pub(super) fn apply(&self, show: &mut Show, action: Action) {
        show.apply(0, action);
        let Action::Set(param, _) = action else { return };
        let sharing = (1..).zip(&self.guests).filter(|(_, guest)| guest.shares(param));
        sharing.for_each(|(index, _)| show.apply(index, action));
    }
}
