name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-26, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: rustup update stable --no-self-update
      - name: Install what the sample programs import
        run: python -m pip install numpy pygame-ce pytest
      - if: runner.os == 'macOS'
        run: brew install tmux
      - name: Test the libraries and the command line
        run: cargo test --locked --release --workspace --exclude noughts-wasm --all-features --no-fail-fast
      - name: Test the Python package
        run: |
          python -m pip install .
          python -m pytest crates/python/tests/test_{positions,solving,batches,check,arguments}.py
