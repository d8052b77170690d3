//! Tells the tests whether the reference data lies beside the checkout. Without it, those that read it
//! show as ignored.

fn main() {
    const SHARED: &str = "../shared/data/perft.tsv";
    println!("cargo::rerun-if-changed=build.rs");
    // A missing file would count as changed at every build.
    if std::path::Path::new(SHARED).exists() {
        println!("cargo::rerun-if-changed={SHARED}");
        println!("cargo::rustc-cfg=has_shared");
    }
}
