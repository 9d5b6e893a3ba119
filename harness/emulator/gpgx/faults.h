/* How the tap's detectors report a crash or a hazard of the instruction that is running. */
#pragma once

#include "console/fault.h"

/* From inside a function of the memory map: the address of the instruction that makes the access. */
uint32_t gf_gpgx_accessing_instruction(void);
void gf_gpgx_report(const GfFault *fault);
/* For the access at an odd address at which the core last trapped. */
void gf_gpgx_report_address_error(uint32_t instruction);
/* Whether the hazard is known to have been reported, which spares the work of describing it. */
bool gf_gpgx_is_repeat(GfFaultKind kind, uint32_t instruction);
