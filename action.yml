name: Slipway
description: Keeps a release pull request current, publishes it when it is merged, and previews other pull requests.
branding:
  icon: anchor
  color: blue

inputs:
  github-token:
    description: It needs write access to contents and pull requests. What the job's own token does starts no workflow.
    default: ${{ github.token }}
  anthropic-api-key:
    description: Without it, rules write the notes and the changelog.
  version:
    description: A version, or a word such as minor or beta. It is inferred if left out.
  tests:
    description: With false, no checks are read and no tests are run, and a merge is published unverified.
    default: "true"
  override:
    description: The reason for publishing a merge whose tests failed or could not be run.
  finish:
    description: Where publishing stops. One of commit, tag, draft and release.
    default: release
  slack-token:
    description: A bot token with chat:write, to post when a release is offered, published or refused.
  slack-channel:
    description: The id of the channel to post in.

outputs:
  released:
    description: true when this job published a release, and otherwise false.
    value: ${{ steps.slipway.outputs.released }}
  version:
    description: The version that was published, or else the one that is offered.
    value: ${{ steps.slipway.outputs.version }}
  tag:
    description: Its tag.
    value: ${{ steps.slipway.outputs.tag }}
  verdict:
    description: ready, blocked, unverified or nothing-to-release.
    value: ${{ steps.slipway.outputs.verdict }}
  url:
    description: The address of the release, or else of its pull request.
    value: ${{ steps.slipway.outputs.url }}
  packages:
    description: The name, path, version, tag and previousTag of each package, as a JSON list.
    value: ${{ steps.slipway.outputs.packages }}

runs:
  using: composite
  steps:
    - id: source
      name: Identify this version of Slipway
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find src agents scripts package-lock.json -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
        echo "key=slipway-$(node --version)-$hash" >> "$GITHUB_OUTPUT"
        echo "dist=$PWD/dist" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.dist }}

    # No install script runs, so nothing is compiled. The bundle needs none of these packages afterwards.
    - name: Bundle Slipway
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
        node scripts/build.js

    # Saved now, before any of the repository's own code has run.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.dist }}

    - id: slipway
      name: Run Slipway
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.github-token }}
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        SLACK_BOT_TOKEN: ${{ inputs.slack-token }}
        INPUT_JOB_TOKEN: ${{ inputs.github-token == github.token }}
        INPUT_SLACK_CHANNEL: ${{ inputs.slack-channel }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_TESTS: ${{ inputs.tests }}
        INPUT_OVERRIDE: ${{ inputs.override }}
        INPUT_FINISH: ${{ inputs.finish }}
      run: node "$GITHUB_ACTION_PATH/dist/slipway.js" action
