//! Orbvox gives a voice a body. Each module imports only from those declared above it.

mod lock;
pub use lock::lock;

mod threads;

pub mod settings;

pub mod store;

pub mod tap;

pub mod hearing;

pub mod body;

pub mod speaker;

pub mod show;

pub mod playhead;

pub mod render;

pub mod media;

pub mod takes;

pub mod export;

pub mod remote;

pub mod live;

pub mod editor;

pub mod plugin;

pub mod app;
