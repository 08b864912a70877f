include(../fold/fold.cmake)
assay_add_part(native argmax CUDA SOURCES part.cu LIBRARIES fold-part
               OPTIONS -Xcompiler=-Wno-missing-field-initializers)
