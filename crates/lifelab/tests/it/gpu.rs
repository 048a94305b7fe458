//! `--engine gpu`. The engine itself is tested in its own crate.

use crate::sandbox::{Ended, Sandbox, assert_has};

const SOUP: &str = "run --size 300x200 --random 30% --seed 5 --generations 100";

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn the_gpu_saves_and_reports_what_the_processor_does() {
    let sandbox = Sandbox::new();
    let [gpu, dense] = ["gpu", "dense"]
        .map(|engine| sandbox.json(&format!("{SOUP} --engine {engine} --output {engine}.rle")));
    assert_eq!((&gpu["engine"], gpu["gpu"].is_string(), dense["gpu"].is_null()), (&"gpu".into(), true, true));
    assert_eq!((&gpu["population"], &gpu["bounding_box"]), (&dense["population"], &dense["bounding_box"]));
    assert_eq!(sandbox.read("gpu.rle"), sandbox.read("dense.rle"));
}

#[test]
fn with_no_adapter_it_is_a_clear_error() {
    let mut command = Sandbox::new().command(&format!("{SOUP} --engine gpu"));
    let ended: Ended = command.current_dir(".").env("WGPU_BACKEND", "none").output().unwrap().into();
    assert_eq!((ended.status, ended.stdout.as_str()), (1, ""));
    assert_has(&ended.stderr, &["no Vulkan, Metal or DirectX adapter", "leave out --engine"]);
}

#[test]
fn what_the_gpu_cannot_run_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("run acorn --engine gpu", 2, &["finite grid"]);
    sandbox.refuses(&format!("{SOUP} --edges klein --engine gpu"), 2, &["plain torus or has dead edges"]);
    sandbox.refuses(&format!("{SOUP} --rule R2,C0,S6-9,B7-8 --engine gpu"), 2, &["wide neighbourhoods"]);
}
