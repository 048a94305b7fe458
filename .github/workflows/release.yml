# Builds a release for each system when a version tag is pushed, and publishes the site.
# It has been checked with actionlint, but has never been run.

name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  packages:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, r: true }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, r: true }
          - { os: windows-2022, target: x86_64-pc-windows-gnu, r: true }
          # R has no release for this system.
          - { os: windows-11-arm, target: aarch64-pc-windows-msvc, r: false }
          - { os: macos-15-intel, target: x86_64-apple-darwin, r: true }
          - { os: macos-15, target: aarch64-apple-darwin, r: true }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.target }}
      - run: pip install maturin
      - if: runner.os == 'Linux'
        run: pip install cargo-zigbuild ziglang
      - run: cargo xtask dist command wheel --target ${{ matrix.target }}
      - name: Try the command and the wheel
        run: |
          "target/${{ matrix.target }}/release/lifelab" run diehard | grep "generation 130"
          pip install target/dist/*.whl
          python -c "import lifelab; assert lifelab.World('diehard').step(130).population == 0"

      - if: matrix.r
        uses: r-lib/actions/setup-r@v2
        with:
          use-public-rspm: true
      - if: matrix.r
        uses: r-lib/actions/setup-pandoc@v2
      - if: matrix.r
        name: Build the R packages
        run: |
          Rscript -e 'install.packages(c("ggplot2", "knitr", "rmarkdown", "testthat"))'
          cargo xtask dist r
          # R gives the binaries for both kinds of Mac one name.
          if [[ $RUNNER_OS == macOS ]]; then
            for package in target/dist/*.tgz; do mv "$package" "${package%.tgz}_$RUNNER_ARCH.tgz"; done
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.target }}
          path: target/dist

  matlab:
    name: MATLAB on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-2022, macos-15-intel, macos-15]
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # A MEX file works in later releases of MATLAB too. This is the first for every kind of Mac.
      - uses: matlab-actions/setup-matlab@v2
        with:
          release: R2023b
      - uses: matlab-actions/run-command@v2
        with:
          command: addpath('matlab'); lifelab_build; assert(nnz(lifelab.step('diehard', 130)) == 0)
      - run: cargo xtask dist matlab
      - uses: actions/upload-artifact@v4
        with:
          name: dist-matlab-${{ matrix.os }}
          path: target/dist

  octave:
    name: Octave on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2022, macos-15-intel, macos-15]
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --no-install-recommends octave-dev
      - if: runner.os == 'macOS'
        run: brew install octave
      - if: runner.os == 'Windows'
        run: |
          rustup target add x86_64-pc-windows-gnu
          choco install octave.portable --no-progress
      - run: cargo xtask dist octave
      - uses: actions/upload-artifact@v4
        with:
          name: dist-octave-${{ matrix.os }}
          path: target/dist

  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: cargo xtask dist site
      - uses: actions/upload-artifact@v4
        with:
          name: dist-site
          path: target/dist
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/www

  publish-site:
    if: github.ref_type == 'tag'
    needs: site
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4

  release:
    if: github.ref_type == 'tag'
    needs: [packages, matlab, octave, site]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          path: built
      # Every system builds the source packages, and one copy of each is kept.
      - run: mkdir dist && for folder in built/*; do cp "$folder"/* dist; done
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --title "lifelab $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
