# shellcheck shell=bash
# The steps of .ci/run that build a release, and try lifelab on other systems. `installs` needs `dist` first.

slow_steps=(dist installs windows wayland screen-reader firefox neon)
windows=x86_64-pc-windows-gnu

# Python's tools for these steps, on the path.
use_tools() {
    [[ -x target/tools/bin/pip ]] || python3 -m venv target/tools
    PATH=$PWD/target/tools/bin:$PATH
    pip install --quiet --disable-pip-version-check "$@"
}

# A Windows of its own, in which `wine` runs programs.
use_wine() {
    install_packages wine wine64 gcc-mingw-w64-x86-64
    rustup target add $windows
    export WINEPREFIX=$PWD/target/wine WINEDEBUG=-all LANG=C.UTF-8
    [[ -d $WINEPREFIX ]] || env -u DISPLAY wineboot --init
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -f $library ]] || x86_64-w64-mingw32-gcc -shared -o "$library" .ci/systems/bcryptprimitives.c -ladvapi32
}

check_dist() (
    use_tools cargo-zigbuild maturin ziglang
    use_wine
    [[ -x target/actionlint/bin/actionlint ]] || micromamba create -q -y -p target/actionlint -c conda-forge actionlint
    target/actionlint/bin/actionlint
    cargo xtask dist
)

# Each package is installed in an empty folder, and must run Diehard to its end.
check_installs() (
    use_wine
    install_packages unzip
    local dist=$PWD/target/dist checkout=$PWD scratch
    cargo package --quiet --locked --allow-dirty --no-verify --workspace \
        --exclude 'xtask*' --exclude=lifelab-{binding,c,python,r,web}
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    afresh() { cd "$(mktemp -d -p "$scratch")" && echo "-- $1"; }
    ends() { grep "Died out at generation 130"; }

    afresh "the archive for Linux"
    tar -xzf "$dist"/lifelab-*-linux-gnu.tar.gz
    lifelab-*/lifelab run diehard | ends
    [[ $(objdump -T lifelab-*/lifelab | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1) == GLIBC_2.17 ]]

    afresh "the archive for Windows"
    unzip -q "$dist"/lifelab-*-windows-gnu.zip
    wine lifelab-*/lifelab.exe run diehard | ends

    afresh "the wheel for Linux"
    python3 -m venv python
    python/bin/pip install --quiet --disable-pip-version-check "$dist"/lifelab-*-manylinux*.whl
    python/bin/python -c "import lifelab; print(lifelab.World('diehard').settle())" | ends

    # The source packages share what they compile of other people's crates.
    export CARGO_TARGET_DIR=$checkout/target/installs
    for package in "$dist"/lifelab_*.tar.gz; do
        afresh "$(basename "$package")"
        R CMD INSTALL -l . "$package" >log 2>&1 || { cat log; return 1; }
        R_LIBS=. Rscript -e 'lifelab::life_settle("diehard")' | ends
    done
    for package in "$dist"/lifelab-octave*.tar.gz; do
        afresh "$(basename "$package")"
        CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup} HOME=$PWD \
            octave-cli --quiet --no-history --eval \
            "pkg('install', '-local', '$package'); pkg load lifelab; report = lifelab.settle('diehard'); disp(report.text)" | ends
    done

    afresh "the crates"
    local patches=()
    for crate in "$checkout"/target/package/*.crate; do
        tar -xzf "$crate"
        crate=$(basename "$crate" .crate)
        patches+=(--config "patch.crates-io.${crate%-*}.path='$PWD/$crate'")
    done
    cargo install --quiet --debug --root . --path lifelab-[0-9]* "${patches[@]}" --config profile.dev.debug=false
    bin/lifelab run diehard | ends
)

check_windows() (
    use_wine
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine cargo test --locked --target $windows --package lifelab
    python3 .ci/systems/windows.py "target/$windows/debug/lifelab.exe"
)

check_wayland() {
    install_packages weston libwayland-client0 libwayland-egl1
    cargo build --locked
    python3 .ci/systems/wayland.py target/debug/lifelab
}

check_screen_reader() {
    install_packages at-spi2-core dbus python3-pyatspi xauth
    cargo build --locked
    xvfb-run --auto-servernum dbus-run-session /usr/bin/python3 .ci/systems/screen_reader.py target/debug/lifelab
}

check_firefox() (
    install_packages firefox-esr xauth
    use_tools marionette_driver
    with_wasm cargo xtask site
    xvfb-run --auto-servernum --server-args "-screen 0 1280x900x24" python .ci/systems/firefox.py target/www
)

check_neon() (
    local target=aarch64-unknown-linux-gnu
    install_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    rustup target add $target
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
    # Asking for the instruction set by name fails unless it is there.
    cargo run --locked --target $target --package lifelab --no-default-features -- run acorn --instruction-set neon
    cargo test --locked --target $target --package lifelab-kernel --package lifelab-engines --lib
    cargo test --locked --target $target --package lifelab-core --test it -- engines:: grids:: hashlife:: chance::
)
