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
      max-parallel: 1
      matrix:
        include:
          - {mode: batch, sanitizer: address, seconds: 3600}
          - {mode: batch, sanitizer: undefined, seconds: 3600}
          - {mode: prune, sanitizer: address, seconds: 600}
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ matrix.mode }}
          fuzz-seconds: ${{ matrix.seconds }}
          sanitizer: ${{ matrix.sanitizer }}
