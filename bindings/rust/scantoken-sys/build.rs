//! Records where the library is installed. It is loaded when first used and not linked, because
//! Cargo gives a dependency no way to put a run path into the final program.

fn main() {
    let found = pkg_config::Config::new()
        .cargo_metadata(false)
        .env_metadata(true)
        .range_version("1.0".."2.0")
        .probe("scantoken");
    let library = found.ok().and_then(|package| {
        let mut candidates = package
            .link_paths
            .iter()
            .map(|folder| folder.join("libscantoken.so.1"));
        candidates.find(|path| path.exists())
    });
    if let Some(path) = library {
        println!(
            "cargo::rustc-env=SCANTOKEN_INSTALLED_LIBRARY={}",
            path.display()
        );
    }
}
