//! The `orbvox` program: the standalone window and the command line.

mod arguments;
mod commands;
mod console;
mod doctor;
mod episode_options;
mod event_loop;
mod input;
mod list;
mod memory;
mod midi;
mod plugin_folders;
mod saved;
mod services;
mod stage;
mod standalone;
mod take_show;
mod window;

use arguments::{Arguments, Command};
use clap::Parser;
use std::io::ErrorKind;
use std::process::ExitCode;

pub fn main() -> ExitCode {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Mesa would look for a desktop, and print errors on finding none.
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    let arguments = Arguments::parse();
    let succeeded = |()| ExitCode::SUCCESS;
    let outcome = match arguments.command {
        None => window::run(arguments.window).map(succeeded),
        Some(Command::Analyse(options)) => commands::analyse(*options),
        Some(Command::Render(options)) => commands::render(*options),
        Some(Command::List { what, json }) => list::print(what, json).map(succeeded),
        Some(Command::Doctor) => doctor::report().map(succeeded),
        Some(Command::Completions { shell }) => commands::completions(shell).map(succeeded),
    };
    match outcome {
        Ok(status) => status,
        // Whoever read our output has seen enough.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let bare = error.chain().next().and_then(|cause| cause.downcast_ref::<std::io::Error>());
    bare.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
