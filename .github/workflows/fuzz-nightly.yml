name: Fuzz each night
on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
permissions:
  actions: read
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      # Each job takes the corpus that the one before left.
      max-parallel: 1
      matrix:
        include:
          - {mode: batch, sanitizer: address, seconds: 3600}
          - {mode: batch, sanitizer: undefined, seconds: 3600}
          - {mode: prune, sanitizer: address, seconds: 600}
          # A pull request runs only the targets that cover its change.
          - {mode: coverage, sanitizer: coverage, seconds: 600}
    steps:
      # The actions read `base_os_version` from the checkout. Without one they assume Ubuntu 20.04.
      - uses: actions/checkout@v4
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ matrix.sanitizer }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          language: c++
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ matrix.mode }}
          fuzz-seconds: ${{ matrix.seconds }}
          sanitizer: ${{ matrix.sanitizer }}
