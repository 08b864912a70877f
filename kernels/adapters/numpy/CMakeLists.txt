include(../../common/adapter.cmake)
assay_add_adapter(numpy)
