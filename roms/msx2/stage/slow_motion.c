/* Lets one command through in each frame, so that a test sees the hidden page after every step. The build
 * gives the real vdp_run another name. */
#undef vdp_run
#include "vdp.h"

void vdp_run_at_once(const VdpCommand *command);

uint8_t commands_run;

void vdp_run(const VdpCommand *command) {
    vdp_wait_blank();
    vdp_run_at_once(command);
    commands_run++;
}
