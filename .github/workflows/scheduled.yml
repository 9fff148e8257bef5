name: Scheduled checks
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  stress:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - name: Half an hour against the oracle, with a fresh seed
        run: cargo xtask stress --budget 1800
  mutants:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - name: No mutant of an accepted solution gets through a default suite
        run: |
          for package in testdata/*/; do
            cargo run --release --locked --bin judge -- mutate "$package" --budget 30
            cargo run --release --locked --bin judge -- mutate "$(basename "$package")" --budget 30
          done
  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: |
          sudo apt-get update
          sudo apt-get install --no-install-recommends automake libboost-regex-dev libgmp-dev \
            pypy3 tidy ghostscript dvisvgm lmodern texlive-luatex \
            texlive-latex-extra texlive-fonts-recommended texlive-plain-generic texlive-lang-chinese
          pipx install problemtools
          pipx install bapctools
      - run: cargo xtask packages
  toolchains:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - run: cargo xtask toolchains
  install:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - name: Install both ways with the oldest Rust that we declare
        run: |
          oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install --profile minimal "$oldest"
          cargo "+$oldest" xtask install
