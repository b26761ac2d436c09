name: passproof
description: Gate a shader compiler against a baseline, or check each of its passes on your shaders
inputs:
  paths:
    description: "Files or folders to check, one a line. Without any, the compiler is gated on generated programs."
    default: ""
  compiler:
    description: "builtin, spirv-opt, slangc, spirv-cross or command"
    default: ""
  exe:
    description: "The compiler under test"
    default: ""
  baseline-exe:
    description: "An older build of it, whose faults are not new"
    default: ""
  known:
    description: "A list or a folder of findings, whose faults are not new"
    default: ""
  passes:
    description: "The passes, with commas between them"
    default: ""
  arguments:
    description: "More of passproof's arguments, one a line"
    default: ""
  compiler-flags:
    description: "The compiler's own flags, one a line"
    default: ""
  passproof:
    description: "A tarball or a program of your own. By default, the release that this action is from."
    default: ""
  artifact:
    description: "The name under which findings and reports are kept. Empty keeps none."
    default: "passproof"
  upload-sarif:
    description: "Send the SARIF to code scanning, which needs the permission `security-events: write`"
    default: "false"
outputs:
  status:
    description: "passproof's exit code: 0 all is well, 1 a fault, 2 bad input, 3 not checked"
    value: ${{ steps.run.outputs.status }}
  results:
    description: The folder with findings/, results.sarif and junit.xml
    value: ${{ steps.run.outputs.results }}
runs:
  using: composite
  steps:
    # Inputs go through the environment, so that the shell never reads them as code.
    - id: run
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_COMPILER: ${{ inputs.compiler }}
        INPUT_EXE: ${{ inputs.exe }}
        INPUT_BASELINE_EXE: ${{ inputs.baseline-exe }}
        INPUT_KNOWN: ${{ inputs.known }}
        INPUT_PASSES: ${{ inputs.passes }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_COMPILER_FLAGS: ${{ inputs.compiler-flags }}
        INPUT_PASSPROOF: ${{ inputs.passproof }}
        RELEASE_REPOSITORY: ${{ github.action_repository }}
        RELEASE_TAG: ${{ github.action_ref }}
        GH_TOKEN: ${{ github.token }}
    - if: ${{ !cancelled() && steps.run.outputs.results && inputs.artifact }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.run.outputs.results }}
        if-no-files-found: ignore
    - if: ${{ !cancelled() && steps.run.outputs.sarif && inputs.upload-sarif == 'true' }}
      uses: github/codeql-action/upload-sarif@v3
      with:
        sarif_file: ${{ steps.run.outputs.sarif }}
