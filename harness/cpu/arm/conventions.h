/* For this CPU's GfCpu. */
#pragma once

#include "cpu/convention.h"

extern const GfCallingConvention gf_arm_conventions[];
