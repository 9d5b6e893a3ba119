#include "runner/messages.h"

#include <string.h>

#include "base/memory.h"
#include "base/process.h"

void gf_send_order(int socket, GfOrder order) {
    gf_send_message(socket, &order, sizeof order);
}

bool gf_receive_order(int socket, GfOrder *order) {
    g_autoptr(GBytes) message = gf_receive_message(socket, &(GfError){0});
    if (!message || g_bytes_get_size(message) != sizeof *order)
        return false;
    memcpy(order, g_bytes_get_data(message, NULL), sizeof *order);
    return true;
}

void gf_send_result(int socket, int slot, GfTestResult result, GfCoverage coverage) {
    json_auto_t *message = json_pack("[ioo]", slot, gf_test_result_to_json(&result, GF_WITH_KINDS),
                                     gf_coverage_to_json(&coverage));
    gf_coverage_clear(&coverage);
    gf_test_result_clear(&result);
    GF_AUTO char *text = gf_allocated(json_dumps(message, JSON_COMPACT));
    gf_send_message(socket, text, strlen(text));
}

bool gf_receive_result(int socket, int *slot, GfTestResult *result, GfCoverage *coverage) {
    GfError error;
    g_autoptr(GBytes) text = gf_receive_message(socket, &error);
    if (!text)
        return false;
    json_auto_t *message = json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text), 0, NULL);
    json_t *json, *covered;
    if (!gf_json_unpack(message, &error, "[ioo]", slot, &json, &covered))
        return false;
    if (!gf_test_result_from_json(json, result, &error))
        gf_failures_add(&result->failures, GF_ERROR_CANNOT_RUN, error.message);
    GfCoverage more;
    if (!gf_coverage_from_json(covered, &more, &error))
        gf_failures_add(&result->failures, GF_ERROR_CANNOT_RUN, error.message);
    gf_coverage_join(coverage, &more);
    return true;
}
