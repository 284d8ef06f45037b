# For a team that reviews on its own machines and runs "gainsay sync". It needs no secrets.
# Save as .github/workflows/gainsay.yml, with OWNER and COMMIT filled in, and make the job a required check.
name: Gainsay

# `edited` covers a change of base branch.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/gainsay@COMMIT
