//! The header is the one that the source gives.

use std::{env, fs, path::Path};

#[test]
fn the_header_is_up_to_date() {
    let (folder, mut header) = (Path::new(env!("CARGO_MANIFEST_DIR")), Vec::new());
    let config = cbindgen::Config::from_root_or_default(folder);
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    let (path, header) = (folder.join("include/lifelab.h"), String::from_utf8(header).unwrap());
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap().lines().eq(header.lines()),
        "run this test with UPDATE_HEADER=1"
    );
}
