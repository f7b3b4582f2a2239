//! Declares a body's uniform block once, for Rust and for WGSL.

/// A copy of any body's block.
#[derive(Clone)]
pub struct DialBytes {
    bytes: [u8; Self::CAPACITY],
    length: usize,
}

impl DialBytes {
    pub const CAPACITY: usize = 512;

    pub(super) fn of<T: bytemuck::Pod>(dials: &T) -> Self {
        let (mut bytes, length) = ([0; Self::CAPACITY], size_of::<T>());
        bytes[..length].copy_from_slice(bytemuck::bytes_of(dials));
        Self { bytes, length }
    }

    pub fn as_slice(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

/// Put arrays before single numbers, and the two layouts agree. A test checks that they do.
macro_rules! dials {
    ($($(#[$note:meta])* $name:ident: $rust:ty => $wgsl:literal,)*) => {
        #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        struct Dials {
            $($(#[$note])* $name: $rust,)*
        }

        impl Dials {
            const WGSL: &str = concat!(
                "struct Dials {",
                $(stringify!($name), ": ", $wgsl, ",",)*
                "}\n",
            );
        }
    };
}

pub(super) use dials;
