#include "kernels/adapters/cub/segments.h"

#include <cub/version.cuh>

assay_status cub_open(assay_session *session) {
    snprintf(session->version, ASSAY_TEXT_SIZE, "%d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
             CUB_SUBMINOR_VERSION);
    return ASSAY_OK;
}
