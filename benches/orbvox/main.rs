//! The benchmarks, run by `cargo xtask bench`. docs/performance.md explains each figure.

#[cfg(target_os = "linux")]
mod suite;
#[cfg(target_os = "linux")]
use suite::main;

#[cfg(not(target_os = "linux"))]
fn main() -> anyhow::Result<()> {
    anyhow::bail!("the benchmarks use the tests' hosts and screen, which need Linux")
}
