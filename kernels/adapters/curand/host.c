#include "kernels/adapters/curand/adapter.h"

assay_status adapter_deliver(assay_call *call, void *destination, const void *source, size_t size) {
    (void)call;
    memcpy(destination, source, size);
    return ASSAY_OK;
}
