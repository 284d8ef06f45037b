# Save as .github/workflows/gainsay-fork.yml beside gainsay.yml, with OWNER, COMMIT and MODEL filled in.
# A maintainer starts it with: gh workflow run gainsay-fork.yml -f pr=7
name: Gainsay for a fork

on:
  workflow_dispatch:
    inputs:
      pr:
        description: The number of the pull request
        required: true

permissions:
  actions: write
  contents: write
  pull-requests: write

concurrency:
  group: gainsay-${{ inputs.pr }}

jobs:
  review:
    runs-on: ubuntu-latest
    # This job has secrets. Add no step that checks out or runs the fork's code.
    steps:
      - id: gainsay
        uses: OWNER/gainsay@COMMIT
        with:
          command: review
          pr: ${{ inputs.pr }}
          reviewers: |
            lint
            anthropic:MODEL
          post: true
          push: true
          signing-key: ${{ secrets.GAINSAY_SIGNING_KEY }}
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - name: Run the pull request's check again
        if: ${{ !cancelled() && steps.gainsay.outputs.head }}
        run: |
          run=$(gh run list --workflow gainsay.yml --event pull_request --commit "$HEAD" --json databaseId --jq '.[0].databaseId')
          gh run rerun "$run"
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          HEAD: ${{ steps.gainsay.outputs.head }}
