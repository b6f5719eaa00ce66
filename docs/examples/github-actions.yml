# For a repository that builds SQLite: fails a change that brings a bug which its base does not have.
# Set the variable EMIFUZZ_REPOSITORY to the OWNER/NAME of a copy of emifuzz.
name: emifuzz

on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  smoke:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates gcc git libc6-dev make tcl
      - uses: actions/checkout@v5
        with:
          path: new
      - uses: actions/checkout@v5
        with:
          path: old
          ref: ${{ github.event.pull_request.base.sha || github.event.before }}
      - uses: actions/checkout@v5
        with:
          path: emifuzz
          repository: ${{ vars.EMIFUZZ_REPOSITORY }}
      - uses: actions/cache@v5
        with:
          path: ~/.cache/ccache
          key: emifuzz-${{ hashFiles('emifuzz/**/*.cpp', 'emifuzz/**/*.h') }}
          restore-keys: emifuzz-

      - name: Build both libraries
        run: |
          for tree in old new; do
            (cd "$tree" && ./configure && make sqlite3.c && gcc -O2 -shared -fPIC sqlite3.c -o libsqlite3.so -lm)
          done
      - name: Fuzz
        run: emifuzz/scripts/run smoke sqlite --lib new/libsqlite3.so --baseline old/libsqlite3.so

      - if: ${{ !cancelled() && hashFiles('emifuzz-smoke/summary.md') != '' }}
        run: cat emifuzz-smoke/summary.md >>"$GITHUB_STEP_SUMMARY"
      # A pull request shows only the alerts on lines that it changes, and a reproducer is on none of those.
      - if: ${{ !cancelled() && github.event_name == 'push' && hashFiles('emifuzz-smoke/results.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: emifuzz-smoke/results.sarif
          checkout_path: new
      - if: ${{ failure() }}
        uses: actions/upload-artifact@v6
        with:
          name: emifuzz-smoke
          path: emifuzz-smoke
