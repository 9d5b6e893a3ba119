#include "emulator/gpgx/survey.h"

#include "base/memory.h"
#include "base/process.h"
#include "base/shared.h"

typedef struct {
    const GfCore *core;
    size_t rom_size;
    GpgxSurvey *found; /* shared with the parent, which so keeps what was found before a crash */
} Job;

static void survey_in_copy(void *user) {
    const Job *job = user;
    GpgxRun *variables = gf_gpgx_list_variables(job->core, job->rom_size);
    void ***code_pointers = gf_gpgx_list_code_pointers(job->core, variables);
    gf_gpgx_find_fm(variables, code_pointers, &job->found->fm);
    gf_gpgx_find_renderer(variables, code_pointers, &job->found->renderer);
    gf_gpgx_find_z80(variables, code_pointers, &job->found->z80);
    arrfree(code_pointers);
    arrfree(variables);
}

GpgxSurvey gf_gpgx_survey(const GfCore *core, size_t rom_size) {
    GpgxSurvey *shared = gf_shared_new(sizeof *shared, &(GfError){0});
    if (!shared)
        return (GpgxSurvey){0};
    gf_run_in_fork(survey_in_copy, &(Job){core, rom_size, shared});
    GpgxSurvey found = *shared;
    gf_shared_free(shared, sizeof *shared);
    return found;
}
