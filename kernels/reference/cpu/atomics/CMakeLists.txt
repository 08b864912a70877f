# On x86-64 the 128-bit compare-and-swap has to be asked for.
assay_add_part(cpu atomics HOST SOURCES part.c LIBRARIES Threads::Threads
               OPTIONS $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mcx16>)
