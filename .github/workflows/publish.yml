name: Publish

# Only a push to main. A pull request, a fork's above all, must never reach the self-hosted runner.
on:
  push:
    branches: [main]

permissions:
  contents: write

concurrency: publish

env:
  WARPLAB_SITE_URL: ${{ vars.WARPLAB_SITE_URL }}

jobs:
  gpu:
    if: vars.WARPLAB_GPU_RUNNER == 'true'
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: ./ci/install --dev
      - run: ./ci/gpu book tests native sanitize
      - run: ./ci/live add
      - run: ./ci/publish
      # After publishing, so that a card or host that misses a speed target does not hold back the book.
      - run: ./ci/gpu benchmark conformance

  simulated:
    if: vars.WARPLAB_GPU_RUNNER != 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: ./ci/book
        env:
          WARPLAB_RECORDINGS: strict
      - run: ./ci/publish
