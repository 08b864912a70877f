version: 1
tested: ["13.1"]
findings:
  - id:
      - "cublas/matmul/gemm/*f16/shapes=*"
      - "cublas/matmul/gemm/*f16/*/k=[1-9][0-9][0-9][0-9][0-9]*"
    kind: dropped-tail
    nature: defect
    version: ">=13.1 <13.2"
    max_error: 64
    witness: cublas/matmul/gemm/f16/m=1/n=8/k=11528/out_dtype=f32/data=ones
    reason: cublasGemmEx has cuBLASLt's fault, and on Hopper can leave out the last few terms of a
      long k.
  - id: "cublas/matmul/gemm/bf16/m=1/n=1/k=2147483720"
    kind: timeout
    nature: defect
    version: ">=13.1 <13.2"
    witness: cublas/matmul/gemm/bf16/m=1/n=1/k=2147483720
    reason: cublasGemmEx_64 takes a k just past 2^31 and starts a kernel that does not end, though
      one just short of that takes milliseconds.
