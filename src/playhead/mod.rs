//! Plays a tap's bursts of sound into a show, evenly and with little delay.

mod inbox;
mod lineup;
mod live_show;
mod pacer;
mod peers;
mod shared;
mod waiting_voice;

pub use lineup::{Guest, Lineup};
pub use live_show::LiveShow;
pub use shared::{Clock, Moment, SharedShow, Viewer};

#[cfg(test)]
mod tests;
#[cfg(test)]
mod turn_tests;
