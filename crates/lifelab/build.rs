//! Gives the main thread as much stack on Windows as it has elsewhere. Walks of a pattern's tree recurse for each of up
//! to 2,000 levels, and the usual megabyte is too little for that.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let is_microsofts = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|tools| tools == "msvc");
        println!(
            "cargo::rustc-link-arg-bins={}{}",
            if is_microsofts { "/STACK:" } else { "-Wl,--stack," },
            8 << 20
        );
    }
}
