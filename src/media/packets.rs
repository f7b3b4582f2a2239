//! Reads the Matroska stream in which ffmpeg hands us samples. Raw samples would carry no times.

use std::io::{BufRead, Error, ErrorKind, Read, Result};

/// The segment, the tracks, a track, its audio, a cluster and a block group.
const PARENTS: [u64; 6] = [0x1853_8067, 0x1654_ae6b, 0xae, 0xe1, 0x1f43_b675, 0xa0];
const CHANNELS: u64 = 0x9f;
const CLUSTER_TIME: u64 = 0xe7;
const BLOCKS: [u64; 2] = [0xa1, 0xa3];
/// The track's number, the time within the cluster, and flags.
const BLOCK_HEADER_BYTES: usize = 4;
const LARGEST_BLOCK_BYTES: u64 = 1 << 28;

pub struct Packet {
    pub seconds: f64,
    pub channels: usize,
    /// Interleaved.
    pub samples: Vec<f32>,
}

impl Packet {
    pub fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// Empty for a channel that it lacks.
    pub fn channel(&self, index: usize) -> impl Iterator<Item = f32> {
        let samples = self.samples.get(index..).filter(|_| index < self.channels);
        samples.unwrap_or_default().iter().step_by(self.channels).copied()
    }
}

pub struct Packets<R> {
    stream: R,
    channels: usize,
    cluster_ms: u64,
}

impl<R: BufRead> Packets<R> {
    pub fn new(stream: R) -> Self {
        Self { stream, channels: 1, cluster_ms: 0 }
    }

    pub fn read(&mut self) -> Result<Option<Packet>> {
        while !self.stream.fill_buf()?.is_empty() {
            let (id, marked_size) = (self.marked_number()?, self.marked_number()?);
            let size = marked_size ^ (1 << marked_size.ilog2());
            match id {
                _ if PARENTS.contains(&id) => {}
                _ if BLOCKS.contains(&id) => return self.block(size).map(Some),
                CHANNELS => self.channels = self.number(0, size)?.max(1) as usize,
                CLUSTER_TIME => self.cluster_ms = self.number(0, size)?,
                _ => _ = std::io::copy(&mut self.stream.by_ref().take(size), &mut std::io::sink())?,
            }
        }
        Ok(None)
    }

    fn block(&mut self, size: u64) -> Result<Packet> {
        let bytes = size.checked_sub(BLOCK_HEADER_BYTES as u64);
        let bytes = bytes.filter(|&bytes| bytes <= LARGEST_BLOCK_BYTES).ok_or_else(garbled)?;
        let (mut header, mut samples) = ([0; BLOCK_HEADER_BYTES], vec![0.0; bytes as usize / 4]);
        self.stream.read_exact(&mut header)?;
        self.stream.read_exact(bytemuck::cast_slice_mut(&mut samples))?;
        let ms = self.cluster_ms as f64 + f64::from(i16::from_be_bytes([header[1], header[2]]));
        Ok(Packet { seconds: ms / 1000.0, channels: self.channels, samples })
    }

    /// The zeros before its first set bit count the bytes that follow.
    fn marked_number(&mut self) -> Result<u64> {
        match self.number(0, 1)? as u8 {
            0 => Err(garbled()),
            first => self.number(first.into(), first.leading_zeros().into()),
        }
    }

    fn number(&mut self, high_bits: u64, bytes: u64) -> Result<u64> {
        (0..bytes).try_fold(high_bits, |number, _| {
            let mut byte = [0];
            self.stream.read_exact(&mut byte).map(|()| number << 8 | u64::from(byte[0]))
        })
    }
}

fn garbled() -> Error {
    Error::new(ErrorKind::InvalidData, "ffmpeg's output is garbled")
}
