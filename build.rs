//! Sets `cfg(patched)` when `cargo xtask` drives the build, and so has just applied `patches`.
//! Without it the library has no entry points, and no host can load it.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(patched)");
    println!("cargo::rerun-if-env-changed=ORBVOX_PATCHED");
    if std::env::var_os("ORBVOX_PATCHED").is_some() {
        println!("cargo::rustc-cfg=patched");
    }
}
