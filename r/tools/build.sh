#!/bin/sh
# Compiles the Rust library, and leaves it in src/ with the list of system libraries that it needs.
# Its one argument, if any, is Rust's name for the target.
#
# The Rust source is in the checkout around this package or, in a source package, in src/workspace.tar.gz.
# LIFELAB_WORKSPACE names another checkout, and LIFELAB_PROFILE another of Cargo's profiles.
set -eu

workspace=${LIFELAB_WORKSPACE:-../..}
if [ -z "${LIFELAB_WORKSPACE:-}" ] && [ -f workspace.tar.gz ]; then
    workspace=workspace
    mkdir -p workspace
    tar -xzf workspace.tar.gz -C workspace
fi
if [ ! -d "$workspace/bindings/r" ]; then
    echo "The Rust source is missing. Run 'R CMD INSTALL r' in a checkout of lifelab, or install a package of a release." >&2
    exit 1
fi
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
