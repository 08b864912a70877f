# OpenMP::OpenMP_C gives its flags to C sources only. CMake leaves out a standard that is the
# compiler's default, but clang-tidy's default may be older.
separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_C_FLAGS}")
assay_add_part(cpu cmath HOST SOURCES part.cpp LIBRARIES OpenMP::OpenMP_C
               OPTIONS ${openmp_flags} -std=gnu++17 -fno-math-errno)
