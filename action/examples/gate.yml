# Save as .github/workflows/gainsay.yml, with OWNER and COMMIT filled in, and make the job a required check.
name: Gainsay

# With pull_request_target this file comes from the repository itself, so a pull request cannot edit its own gate. That is
# safe here because nothing is checked out. `edited` covers a change of base branch.
on:
  pull_request_target:
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/gainsay@COMMIT
