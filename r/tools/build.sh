#!/bin/sh
# Compiles the Rust library, and leaves it in src/ with the list of system libraries that it needs.
# Its one argument, if any, is Rust's name for the target.
#
# In a checkout, the links in tools/workspace lead to the Rust source, and `R CMD build` copies what they lead to.
# LIFELAB_WORKSPACE names a checkout in which to build instead, and LIFELAB_PROFILE another of Cargo's profiles.
set -eu

workspace=../tools/workspace
if [ -f ../../bindings/r/Cargo.toml ]; then workspace=../..; fi
workspace=${LIFELAB_WORKSPACE:-$workspace}
PATH="$PATH:$HOME/.cargo/bin"
if ! rustc --version; then
    echo "Building lifelab needs Rust, from https://rustup.rs. The binary packages of a release do not." >&2
    exit 1
fi

package=$PWD
profile=${LIFELAB_PROFILE:-release}
cd "$workspace"
built=${CARGO_TARGET_DIR:-target}/${1:+$1/}$([ "$profile" = dev ] && echo debug || echo "$profile")
cargo rustc --locked --package lifelab-r --profile "$profile" ${1:+--target "$1"} -- \
    --print "native-static-libs=$built/lifelab_r.libraries"
cp "$built/liblifelab_r.a" "$package/"
cp "$built/lifelab_r.libraries" "$package/system-libraries"
