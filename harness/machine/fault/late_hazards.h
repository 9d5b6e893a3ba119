/* Finding the instruction of a hazard that a tap noticed only some time afterwards. */
#pragma once

#include "machine/machine.h"

/* If the hazard's fault is late, a second run replaces it with the exact one. It stays if that fails. */
void gf_machine_pin_hazard(GfMachine *machine, GfHazard *hazard);
