include(../rows/rows.cmake)
assay_add_part(cpu reduce HOST SOURCES part.c tree.c sum_exact.c LIBRARIES cpu-rows)
