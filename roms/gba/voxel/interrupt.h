#ifndef INTERRUPT_H
#define INTERRUPT_H

/* Has voxel_vblank called in each vertical blank. */
void interrupt_start(void);

#endif
