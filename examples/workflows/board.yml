# Publishes a workspace's board on GitHub Pages. docs/board.md says what the pages hold.
#
# 1. Copy this file to .github/workflows/ in the repository that holds brain.toml.
# 2. Under Settings > Pages, set the source to GitHub Actions.
# 3. Set the repository variable BRAIN_PACKAGE to your copy of organism-brain, as pip would
#    take it: a wheel's path in this repository, or a git+https address with a commit.
name: board

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: board
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install organism-brain
        env:
          BRAIN_PACKAGE: ${{ vars.BRAIN_PACKAGE }}
        run: python -m pip install "${BRAIN_PACKAGE:?Set the repository variable BRAIN_PACKAGE}"
      # A new folder outside the checkout, so that nothing but the pages is uploaded.
      - name: Write the pages
        run: brain board --workspace . --out "$RUNNER_TEMP/board"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/board

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
