# Save as .github/workflows/gainsay.yml, with OWNER, COMMIT and MODEL filled in, and make the job a required check.
name: Gainsay

# `edited` covers a change of base branch. Any other edit finds its round in the ledger, and calls no model.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:

# These also apply to Dependabot's runs, whose token would otherwise be read-only. A fork's token stays read-only.
permissions:
  contents: write
  pull-requests: write

# A run is never cancelled: its round is paid for, and the next run builds on it.
concurrency:
  group: gainsay-${{ github.event.pull_request.number || github.sha }}

jobs:
  gainsay:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/gainsay@COMMIT
        with:
          command: review
          reviewers: |
            lint
            anthropic:MODEL
          post: true
          push: true
          # Needed only with `policy.signers`.
          signing-key: ${{ secrets.GAINSAY_SIGNING_KEY }}
        env:
          # Store each secret twice, for Actions and for Dependabot.
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
