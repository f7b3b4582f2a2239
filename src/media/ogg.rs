//! Finds where Ogg files were joined end to end. Newer ffmpegs stop at a join that changes the
//! rate or the channels, so each link of such a chain is decoded alone.

use super::Cancel;
use anyhow::Result;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

const HEADER_BYTES: usize = 27;
const BEGINS_STREAM: u8 = 2;

#[derive(Clone, Debug, Default)]
pub struct Chain {
    /// The first byte of each link after the first.
    pub joins: Vec<u64>,
    pub ends_within_a_page: bool,
}

impl Chain {
    pub fn of(path: &Path, cancel: &Cancel) -> Result<Self> {
        let (mut file, length) = (BufReader::new(File::open(path)?), path.metadata()?.len());
        let (mut joins, mut position, mut is_among_beginnings) = (Vec::new(), 0, true);
        let mut header = [0; HEADER_BYTES];
        while file.read_exact(&mut header).is_ok() && header.starts_with(b"OggS") {
            cancel.check()?;
            let begins_stream = header[5] & BEGINS_STREAM != 0;
            if begins_stream && !is_among_beginnings {
                joins.push(position);
            }
            is_among_beginnings = begins_stream;
            let segments = &mut [0; 255][..header[26].into()];
            // A short read leaves the position past the end, which is what we look for.
            _ = file.read_exact(segments);
            let body: u32 = segments.iter().copied().map(u32::from).sum();
            file.seek_relative(body.into())?;
            position += (HEADER_BYTES + segments.len()) as u64 + u64::from(body);
        }
        Ok(Self { joins, ends_within_a_page: position > length })
    }
}
