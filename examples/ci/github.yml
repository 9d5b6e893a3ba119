# Copy this to .github/workflows/, and set the repository's variable GOLDFRAME_GIT to goldframe's git URL.
name: ROM tests
on: [push, pull_request]
permissions:
  contents: read
env:
  GOLDFRAME_GIT: ${{ vars.GOLDFRAME_GIT }}

jobs:
  rom:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Your own build goes here. Keep the symbols with the ROM.
      - run: make
      - uses: actions/upload-artifact@v4
        with: { name: rom, path: out, if-no-files-found: error }

  test:
    needs: rom
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - run: apt-get update && apt-get install -y git
      - run: git clone --depth 1 "$GOLDFRAME_GIT" /tmp/goldframe && /tmp/goldframe/ci/install
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: rom, path: out }
      - run: goldframe test --shard "$SHARD" --out shard
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: { name: "shard-${{ matrix.shard }}", path: shard, overwrite: true }

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git
      - run: git clone --depth 1 "$GOLDFRAME_GIT" /tmp/goldframe && /tmp/goldframe/ci/install
      - uses: actions/download-artifact@v4
        with: { pattern: shard-*, path: shards }
      - run: goldframe merge shards/* --out goldframe-out
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: { name: goldframe-out, path: goldframe-out, overwrite: true }
