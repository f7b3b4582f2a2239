//! The programs that we start: behind a launcher, stalled, or under a host's environment.
