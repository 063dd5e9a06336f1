# Publishes the wheels of a tagged release. PyPI must know this workflow as a trusted publisher.
name: Wheel

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, arch: x86_64 }
          - { runner: ubuntu-24.04-arm, arch: aarch64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      # The image has glibc 2.17, which is too old for the actions themselves.
      - name: Build in manylinux2014
        run: |
          docker run --rm -v "$PWD:/bdl" -w /bdl quay.io/pypa/manylinux2014_${{ matrix.arch }} bash -euc '
            curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
            export PATH=/opt/python/cp310-cp310/bin:$HOME/.cargo/bin:$PATH
            cargo xtask wheel --compatibility manylinux2014 --out dist'
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.arch }}
          path: dist/*.whl

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
