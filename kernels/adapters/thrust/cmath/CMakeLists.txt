include(../../../common/adapter.cmake)
assay_add_complex_adapter(thrust THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
