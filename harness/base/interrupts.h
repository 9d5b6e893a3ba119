/* Ctrl-C, `kill` and a closed terminal, for a process that must stop its workers before it ends. */
#pragma once

/* From now on they only end a wait in poll. One that is being ignored, as under nohup, stays so. */
void gf_interrupts_catch(void);
/* The signal that has come since, or 0. */
int gf_interrupt(void);
/* Gives them their old effect again, and returns gf_interrupt(). */
int gf_interrupts_release(void);
/* Says so, and dies of the signal: only that tells a shell to stop its script too. */
void gf_end_by_interrupt(int number);
