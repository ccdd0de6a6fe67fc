name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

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
      # Hosted Macs grant Accessibility and Screen Recording to the runner, so no prompt has to be answered.
      - name: Try real waits on TextEdit, and record its replies
        run: node packages/cli/bin/deskwait.cjs doctor --live --record "$RUNNER_TEMP/${{ matrix.os }}.json"
      # A run that failed makes the most useful recording, and says nothing of the steps after it.
      - name: Keep the recording
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: recording-${{ matrix.os }}
          path: ${{ runner.temp }}/${{ matrix.os }}.json
      - name: Run the demonstration
        if: ${{ !cancelled() }}
        run: npm start
      - name: Run the helper's unit tests against the real frameworks
        if: ${{ !cancelled() }}
        run: swift test --package-path packages/native/swift
