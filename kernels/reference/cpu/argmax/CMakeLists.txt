include(../rows/rows.cmake)
assay_add_part(cpu argmax HOST SOURCES part.c LIBRARIES cpu-rows)
