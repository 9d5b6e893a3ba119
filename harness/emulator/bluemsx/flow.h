/* A trace's START, and its calls, returns, interrupts and waits, from a look at the CPU between each two
   instructions. */
#pragma once

void gf_bluemsx_flow_open(void);
/* Call when the core has reset or loaded a state, before the trace starts again. */
void gf_bluemsx_flow_restart(void);
/* `wants` holds GF_TRACE_ flags. */
void gf_bluemsx_flow_trace(unsigned wants);
/* Around a change of the CPU's registers that no instruction makes. */
void gf_bluemsx_flow_before_change(void);
void gf_bluemsx_flow_after_change(void);
/* Around a call of a function, which has no part in the game's waits and interrupts. */
void gf_bluemsx_flow_begin_call(void);
void gf_bluemsx_flow_end_call(void);
