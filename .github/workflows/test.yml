name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        # On Windows this is Git's bash, whose PATH has the tools that the tests use.
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: npm run build
      - run: npm test
      - run: npm run test:processes
        if: ${{ !cancelled() }}
      - run: npm run test:signing
        if: ${{ !cancelled() }}
      - run: npm run test:package
        if: ${{ !cancelled() }}
