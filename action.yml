name: tickmark
description: Looks for weakened tests in a pull request, verifies its receipt, and writes the job summary.

inputs:
  trusted-key:
    description: The public key that must have sealed the receipt. Without it, any key is accepted.
    default: ""
  require-receipt:
    description: Whether a pull request with no receipt fails the job (true or false).
    default: "false"
  path:
    description: The folder in which the repository is checked out.
    default: "."

outputs:
  diff:
    description: passed, failed or error.
    value: ${{ steps.check.outputs.diff }}
  receipt:
    description: passed, failed, missing or error.
    value: ${{ steps.check.outputs.receipt }}

runs:
  using: composite
  steps:
    - name: Build tickmark
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && node scripts/build.mjs --no-types
    # Inputs go through the environment, so that no text of theirs is ever part of a script.
    - name: Check the pull request
      id: check
      shell: bash
      env:
        INPUT_TRUSTED_KEY: ${{ inputs.trusted-key }}
        INPUT_REQUIRE_RECEIPT: ${{ inputs.require-receipt }}
        INPUT_PATH: ${{ inputs.path }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js"
