//! The shape of a mouth, as a blend of eight.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viseme {
    Rest,
    A,
    E,
    I,
    O,
    U,
    /// Closed lips, as in a hum.
    M,
    /// A hiss.
    S,
}

impl Viseme {
    pub const ALL: [Self; 8] =
        [Self::Rest, Self::A, Self::E, Self::I, Self::O, Self::U, Self::M, Self::S];

    pub fn id(self) -> &'static str {
        ["rest", "a", "e", "i", "o", "u", "m", "s"][self as usize]
    }
}

/// The share of each viseme, in their order. They sum to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mouth(pub [f32; Viseme::ALL.len()]);

impl Default for Mouth {
    fn default() -> Self {
        Self::of(Viseme::Rest)
    }
}

impl Mouth {
    pub fn of(viseme: Viseme) -> Self {
        Self(Viseme::ALL.map(|each| f32::from(each == viseme)))
    }

    pub fn share(&self, viseme: Viseme) -> f32 {
        self.0[viseme as usize]
    }

    pub fn strongest(&self) -> Viseme {
        let stronger = |best, next| if self.share(next) > self.share(best) { next } else { best };
        Viseme::ALL.into_iter().fold(Viseme::Rest, stronger)
    }
}
