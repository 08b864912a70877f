include(../rows/rows.cmake)
assay_add_part(cpu matmul HOST SOURCES part.c LIBRARIES cpu-rows)
