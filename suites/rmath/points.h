#ifndef SUITES_RMATH_POINTS_H
#define SUITES_RMATH_POINTS_H

#include "suites/accuracy/point_family.h"

extern const point_family rmath_points;

#endif
