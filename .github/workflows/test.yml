name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # Some tests need root and namespaces, to try other users and read-only folders.
    container:
      image: rust:bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: git config --global --add safe.directory '*' && rustup component add clippy rustfmt
      - run: .ci/run

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v7
      # The tests' scripts are written for the GNU tools, but must get along with the system's bash.
      - run: |
          brew install coreutils findutils gnu-sed
          for tool in coreutils findutils gnu-sed; do
            echo "$(brew --prefix "$tool")/libexec/gnubin" >>"$GITHUB_PATH"
          done
          mkdir "$RUNNER_TEMP/shell" && ln -s /bin/bash "$RUNNER_TEMP/shell" && echo "$RUNNER_TEMP/shell" >>"$GITHUB_PATH"
      - run: bash --version | grep 'version 3\.2'
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
