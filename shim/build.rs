//! Compiles the library that is preloaded, so that it can be embedded and needs no installing.

use std::env::{self, VarError};
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=preload");
    println!("cargo::rerun-if-changed=src/protocol.rs");
    println!("cargo::rustc-check-cfg=cfg(has_shim)");
    let target = env::var("TARGET")?;
    if env::var_os("CARGO_FEATURE_PRELOAD").is_none()
        || !["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"].contains(&&*target)
    {
        return Ok(());
    }
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(["preload/lib.rs", "--edition=2024", "--crate-type=cdylib", "--target", &target]);
    rustc.args(["-Copt-level=2", "-Cpanic=abort", "-Cstrip=symbols", "--cap-lints=allow"]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.arg("-o").arg(Path::new(&env::var("OUT_DIR")?).join("preload.so"));
    // A game must build even where this does not.
    match rustc.status() {
        Ok(status) if status.success() => println!("cargo::rustc-cfg=has_shim"),
        failure => {
            println!("cargo::warning=`check` will name few causes, as its shim did not build: {failure:?}")
        }
    }
    Ok(())
}
