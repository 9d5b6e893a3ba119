#include "support.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/random.h"
#include "base/template.h"
#include "base/text.h"

UNIT(numbers_are_grouped_in_threes) {
    assert_string_equal(GF_GROUPED(0), "0");
    assert_string_equal(GF_GROUPED(-999), "-999");
    assert_string_equal(GF_GROUPED(1412), "1,412");
    assert_string_equal(GF_GROUPED(INT64_MIN), "-9,223,372,036,854,775,808");
}

UNIT(a_template_fills_only_its_own_names_and_only_once) {
    const char *const pairs[] = {"a", "{{ab}}", "ab", "2", NULL};
    GF_AUTO char *text = gf_template_fill("{{a}} {{{ab}}} ${{ a }} {{b}} {{a", pairs);
    assert_string_equal(text, "{{ab}} {2} ${{ a }} {{b}} {{a");
}

UNIT(a_path_resolves_even_where_its_last_parts_do_not_exist) {
    GF_AUTO char *path = gf_path_resolve("/proc/self/root/goldframe none/./a/../b/");
    assert_string_equal(path, "/goldframe none/b");
}

UNIT(a_leading_zero_is_not_octal) {
    int64_t number;
    assert_true(gf_parse_integer("010", 0, 99, &number));
    assert_int_equal(number, 10);
    assert_true(gf_parse_integer("0x1f", 0, 99, &number));
    assert_int_equal(number, 31);
    assert_false(gf_parse_integer("", 0, 99, &number));
    assert_false(gf_parse_integer("12a", 0, 99, &number));
    assert_false(gf_parse_integer("100", 0, 99, &number));
}

UNIT(only_a_near_name_is_suggested) {
    const char *const names[] = {"camera_x", "camera_y", "score", NULL};
    assert_refused(gf_error_unknown(&last_error, "symbol", "camra_x", names), "did you mean \"camera_x\"?");
    assert_refused(gf_error_unknown(&last_error, "symbol", "SOCRE", names), "did you mean \"score\"?");
    gf_error_unknown(&last_error, "symbol", "lives", names);
    assert_null(strstr(last_error.message, "did you mean"));
}

UNIT(the_shell_reads_a_quoted_word_back) {
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        static const char letters[] = "a '\"\\$`\n*;~#!\xC3\xA9";
        char text[12] = {0}, read[16] = {0};
        for (int i = gf_random_below(&seed, sizeof text); i-- > 0;)
            text[i] = letters[gf_random_below(&seed, sizeof letters - 1)];
        GF_AUTO char *quoted = gf_shell_quote(text);
        GF_AUTO char *command = gf_format("printf %%s %s", quoted);
        FILE *shell = popen(command, "r"); // NOLINT(cert-env33-c): the shell is the judge here
        assert_int_equal(fread(read, 1, sizeof read, shell), strlen(text));
        pclose(shell);
        assert_string_equal(read, text);
    }
}

UNIT(any_bytes_become_json_text) {
    json_auto_t *mended = gf_json_text("a\xFF\xC3\xA9\xE2\x82");
    assert_string_equal(json_string_value(mended), "a\xEF\xBF\xBD\xC3\xA9\xEF\xBF\xBD\xEF\xBF\xBD");
}

