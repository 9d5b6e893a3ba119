/* What the scheduler and its workers say to each other. Each receive is false if the other end has gone. */
#pragma once

#include "check/test/result.h"
#include "profile/coverage/coverage.h"

/* Asks a worker to run one of the plan's jobs. */
typedef struct {
    int slot, job;
} GfOrder;

void gf_send_order(int socket, GfOrder order);
bool gf_receive_order(int socket, GfOrder *order);

/* The result of the setup or test that ran in a slot, and what it covered. Sending takes both over, and
   receiving adds to `coverage`. */
void gf_send_result(int socket, int slot, GfTestResult result, GfCoverage coverage);
bool gf_receive_result(int socket, int *slot, GfTestResult *result, GfCoverage *coverage);
