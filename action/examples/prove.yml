# gainsay.yml with proof and code scanning, for a Node project. Save it under that name, with OWNER, COMMIT and MODEL filled in.
name: Gainsay

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: write
  pull-requests: write
  security-events: write

concurrency:
  group: gainsay-${{ github.event.pull_request.number || github.sha }}

jobs:
  gainsay:
    runs-on: ubuntu-latest
    env:
      # This job has secrets, so it installs nothing that a fork or a bot has chosen.
      IS_OURS: ${{ github.event.pull_request.head.repo.full_name == github.repository && github.event.pull_request.user.type != 'Bot' }}
    steps:
      - if: env.IS_OURS == 'true'
        uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          persist-credentials: false
      - if: env.IS_OURS == 'true'
        name: Install the sandbox, and what reproductions need
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          npm ci --ignore-scripts
      - id: gainsay
        uses: OWNER/gainsay@COMMIT
        with:
          command: review
          reviewers: |
            lint
            anthropic:MODEL
          prove: true
          author: anthropic:MODEL
          post: true
          push: true
          signing-key: ${{ secrets.GAINSAY_SIGNING_KEY }}
          sarif: ${{ runner.temp }}/gainsay.sarif
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - if: ${{ !cancelled() && env.IS_OURS == 'true' && steps.gainsay.outputs.sarif }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.gainsay.outputs.sarif }}
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ steps.gainsay.outputs.head }}
