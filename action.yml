name: Gainsay
description: Passes only if an approval stands for a pull request's head, or has models review it
branding:
  icon: check-square
  color: purple

inputs:
  command:
    description: "`gate` or `review`"
    default: gate
  token:
    description: Fetches the repository, and posts and pushes if asked to
    default: ${{ github.token }}
  reviewers:
    description: For `review`, one `[NAME=]SPEC` a line. Give their keys in `env`.
    default: ""
  post:
    description: "For `review`, `true` posts the round on the pull request. Needs `pull-requests: write`."
    default: "false"
  push:
    description: "For `review`, `true` pushes the round to the ledger, where the gate finds it. Needs `contents: write`."
    default: "false"

outputs:
  result:
    description: The gate's state, such as `approved` or `never-reviewed`, or the round's outcome
    value: ${{ steps.run.outputs.result }}
  case:
    description: The case, if there is one
    value: ${{ steps.run.outputs.case }}

runs:
  using: composite
  steps:
    - id: build
      name: Build Gainsay
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && node scripts/install.js && node scripts/build.js
    - id: run
      name: Run Gainsay
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/run.js"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_REVIEWERS: ${{ inputs.reviewers }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_PUSH: ${{ inputs.push }}
