//! Whole-process times against `bgolly`, with equal populations: `cargo bench --bench golly`.
//!
//! More races can follow, each as `FILE GENERATIONS ALGORITHM`: `cargo bench --bench golly -- x.mc 1048576 HashLife`.

#[path = "../examples/golly_rule/tree.rs"]
mod golly_rule;
mod soup;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use rglife::{Format, Library};

/// Lidka, a methuselah of 13 cells that settles near generation 29,000.
const LIDKA: &str = "x = 9, y = 15, rule = B3/S23\nbo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!\n";

/// The median seconds, and the output.
fn timed(command: &mut Command, runs: usize) -> (f64, String) {
    let mut results: Vec<_> = (0..runs)
        .map(|_| {
            let start = Instant::now();
            let output = command.output().expect("bgolly is installed; Debian has it in the golly package");
            (start.elapsed().as_secs_f64(), String::from_utf8(output.stdout).unwrap())
        })
        .collect();
    results.sort_by(|a, b| a.0.total_cmp(&b.0));
    results.swap_remove(runs / 2)
}

fn ours(file: &Path, generations: u64) -> (f64, String) {
    let (seconds, json) =
        timed(Command::new(env!("CARGO_BIN_EXE_rglife")).arg(file).args(["--json", "-i", &generations.to_string()]), 7);
    (seconds, serde_json::from_str::<serde_json::Value>(&json).unwrap()["population"].to_string())
}

/// Golly's seconds and ours, once both are seen to end with the same population.
fn race(rules: &Path, file: &Path, generations: u64, algorithm: &str) -> (f64, f64) {
    let count = generations.to_string();
    let mut golly = Command::new("bgolly");
    golly.current_dir(rules).args(["-a", algorithm, "-s", "./", "-M", "2000", "-m", &count, "-i", &count]).arg(file);
    let ((theirs, output), (seconds, population)) = (timed(&mut golly, 3), ours(file, generations));
    assert_eq!(output.split_whitespace().last().unwrap().replace(',', ""), population, "{}", file.display());
    (theirs, seconds)
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, content: &[u8]| {
        let path = folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    };
    let from_library = |name: &str| {
        let mut rle = Vec::new();
        Library::built_in().get(name).unwrap().write(Format::Rle, &mut rle).unwrap();
        file(&format!("{name}.rle"), &rle)
    };
    file("RGBLife.rule", golly_rule::rule_file().as_bytes());

    // Golly would take minutes on the larger board, so this one compares cells a second.
    let theirs = 256e0 * 256e0 * 100.0
        / race(folder.path(), &file("small.rle", &soup::rle("RGBLife:T256,256", 256)), 100, "RuleLoader").0;
    let rate = 1024e0 * 1024e0 * 5000.0 / ours(&file("large.rle", &soup::rle("RGBLife:T1024,1024", 1024)), 5000).0;
    println!(
        "RGB torus, cells a second: Golly {:.1} million, rglife {:.1} billion: {:.0}x",
        theirs / 1e6,
        rate / 1e9,
        rate / theirs
    );

    let plane = file("plane soup.rle", &soup::rle("B3/S23", 1024));
    let mut races: Vec<(PathBuf, u64, &str)> = vec![
        (file("torus soup.rle", &soup::rle("B3/S23:T2048,2048", 2048)), 1000, "QuickLife"),
        (plane.clone(), 10_000, "QuickLife"),
        (file("Lidka.rle", LIDKA.as_bytes()), 30_000, "QuickLife"),
        (plane, 1 << 20, "HashLife"),
        (from_library("Glider Gun"), 1 << 40, "HashLife"),
        (from_library("Puffer Train"), 1 << 30, "HashLife"),
    ];
    let extra: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    races.extend(
        extra.as_chunks().0.iter().map(|[path, count, algorithm]| {
            (std::fs::canonicalize(path).unwrap(), count.parse().unwrap(), &**algorithm)
        }),
    );
    for (file, generations, algorithm) in races {
        let (theirs, seconds) = race(folder.path(), &file, generations, algorithm);
        let name = file.file_name().unwrap().display();
        println!("{name} to {generations}: {algorithm} {theirs:.3} s, rglife {seconds:.3} s: {:.1}x", theirs / seconds);
    }
}
