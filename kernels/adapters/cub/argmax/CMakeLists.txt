include(../segments.cmake)
assay_add_part(cub argmax CUDA SOURCES part.c argmax.cu LIBRARIES cub-segments)
