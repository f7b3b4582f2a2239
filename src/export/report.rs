//! What a finished render has to say.

#[derive(Debug, Default)]
pub struct Report {
    pub frames: u64,
    /// What the user should know about the result.
    pub notes: Vec<String>,
    /// Why the result, though it was kept, is no plain success: nothing was heard, or an input
    /// broke off.
    pub faults: Vec<String>,
}
