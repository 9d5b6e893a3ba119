name: test
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && ci/test
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: results
          path: build/tests/out
