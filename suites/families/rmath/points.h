#ifndef SUITES_FAMILIES_RMATH_POINTS_H
#define SUITES_FAMILIES_RMATH_POINTS_H

#include "suites/engines/accuracy/point_family.h"

extern const point_family rmath_points;

#endif
