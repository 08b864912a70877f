include(tensor.cmake)
assay_add_part(cpu tensor HOST SOURCES part.c LIBRARIES cpu-tensor)
