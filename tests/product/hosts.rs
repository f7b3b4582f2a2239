//! What real hosts do that the standards leave open.
