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
            run: make test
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
