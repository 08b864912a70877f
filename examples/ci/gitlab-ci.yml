# Gates merge requests on conformance and on speed. Include it from .gitlab-ci.yml.
# The runner needs a GPU, nvcc and assay; the project is laid out like ../project.
assay:
  tags: [gpu]
  resource_group: gpu
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - git fetch origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - mkdir old && git archive FETCH_HEAD | tar -x -C old
    - cmake -S old -B old/build -DWITH_GPU=ON -DCMAKE_BUILD_TYPE=Release
    - cmake -S . -B new/build -DWITH_GPU=ON -DCMAKE_BUILD_TYPE=Release
    - cmake --build old/build --parallel && cmake --build new/build --parallel
  script:
    - assay run argmax --target new/build/row_argmax.so --require-gpu --out results/conformance
    # Both versions are timed in turns on one GPU, so the gate needs no stored figures.
    - >-
      assay bench perf --target old=old/build/row_argmax.so --target new=new/build/row_argmax.so
      --baseline old --threshold 3 --require-gpu --out results/speed
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/*/junit.xml
