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

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let mut folders = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    while let Some(folder) = folders.pop() {
        let paths = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let (inner, files): (Vec<_>, Vec<_>) = paths.partition(|path| path.is_dir());
        folders.extend(inner);
        let imports = |file: &Path, other: &Path| {
            source_of(file).contains(&format!("super::{}::", other.file_stem().unwrap().display()))
        };
        for (file, other) in
            files.iter().flat_map(|file| files.iter().map(move |other| (file, other)))
        {
            assert!(!imports(file, other) || !imports(other, file), "{file:?} and {other:?}");
        }
    }
}
