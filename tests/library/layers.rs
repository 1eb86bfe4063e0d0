//! The files of a module import each other in one direction only.

use std::collections::BTreeMap;
use std::path::Path;

/// Each file of a flat module, with the names that its `use super::…` lines start with.
fn imports(folder: &Path) -> BTreeMap<String, Vec<String>> {
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let imports = files.filter(|path| !path.ends_with("mod.rs")).map(|path| {
        let text = std::fs::read_to_string(&path).unwrap();
        let own = format!("use crate::{}", folder.file_name().unwrap().display());
        assert!(!text.contains(&own), "{path:?} imports through mod.rs");
        let names = text.split("\nuse super::").skip(1).flat_map(|rest| {
            let item = rest.split(';').next().unwrap();
            let list = item.strip_prefix('{').unwrap_or(item.split("::").next().unwrap());
            list.trim_end_matches('}').split(',').map(|name| name.trim().to_string())
        });
        (path.file_stem().unwrap().to_str().unwrap().to_string(), names.collect())
    });
    imports.collect()
}

#[test]
fn no_files_of_the_search_import_each_other_in_a_circle() {
    assert_no_circle("src/search", "picker");
    assert_no_circle("src/expectimax", "ordering");
}

fn assert_no_circle(folder: &str, imported_by_node: &str) {
    let mut files = imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    assert!(files["node"].contains(&imported_by_node.into()));
    while let Some((lowest, _)) = files.iter().find(|(_, imports)| imports.is_empty()) {
        let lowest = lowest.clone();
        files.remove(&lowest);
        files.values_mut().for_each(|imports| imports.retain(|name| *name != lowest));
    }
    assert!(files.is_empty(), "in or above a circle: {files:?}");
}
