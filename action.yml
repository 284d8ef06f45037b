name: Gainsay
description: Has models review a pull request, posts what they find, and passes only if an approval stands for its head
branding:
  icon: check-square
  color: purple

inputs:
  command:
    description: "`gate` only asks the gate. `review` holds a round first."
    default: gate
  token:
    description: Fetches the repository, and posts and pushes if asked to
    default: ${{ github.token }}
  reviewers:
    description: For `review`, one `[NAME=]SPEC` a line. Give their keys in `env`.
    default: ""
  prove:
    description: For `review`, `true` has each finding that blocks reproduced in a sandbox. Not for a fork or a bot.
    default: "false"
  author:
    description: For `prove`, the model that writes the reproductions, as a `SPEC`
    default: ""
  post:
    description: "For `review`, `true` posts the findings and the summary comment. Needs `pull-requests: write`."
    default: "false"
  push:
    description: "For `review`, `true` pushes the round to the ledger. Needs `contents: write`."
    default: "false"
  signing-key:
    description: For `review`, an SSH private key with no passphrase, from a secret. It signs the round's verdict.
    default: ""
  pr:
    description: The number of the pull request, on an event that has none, such as `workflow_dispatch`
    default: ""
  sarif:
    description: A file to write the open findings to, for code scanning
    default: ""

outputs:
  result:
    description: The round's outcome, or the gate's state if the job held no round
    value: ${{ steps.run.outputs.result }}
  gate:
    description: The gate's state, such as `approved` or `never-reviewed`
    value: ${{ steps.run.outputs.gate }}
  case:
    description: The case, if there is one
    value: ${{ steps.run.outputs.case }}
  head:
    description: The commit that the gate was asked about
    value: ${{ steps.run.outputs.head }}
  sarif:
    description: The SARIF file, if one was written
    value: ${{ steps.run.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: build
      name: Build Gainsay
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/build-action.js" "$RUNNER_TEMP/gainsay-action"
    - id: run
      name: Run Gainsay
      shell: bash
      run: node "$RUNNER_TEMP/gainsay-action/dist/main.js"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_REVIEWERS: ${{ inputs.reviewers }}
        INPUT_PROVE: ${{ inputs.prove }}
        INPUT_AUTHOR: ${{ inputs.author }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_PUSH: ${{ inputs.push }}
        INPUT_SIGNING_KEY: ${{ inputs.signing-key }}
        INPUT_PR: ${{ inputs.pr }}
        INPUT_SARIF: ${{ inputs.sarif }}
