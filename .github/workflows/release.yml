name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    # The tarball runs on any system whose C library is at least as new as this one's.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: scripts/check-package packages
      - run: cpack --config build/default/CPackConfig.cmake
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/default/packages/*.tar.gz
            build/default/packages/*.deb
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz ./*.deb
        env:
          GH_TOKEN: ${{ github.token }}
