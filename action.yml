name: goldframe
description: Installs goldframe and its emulators, runs the ROM tests, and keeps the report.

inputs:
  run:
    description: The shell command that runs the tests.
    default: goldframe test
  out:
    description: The folder to keep. It must match `--out`, if the command has that.
    default: goldframe-out
  artifact:
    description: The name under which the folder is kept. Each job of a matrix needs its own.
    default: goldframe-out

runs:
  using: composite
  steps:
    - id: build
      shell: bash
      run: echo "fingerprint=$("$GITHUB_ACTION_PATH/ci/fingerprint")" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ~/.cache/goldframe-package
        key: goldframe-${{ steps.build.outputs.fingerprint }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/install" ~/.cache/goldframe-package'
    # actions/cache itself would keep nothing of a job whose tests fail.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ~/.cache/goldframe-package
        key: goldframe-${{ steps.build.outputs.fingerprint }}
    - shell: bash
      env:
        RUN: ${{ inputs.run }}
      run: bash -e -o pipefail -c "$RUN"
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
        overwrite: true
