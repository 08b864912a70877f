include(../segments.cmake)
assay_add_part(cub reduce CUDA LIBRARIES cub-segments
               SOURCES part.c sum.cu extreme.cu operators.cu)