UNIT(base64_matches_rfc_4648) {
    const char *const expected[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (size_t size = 0; size < GF_COUNT(expected); size++) {
        json_auto_t *text = gf_json_base64("foobar", size);
        assert_string_equal(json_string_value(text), expected[size]);
    }
}

UNIT(text_loses_its_byte_order_mark_and_utf16_is_named) {
    GF_AUTO char *text = gf_read_text(scratch_file("bom", "\xEF\xBB\xBFhi", 5), 99, &last_error);
    assert_string_equal(text, "hi");
    assert_refused(gf_read_text(scratch_file("wide", "\xFF\xFEh\0", 4), 99, &last_error), "UTF-16");
    assert_refused(gf_read_text(scratch_file("long", "12345", 5), 4, &last_error), "the limit is 4");
}

UNIT(a_named_pipe_is_refused_without_waiting) {
    assert_int_equal(mkfifo(scratch_path("pipe"), 0600), 0);
    assert_refused(gf_read_text(scratch_path("pipe"), 99, &last_error), "not a file");
}

UNIT(a_relative_path_climbs_only_as_far_as_it_must) {
    const char *rom = scratch_file("game/out/rom.bin", "", 0);
    scratch_file("game/outer/tests/a", "", 0);
    GF_AUTO char *up = gf_path_relative(scratch_path("game/outer/tests"), rom);
    GF_AUTO char *down = gf_path_relative(scratch_path("game"), rom);
    assert_string_equal(up, "../../out/rom.bin");
    assert_string_equal(down, "out/rom.bin");
}

static void echo_then_die(int socket, void *user) {
    (void)user;
    g_autoptr(GBytes) message = gf_receive_message(socket, &last_error);
    gf_send_message(socket, g_bytes_get_data(message, NULL), g_bytes_get_size(message));
    raise(SIGKILL);
}

UNIT(a_child_answers_and_its_death_is_told) {
    GfChild child;
    assert_ok(gf_child_start(&child, echo_then_die, NULL, &last_error));
    assert_int_equal(gf_wait_for_message(&child.socket, 1, 0), -1);
    assert_true(gf_send_message(child.socket, "seven", sizeof "seven"));
    g_autoptr(GBytes) answer = gf_receive_message(child.socket, &last_error);
    assert_string_equal(g_bytes_get_data(answer, NULL), "seven");
    assert_refused(gf_receive_message(child.socket, &last_error), "no answer");
    assert_refused(gf_child_finish(&child, &last_error), "Killed");
}

static void send_error_if_any(int socket, void *error) {
    if (error)
        gf_send_error(socket, error);
}

UNIT(collecting_a_child_gives_its_error_or_says_that_it_sent_nothing) {
    GfChild child;
    GfError sent = {0};
    gf_fail_as(&sent, GF_ERROR_CRASH, "the game crashed");
    assert_ok(gf_child_start(&child, send_error_if_any, &sent, &last_error));
    assert_refused(gf_child_collect(&child, "job", &last_error), "the game crashed");
    assert_int_equal(last_error.kind, GF_ERROR_CRASH);
    assert_ok(gf_child_start(&child, send_error_if_any, NULL, &last_error));
    assert_refused(gf_child_collect(&child, "job", &last_error), "ended before the job did");
    assert_int_equal(last_error.status, GF_CANNOT_RUN);
}

UNIT(a_process_has_ended_even_while_nothing_reaps_it) {
    assert_false(gf_has_ended(getpid()));
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    assert_int_equal(waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT), 0);
    assert_true(gf_has_ended(child));
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_true(gf_has_ended(child));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_grouped_in_threes),
        cmocka_unit_test(a_template_fills_only_its_own_names_and_only_once),
        cmocka_unit_test(a_path_resolves_even_where_its_last_parts_do_not_exist),
        cmocka_unit_test(a_leading_zero_is_not_octal),
        cmocka_unit_test(only_a_near_name_is_suggested),
        cmocka_unit_test(the_shell_reads_a_quoted_word_back),
        cmocka_unit_test(any_bytes_become_json_text),
        cmocka_unit_test(base64_matches_rfc_4648),
        cmocka_unit_test(text_loses_its_byte_order_mark_and_utf16_is_named),
        cmocka_unit_test(a_named_pipe_is_refused_without_waiting),
        cmocka_unit_test(a_relative_path_climbs_only_as_far_as_it_must),
        cmocka_unit_test(a_child_answers_and_its_death_is_told),
        cmocka_unit_test(collecting_a_child_gives_its_error_or_says_that_it_sent_nothing),
        cmocka_unit_test(a_process_has_ended_even_while_nothing_reaps_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
