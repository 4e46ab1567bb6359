name: cfglint
description: Find faults in machine-learning configs, and annotate those that a change brings.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files and folders to check, separated by spaces or lines. Quote one with a space.
    default: .
  since:
    description: >-
      The git revision to compare with. `auto` is the base of the pull request, or the commit before
      the push. An empty value reports every finding.
    default: auto
  args:
    description: More flags for cfglint, such as `--fail-on error`.
    default: ""
  working-directory:
    description: The folder that the paths are relative to.
    default: .

runs:
  using: composite
  steps:
    - name: Install cfglint
      id: install
      shell: bash
      run: |
        home=$(mktemp -d "$RUNNER_TEMP/cfglint.XXXXXX")
        # -I keeps the checked repository's modules off the path.
        "$(command -v python3 || command -v python)" -I -m venv "$home"
        if [ -d "$home/Scripts" ]; then bin=$home/Scripts; else bin=$home/bin; fi
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "command=$bin/cfglint" >> "$GITHUB_OUTPUT"

    - name: Find the revision to compare with
      id: base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: |
        has() { git rev-parse --quiet --verify --end-of-options "$1^{commit}" > /dev/null 2>&1; }
        if [ "$SINCE" = auto ]; then
          SINCE=$EVENT_BASE
          # A pull request is checked out as a merge, whose first parent is its exact base.
          if [ "$GITHUB_EVENT_NAME" = pull_request ] && [ "$(git rev-parse HEAD)" = "$GITHUB_SHA" ]; then
            SINCE=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
          fi
          # A branch's first push has only zeros before it.
          [ -n "${SINCE//0/}" ] || SINCE=
        fi
        if [ -n "$SINCE" ] && ! has "$SINCE"; then
          depth=$(git rev-parse --is-shallow-repository | sed 's/true/--depth=1/; s/false/--quiet/') || true
          if git fetch --quiet --no-tags "$depth" --end-of-options origin "${SINCE#origin/}"; then
            SINCE=$(git rev-parse FETCH_HEAD)
          fi
        fi
        echo "since=${SINCE//[$'\r\n']/}" >> "$GITHUB_OUTPUT"

    - name: Run cfglint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CFGLINT: ${{ steps.install.outputs.command }}
        SINCE: ${{ steps.base.outputs.since }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
      run: |
        # xargs splits words and honours quotes, and expands nothing.
        status=0
        page=$(mktemp "$RUNNER_TEMP/cfglint.XXXXXX")
        words=$(xargs printf '%s\n' <<< "$ARGS $PATHS")
        set --
        while IFS= read -r word; do [ -z "$word" ] || set -- "$@" "$word"; done <<< "$words"
        "$CFGLINT" check ${SINCE:+"--since=$SINCE"} --format markdown --output "$page" "$@" || status=$?
        cat "$page" >> "$GITHUB_STEP_SUMMARY"
        if [ -n "$SINCE" ]; then
          xargs "$CFGLINT" diff --format markdown -- "$SINCE" <<< "$PATHS" >> "$GITHUB_STEP_SUMMARY" || true
        fi
        exit "$status"
