//! The shape of the source tree.

use std::path::Path;

fn source_of(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap_or_default(),
    }
}

#[test]
fn each_module_imports_only_from_those_above_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = source_of(&src.join("lib.rs"));
    let modules: Vec<_> =
        root.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';')).collect();
    assert!(modules.len() > 10);
    for (place, module) in modules.iter().enumerate() {
        let source = source_of(&src.join(module)) + &source_of(&src.join(format!("{module}.rs")));
        assert!(!source.is_empty() && !source.contains("crate::{"), "{module}");
        for later in &modules[place + 1..] {
            assert!(!source.contains(&format!("crate::{later}")), "{module} imports {later}");
        }
    }
}
