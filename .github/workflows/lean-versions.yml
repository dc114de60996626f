name: Lean versions

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "0 4 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        lean: [v4.27.0, v4.28.0, v4.29.0, v4.30.0, v4.31.0, v4.32.0, v4.33.1, v4.34.0, v4.35.0, v4.36.0, stable, beta]
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v7
      - name: Install elan and pin the toolchain
        env:
          LEAN: ${{ matrix.lean }}
        run: |
          curl -sSf https://elan.lean-lang.org/elan-init.sh | sh -s -- -y --default-toolchain "$LEAN"
          echo "$HOME/.elan/bin" >> "$GITHUB_PATH"
          echo "$LEAN" > lean-toolchain
      - name: Install leantraj
        run: uv venv && uv pip install -e . pytest pytest-timeout
      - name: Build the editor tactic
        run: lake build Leantraj
      - name: Trace, check and prove
        run: .venv/bin/leantraj doctor --self-test
      - name: Test the tracer and the verifier
        run: .venv/bin/pytest tests/api tests/lean/test_{steps,cursor,checker,verifier}.py
