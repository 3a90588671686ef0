name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Ubuntu 24.04 closes user namespaces to ordinary users, and the end-to-end sandbox needs them.
          - os: ubuntu-24.04
            run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 && .ci/run
          - os: macos-15
            run: make lint test
          - os: windows-2025
            run: CGO_ENABLED=0 go test -tags ci ./...
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: ${{ matrix.run }}

  # Each of these makes a Debian root of its own to run in, which takes root.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        target: [desktops, wine]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: sudo env "PATH=$PATH" CI=true make ${{ matrix.target }}

  # The stand-in headers are written against Debian 12's GNUstep.
  darwin:
    runs-on: ubuntu-24.04
    container: golang:1.26-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: make darwin

  package:
    strategy:
      matrix:
        # Linux also packages for Windows, through mingw. An older Ubuntu asks less of a user's glibc.
        os: [ubuntu-22.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make dist
      - uses: actions/upload-artifact@v4
        with:
          name: pitwall-${{ runner.os }}
          path: dist/

  smoke:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-15
            package: pitwall-macOS
            run: |
              ditto -x -k dist/pitwall-*-macos-*.zip ~/Applications
              codesign --verify --strict ~/Applications/Pitwall.app
              ln -s ~/Applications/Pitwall.app/Contents/MacOS/pitwall "$RUNNER_TEMP/pitwall"
              go run ./scripts/smoke -app ~/Applications/Pitwall.app "$RUNNER_TEMP/pitwall"
          - os: windows-2025
            package: pitwall-Linux
            run: |
              unzip -j dist/pitwall-*-windows-amd64.zip -d installed
              go run ./scripts/smoke installed/pitwall.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.package }}
          path: dist
      - run: ${{ matrix.run }}
