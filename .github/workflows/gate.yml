name: Gate

on:
  pull_request_target:
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      # This is the repository's own branch, never the pull request's: the Action is built from it.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./
