# Without builtins, every call reaches the system's library.
assay_add_part(libm cmath HOST SOURCES cmath.c OPTIONS -fno-builtin)
