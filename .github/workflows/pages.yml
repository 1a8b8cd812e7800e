name: Publish the book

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
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install the toolchain for WebAssembly
        run: |
          rustup toolchain install 1.100 --profile minimal --target wasm32-unknown-unknown
          rustup default 1.100
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends clang llvm
      - run: cargo book build --require-wasm
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/book

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
