include(../../../common/adapter.cmake)
assay_add_complex_adapter(libcudacxx)
