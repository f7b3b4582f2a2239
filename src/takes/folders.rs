//! The names of takes' folders: a number, the speaker and an ending.

use crate::lock;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const ENDING: &str = "take";

/// The number that a take's name starts with.
pub fn number_of(take: &Path) -> u32 {
    let number = || take.file_stem()?.to_str()?.split(' ').next()?.parse().ok();
    number().unwrap_or(0)
}

pub fn takes_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == ENDING)).collect()
}

/// Keeps only what is safe in a file's name on every system.
pub fn name(number: u64, speaker: &str) -> String {
    let plain = speaker.chars().map(|letter| if letter.is_alphanumeric() { letter } else { ' ' });
    let stem = format!("{number:04} {}", plain.take(32).collect::<String>().trim());
    format!("{}.{ENDING}", stem.trim_end())
}

/// Making a folder fails if it exists, so two instances can never share one.
pub fn claim(takes: &Path, speaker: &str) -> io::Result<PathBuf> {
    // Linked instances begin at the same moment, and would all count to the same number.
    static COUNTING: Mutex<()> = Mutex::new(());
    let _turn = lock(&COUNTING);
    let last = takes_in(takes).iter().map(|take| number_of(take)).max();
    for number in u64::from(last.unwrap_or(0)) + 1.. {
        let folder = takes.join(name(number, speaker));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            outcome => return outcome.map(|()| folder),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}
