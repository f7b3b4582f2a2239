//! Orbvox gives a voice a body. Each module imports only from those declared above it.

mod lock;
pub use lock::lock;

mod threads;

pub mod settings;

pub mod analysis;

pub mod tap;

pub mod body;

pub mod scene;

pub mod render;

pub mod media;

pub mod takes;

pub mod export;

pub mod remote;

pub mod instance;

pub mod editor;

pub mod plugin;

pub mod app;
