assay_add_part(native atomics CUDA SOURCES part.cu OPTIONS -Xcompiler=-Wno-missing-field-initializers)
