assay_add_part(libcudacxx atomics CUDA SOURCES part.cu OPTIONS -Xcompiler=-Wno-missing-field-initializers)
