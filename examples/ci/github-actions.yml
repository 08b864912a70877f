# Gates pull requests on conformance and on speed. Copy to .github/workflows/assay.yml.
# The runner needs a GPU, nvcc and assay; the project is laid out like ../project.
name: assay
on: pull_request
permissions:
  contents: read
jobs:
  kernels:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
      - uses: actions/checkout@v4
        with:
          path: old
          ref: ${{ github.event.pull_request.base.sha }}
      - name: Build both versions
        run: |
          rm -rf results
          for version in old new; do
            cmake -S "$version" -B "$version/build" -DWITH_GPU=ON -DCMAKE_BUILD_TYPE=Release
            cmake --build "$version/build" --parallel
          done
      - name: Conformance
        run: >-
          assay run argmax --target new/build/row_argmax.so --require-gpu --out results/conformance
      # Both versions are timed in turns on one GPU, so the gate needs no stored figures.
      - name: Speed
        run: >-
          assay bench perf --target old=old/build/row_argmax.so --target new=new/build/row_argmax.so
          --baseline old --threshold 3 --require-gpu --out results/speed
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: assay-results
          path: results
