# Publishes the static site to GitHub Pages. In the repository's settings, set Pages' source to "GitHub Actions".
# Lessons in course/lessons, and tables in course/tables, go on the site, and become PUBLIC.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: pip install .
      - name: Publish
        run: |
          shopt -s nullglob
          own=()
          if [ -d course/lessons ]; then own+=(--lessons course/lessons); fi
          for table in course/tables/*; do own+=(--table "$table"); done
          descent-lab publish _site "${own[@]}"
      - uses: actions/upload-pages-artifact@v4

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
