name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # An older Ubuntu, since a binary needs the C library that it was built on or a newer one.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable xtask package
      - name: See that the program starts
        run: cargo +stable xtask run -- doctor
      - uses: actions/upload-artifact@v4
        with:
          name: orbvox-${{ runner.os }}
          path: target/dist/*
          if-no-files-found: error
