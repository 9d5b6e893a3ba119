/* Where a function's parameters and its result are, by its compiler's convention. */
#pragma once

#include "machine/source/variable.h"

/* The one of that name, or with NULL the one that the symbols show. */
const GfCallingConvention *gf_convention_of(const GfMachine *machine, const GfSignature *signature,
                                            const char *name);
/* Fills in a location for each parameter. Gives the bytes of stack that they take, with any return address.
 */
uint32_t gf_locate_by_convention(const GfCallingConvention *convention, const GfSignature *signature,
                                 GfLocation *locations);

static inline GfValueShape gf_shape_of(const GfDataType *type) {
    return type ? (GfValueShape){type->size, gf_data_is_aggregate(type)} : (GfValueShape){0};
}
