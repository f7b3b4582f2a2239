//! Plays a tap's bursts of sound into a show, evenly and with little delay.

mod inbox;
mod live_show;
mod pacer;
mod shared;

pub use live_show::LiveShow;
pub use shared::{Clock, Moment, SharedShow, Viewer};

#[cfg(test)]
mod tests;
