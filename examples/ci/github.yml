# A long suite, in three shards. Copy this to .github/workflows/, and set the repository's variable GOLDFRAME_GIT to
# goldframe's git URL.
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
      - uses: actions/checkout@v5
      # Your own build goes here. Keep the symbols with the ROM.
      - run: make
      - uses: actions/upload-artifact@v6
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
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with: { name: rom, path: out }
      - run: git clone --depth 1 "$GOLDFRAME_GIT" .goldframe
      - uses: ./.goldframe
        with:
          run: goldframe test --shard "$SHARD" --out shard
          out: shard
          artifact: shard-${{ matrix.shard }}

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/download-artifact@v7
        with: { pattern: shard-*, path: shards }
      - run: git clone --depth 1 "$GOLDFRAME_GIT" .goldframe
      - uses: ./.goldframe
        with:
          run: goldframe merge shards/* --out goldframe-out
