name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64, commands: solve gen judge }
          - { os: ubuntu-24.04-arm, name: linux-aarch64, commands: solve gen judge }
          - { os: macos-latest, name: macos-aarch64, commands: solve gen judge }
          - { os: windows-latest, name: windows-x86_64, commands: solve gen }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - shell: bash
        env:
          COMMANDS: ${{ matrix.commands }}
          ARCHIVE: knight-judge-${{ github.ref_name }}-${{ matrix.name }}.tar.gz
        run: |
          for command in $COMMANDS; do
            cargo install --locked --path "crates/$command" --root dist --no-track
            "dist/bin/$command" --version
          done
          cp README.md LICENSE-* dist
          tar -czf "$ARCHIVE" -C dist .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: "*.tar.gz"
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.tar.gz --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
