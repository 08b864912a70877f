# Without builtins, every call reaches the system's library.
assay_add_part(libm rmath HOST SOURCES rmath.c LIBRARIES OpenMP::OpenMP_C OPTIONS -fno-builtin)
