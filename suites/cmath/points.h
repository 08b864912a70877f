#ifndef SUITES_CMATH_POINTS_H
#define SUITES_CMATH_POINTS_H

#include "suites/accuracy/point_family.h"

extern const point_family cmath_points;

#endif
