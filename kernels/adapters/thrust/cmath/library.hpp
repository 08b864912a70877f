/* thrust::complex, as a Library of the complex adapter. */
#ifndef KERNELS_ADAPTERS_THRUST_CMATH_LIBRARY_HPP
#define KERNELS_ADAPTERS_THRUST_CMATH_LIBRARY_HPP

#include "kernels/common/complex_adapter.hpp"

#include <thrust/complex.h>
#include <thrust/version.h>

struct thrust_library {
    template <class Real> using complex = thrust::complex<Real>;

    template <class Real> static ADAPTER_FUNCTION complex<Real> rect(Real radius, Real angle) {
        return thrust::polar(radius, angle);
    }

    static assay_status open(assay_session *session) {
        snprintf(session->version, ASSAY_TEXT_SIZE, "%d.%d.%d", THRUST_MAJOR_VERSION,
                 THRUST_MINOR_VERSION, THRUST_SUBMINOR_VERSION);
        return ASSAY_OK;
    }
};

#endif
