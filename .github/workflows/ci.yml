name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # The tests install Debian's packages, Chromium and Firefox among them. Swift goes into a root of its own, which
    # takes the privilege to mount.
    container:
      image: node:20-bookworm
      options: --init --privileged --shm-size=2g
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: npm test

  macos:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci && npm run build
      - name: Compile the helper as a first use does, and list the apps, which needs no permission
        run: node packages/cli/bin/deskwait.cjs apps --json
      - name: Run the helper's unit tests against the real frameworks
        run: swift test --package-path packages/native/swift
