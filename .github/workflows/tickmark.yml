name: tickmark

on: pull_request

permissions:
  contents: read

jobs:
  tickmark:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          path: project
      # The base's copy of tickmark does the checking, so that a change to tickmark is not its own judge.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: checker
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: ./checker
        with:
          path: project
