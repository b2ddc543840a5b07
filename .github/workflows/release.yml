name: Release

on:
  push:
    tags: ["v*"]
  # By hand, it builds everything, and publishes nothing unless it is asked for the site.
  workflow_dispatch:
    inputs:
      pages:
        description: Publish the static site to GitHub Pages
        type: boolean
        default: false

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binaries:
    strategy:
      fail-fast: false
      matrix:
        include: &platforms
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-26, target: aarch64-apple-darwin }
          - { os: macos-26-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      # Gomocup's computers have no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
      - run: rustup target add "$TARGET"
      - run: cargo build --locked --release --target "$TARGET"
      - name: Try the programs, and gather them with the manual and completions
        run: |
          directory="noughts-${GITHUB_REF_NAME//\//-}-$TARGET"
          echo "ARCHIVE_NAME=$directory" >> "$GITHUB_ENV"
          mkdir "$directory" archives
          cp "target/$TARGET/release/"{noughts,pbrain-noughts}"$SUFFIX" README.md LICENSE-* "$directory"
          "$directory/noughts" solve --game 5,5,4 --proof draw.proof
          "$directory/noughts" verify draw.proof
          printf 'START 20\nBEGIN\n' | "$directory/pbrain-noughts" | grep '^[0-9]*,[0-9]*'
          "$directory/noughts" man > "$directory/noughts.1"
          for shell in bash fish powershell zsh; do
            "$directory/noughts" completions "$shell" > "$directory/completions.$shell"
          done
      - if: runner.os != 'Windows'
        run: tar czf "archives/$ARCHIVE_NAME.tar.gz" "$ARCHIVE_NAME"
      - name: Pack a ZIP of everything, and one for Gomocup
        if: runner.os == 'Windows'
        run: |
          cd "$ARCHIVE_NAME"
          if grep -il 'vcruntime140\.dll' ./*.exe; then
            echo "These still need the Visual C++ runtime." >&2
            exit 1
          fi
          7z a -tzip "../archives/$ARCHIVE_NAME.zip" .
          # Piskvork would select noughts.exe from a ZIP that held both programs.
          7z a -tzip ../archives/pbrain-noughts.zip pbrain-noughts.exe
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: archives/*
          if-no-files-found: error

  wheels:
    strategy:
      fail-fast: false
      matrix:
        include: *platforms
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --out dist
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl numpy pytest
          noughts solve --game 5,5,4 --proof draw.proof
          noughts verify draw.proof
          printf 'START 20\nBEGIN\n' | pbrain-noughts | grep '^[0-9]*,[0-9]*'
          python -m pytest crates/python/tests/test_{positions,solving,batches,check}.py
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.target }}
          path: dist/*.whl
          if-no-files-found: error

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.9"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - run: python -m pip install dist/*.tar.gz && noughts solve --game 5,5,4
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist/*.tar.gz
          if-no-files-found: error

  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm ci && rustup target add wasm32-unknown-unknown
      - run: cargo site site && tar czf "noughts-${GITHUB_REF_NAME//\//-}-site.tar.gz" site
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: "*.tar.gz"
          if-no-files-found: error
      - if: inputs.pages
        uses: actions/upload-pages-artifact@v5
        with:
          path: site

  pages:
    if: inputs.pages
    needs: site
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  publish:
    if: github.event_name == 'push'
    needs: [binaries, wheels, source, site]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes archives/*
        env:
          GH_TOKEN: ${{ github.token }}
