name: test
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        debian: [12, 13]
    container: debian:${{ matrix.debian }}
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD" && ci/test
      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: results-${{ matrix.debian }}
          path: build/tests/out
