//! The browser source with many viewers, many instances and a stalled GPU.
