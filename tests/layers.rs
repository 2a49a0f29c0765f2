//! Each module imports only from those that `src/lib.rs` declares before it.

use std::path::Path;

#[test]
fn imports_follow_the_layers() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers: Vec<_> = root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let level = |name: &str| layers.iter().position(|layer| *layer == name);
    let mut imports = 0;
    for file in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap).filter(|item| item.path().is_file()) {
        let path = file.path().strip_prefix(&source).unwrap().with_extension("");
        let Some(own) = path.iter().next().and_then(|top| level(top.to_str()?)) else { continue };
        if path.iter().any(|part| part == "tests") {
            continue;
        }
        let text = std::fs::read_to_string(file.path()).unwrap();
        let product = text.split("mod tests").next().unwrap();
        for rest in product.split("crate::").skip(1) {
            let named = rest.strip_prefix('{').map_or(rest.split(['\n', ':']).next(), |list| list.split('}').next());
            for name in named.unwrap().split(',').filter_map(|item| item.trim().split([':', ';', ' ']).next()) {
                assert!(level(name) <= Some(own), "{} imports {name}, which is above it", file.path().display());
                imports += 1;
            }
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}
