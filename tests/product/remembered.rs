//! What the standalone remembers, and what holds for one run.
