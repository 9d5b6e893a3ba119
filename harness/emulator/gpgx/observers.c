#include "emulator/gpgx/observers.h"

#include <assert.h>
#include <string.h>

GpgxObserver gf_gpgx_observers[GPGX_MOST_OBSERVERS];
static int observer_count;

void gf_gpgx_forget_observers(void) {
    observer_count = 0;
    memset(gf_gpgx_observers, 0, sizeof gf_gpgx_observers);
}

GpgxObserverId gf_gpgx_subscribe(GpgxObserver observer) {
    assert(observer_count < GPGX_MOST_OBSERVERS);
    gf_gpgx_observers[observer_count] = observer;
    return observer_count++;
}
