# Save as .github/workflows/gainsay-review.yml, with OWNER, COMMIT and MODEL filled in.
name: Gainsay review

on:
  pull_request:

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: gainsay-review-${{ github.event.pull_request.number }}

jobs:
  review:
    # A fork's run gets no secrets. A maintainer reviews it with "gainsay review --pr N" and "gainsay sync".
    if: github.event.pull_request.head.repo.full_name == github.repository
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
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
