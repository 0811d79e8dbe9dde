// The reading of perf's buffers, with records that the kernel cannot be made to write at will.
#include "report/sampling/code_map.h"
#include "report/sampling/ring.h"
#include "tests/support/suite.h"

enum { RING_SIZE = 1024, PID = 7 };

struct test_ring {
    struct perf_event_mmap_page control;
    uint64_t words[RING_SIZE / sizeof(uint64_t)];
};

static struct test_ring buffers[2];

static void put_word(struct test_ring *buffer, uint64_t word) {
    buffer->words[buffer->control.data_head % RING_SIZE / sizeof word] = word;
    buffer->control.data_head += sizeof word;
}

static void put_record(struct test_ring *buffer, uint32_t type, uint64_t time_ns,
                       const uint64_t *body, size_t count) {
    put_word(buffer, type | (uint64_t)(count + 3) * sizeof *body << 48);
    for (size_t i = 0; i < count; i++) put_word(buffer, body[i]);
    put_word(buffer, PID | (uint64_t)PID << 32);
    put_word(buffer, time_ns);
}

static void put_name(struct test_ring *buffer, uint64_t time_ns, const char *name) {
    uint64_t body[3] = {PID | (uint64_t)PID << 32};
    g_strlcpy((char *)&body[1], name, 2 * sizeof *body);
    put_record(buffer, PERF_RECORD_COMM, time_ns, body, G_N_ELEMENTS(body));
}

// As the kernel would, while the reader is held up at the record called "pause".
static void fill_meanwhile(const struct event *event) {
    if (event->kind != EVENT_NAME || !g_str_equal(event->name, "pause")) return;
    for (int i = 0; i < 10; i++) put_name(&buffers[0], 2, "x");
}

static void describe(const struct event *event, void *text) {
    fill_meanwhile(event);
    if (event->kind == EVENT_NAME) g_string_append_printf(text, "%s;", event->name);
    if (event->kind == EVENT_LOST_SAMPLES)
        g_string_append_printf(text, "lost %d;", (int)event->lost);
}

static void assert_drained(uint64_t until_ns, const char *expected) {
    static struct ring rings[G_N_ELEMENTS(buffers)];
    for (size_t i = 0; i < G_N_ELEMENTS(rings); i++) {
        if (rings[i].control) continue;
        rings[i] = (struct ring){.control = &buffers[i].control,
                                 .bytes = (const uint8_t *)buffers[i].words,
                                 .size = RING_SIZE};
    }
    uint64_t unwrapped[RING_SIZE / sizeof(uint64_t)];
    g_autoptr(GString) text = g_string_new("");
    rings_drain(rings, G_N_ELEMENTS(rings), &(struct events){.unwrapped = (uint8_t *)unwrapped},
                until_ns, describe, text);
    ck_assert_str_eq(text->str, expected);
}

START_TEST(a_record_is_whole_wherever_the_buffer_wraps) {
    buffers[0].control.data_head = buffers[0].control.data_tail = RING_SIZE - 8 * _i;
    put_name(&buffers[0], 5, "fifteen letters");
    assert_drained(4, "");
    assert_drained(5, "fifteen letters;");
    ck_assert_uint_eq(buffers[0].control.data_tail, buffers[0].control.data_head);
}

START_TEST(processors_are_merged_by_time_and_later_records_wait) {
    put_name(&buffers[0], 2, "b");
    put_name(&buffers[0], 9, "d");
    put_name(&buffers[1], 1, "a");
    put_name(&buffers[1], 3, "c");
    assert_drained(8, "a;b;c;");
    assert_drained(9, "d;");
}

START_TEST(a_buffer_that_filled_during_a_reading_is_told_of_though_it_has_room_again) {
    put_name(&buffers[0], 1, "pause");
    assert_drained(1, "pause;");
    assert_drained(1, "lost 0;");
    assert_drained(1, "");
}

START_TEST(lost_and_throttled_samples_are_told_and_unknown_records_passed_over) {
    const uint64_t body[] = {0, 42, 0};
    put_record(&buffers[0], PERF_RECORD_LOST, 1, body, 2);
    put_record(&buffers[0], PERF_RECORD_MAX + 1, 2, body, 3);
    put_record(&buffers[0], PERF_RECORD_THROTTLE, 3, body, 3);
    assert_drained(3, "lost 42;lost 1;");
}

START_TEST(new_code_takes_the_place_of_just_what_it_covers) {
    g_autoptr(GArray) map = code_map_new();
    code_map_add(map, (struct code_range){.start = 10, .end = 40, .bias = 1});
    code_map_add(map, (struct code_range){.start = 50, .end = 60, .bias = 2});
    code_map_add(map, (struct code_range){.start = 20, .end = 25, .bias = 3});
    code_map_add(map, (struct code_range){.start = 35, .end = 55, .bias = 4});
    static const uint64_t biases[][2] = {{9, 0},  {10, 1}, {19, 1}, {20, 3}, {25, 1},
                                         {35, 4}, {54, 4}, {55, 2}, {60, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(biases); i++) {
        const struct code_range *range = code_map_find(map, biases[i][0]);
        ck_assert_uint_eq(range ? range->bias : 0, biases[i][1]);
    }
}

SUITE(perf_ring) {
    tcase_add_loop_test(tests, a_record_is_whole_wherever_the_buffer_wraps, 0, 7);
    tcase_add_test(tests, processors_are_merged_by_time_and_later_records_wait);
    tcase_add_test(tests,
                   a_buffer_that_filled_during_a_reading_is_told_of_though_it_has_room_again);
    tcase_add_test(tests, lost_and_throttled_samples_are_told_and_unknown_records_passed_over);
    tcase_add_test(tests, new_code_takes_the_place_of_just_what_it_covers);
}
