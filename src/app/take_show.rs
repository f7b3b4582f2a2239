//! Keeps a show file in each take that has guests, so that a video has all who were on the stage.

use crate::live::{Instance, ListedTake};
use crate::lock;
use crate::playhead::Lineup;
use crate::settings::{Param, Settings};
use crate::show::cast;
use crate::store::episode::{Episode, Role};
use crate::takes::{SHOW_FILE, Take};
use anyhow::Result;

#[derive(Default)]
pub struct TakeShow {
    /// The latest that was saved, or that could not be.
    tried: Option<Episode>,
}

impl TakeShow {
    /// It is written during the take, so that it outlasts a crash as the take does.
    pub fn refresh(&mut self, instance: &Instance) -> Result<()> {
        let lineup = instance.show.lineup();
        if lineup.guests.is_empty() || !lock(&instance.takes).recording().is_armed {
            return Ok(());
        }
        let takes = lock(&instance.takes).list();
        let is_open = |listed: &&ListedTake| listed.is_own && listed.take.is_being_written;
        let Some(ListedTake { take, .. }) = takes.iter().find(is_open) else { return Ok(()) };
        let episode = episode(take, &lineup, &instance.hub.values.settings());
        if self.tried.as_ref() == Some(&episode) {
            return Ok(());
        }
        self.tried.insert(episode).save(&take.folder.join(SHOW_FILE))
    }
}

fn episode(take: &Take, lineup: &Lineup, settings: &Settings) -> Episode {
    // A show gives colours to a speaker who has the default ones, unless they are named.
    let is_default = |param: Param| settings[param] == param.spec().default;
    let colors = cast::look(0, None).into_iter().map(|(param, _)| (param, settings[param]));
    let lead = Role {
        source: Some(take.folder.clone()),
        name: Some(lineup.lead_name.clone()),
        values: colors.filter(|&(param, _)| is_default(param)).collect(),
        ..Role::default()
    };
    let guests = lineup.guests.iter().zip(take.others()).map(|(guest, sound)| {
        let is_set = |&(param, value): &(Param, f32)| {
            value != param.spec().default || guest.look.iter().any(|own| own.0 == param)
        };
        let values = guest.settings(settings).iter().filter(is_set).collect();
        Role { source: Some(sound), name: Some(guest.name.clone()), values, ..Role::default() }
    });
    Episode { speakers: [lead].into_iter().chain(guests).collect(), ..Episode::default() }
}
