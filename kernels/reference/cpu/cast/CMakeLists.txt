assay_add_part(cpu cast HOST SOURCES part.c LIBRARIES OpenMP::OpenMP_C)
