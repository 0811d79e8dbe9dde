// Records that are damaged in ways that once led to a crash, a hang or an unreadable profile.
#include <fcntl.h>
#include <unistd.h>

#include "report/record/reader.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

enum { IMAGE_SIZE = 4 << 20, ADDRESS = 0x10000000 };

// The record under construction.
static _Alignas(RECORD_ALIGNMENT) char image[IMAGE_SIZE];
static struct record_header *const header = (struct record_header *)image;

static void *allocate(size_t size) {
    char *place = image + header->used_size;
    header->used_size += (size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
    ck_assert_uint_le(header->used_size, IMAGE_SIZE);
    return place;
}

// Where the recorded process would have had this place in the image.
static void *address_of(const void *place) {
    return (void *)(ADDRESS + ((const char *)place - image));
}

// Makes `list` one block of zeroed items, and returns those.
static void *fill_list(struct record_list *list, uint32_t count, size_t item_size) {
    struct record_block *block = allocate(sizeof *block + count * item_size);
    block->count = count;
    list->first = address_of(block);
    return block + 1;
}

// Begins a record whose threads have each called `count` nameless functions `calls` times.
static struct record_thread *add_threads(uint32_t thread_count, uint32_t count, uint64_t calls) {
    *header = (struct record_header){.magic = RECORD_MAGIC,
                                     .version = RECORD_VERSION,
                                     .ending = RECORD_EXITED,
                                     .chunk_count = 1,
                                     .chunks = {{ADDRESS, 0, RECORD_SIZE_LIMIT}}};
    allocate(sizeof *header);
    struct record_module *module = fill_list(&header->modules, 1, sizeof *module);
    module->path = address_of(allocate(1));
    struct record_function *functions = fill_list(&header->functions, count, sizeof *functions);
    struct record_edge *edges = fill_list(&header->edges, count, sizeof *edges);
    struct record_thread *threads = fill_list(&header->threads, thread_count, sizeof *threads);
    struct record_thread_edge *tallies = fill_list(&threads->edges, count, sizeof *tallies);
    threads->top = address_of(allocate(sizeof *threads->top));
    for (uint32_t i = 0; i < count; i++) {
        functions[i] = (struct record_function){.offset = i, .module = 1};
        edges[i].callee = i + 1;
        tallies[i] = (struct record_thread_edge){.edge = i + 1, .tallies[0].calls = calls};
    }
    for (uint32_t i = 1; i < thread_count; i++) threads[i] = threads[0];
    return threads;
}

// As a process leaves it: a huge sparse file.
static void save(void) {
    int descriptor = open("a.record", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    ck_assert_int_gt(write(descriptor, image, MIN(header->used_size, IMAGE_SIZE)), 0);
    ck_assert_int_eq(ftruncate(descriptor, RECORD_SIZE_LIMIT), 0);
    close(descriptor);
}

static void assert_refused(const char *cause) {
    save();
    struct outcome outcome = shell("callprof report a.record");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "a.record is damaged");
    assert_contains(outcome.err, cause);
}

START_TEST(the_undamaged_record_is_read) {
    add_threads(2, 3, 7);
    save();
    assert_contains(shell_ok("callprof report a.record"), "2 threads, 42 calls");
}

START_TEST(a_list_that_leads_to_itself_is_refused) {
    add_threads(1, 3, 7);
    struct record_block *block = fill_list(&header->timers, 0, 0);
    block[-1].next = header->timers.first;
    assert_refused("do not fit together");
}

START_TEST(threads_that_all_share_one_table_are_refused) {
    add_threads(1000, 1000, 7);
    assert_refused("limit of 16 times its size");
}

START_TEST(a_stack_that_leads_to_itself_is_refused_however_large_the_files_hole) {
    struct record_thread *thread = add_threads(1, 3, 7);
    struct record_frame *frame = allocate(sizeof *frame);
    thread->top = frame->caller = address_of(frame);
    header->used_size = RECORD_SIZE_LIMIT;
    assert_refused("limit of 16 times its size");
}

START_TEST(a_size_that_no_record_has_is_refused) {
    add_threads(1, 3, 7);
    header->used_size = RECORD_SIZE_LIMIT + 1;
    assert_refused("limit of 32 GiB");
}

START_TEST(counts_whose_sum_could_not_be_stored_are_refused) {
    add_threads(1, 200, UINT64_MAX);
    assert_refused("limit of 2^63");
}

START_TEST(sections_that_never_end_do_not_multiply_without_limit) {
    enum { EDGES = 1 << 13, SECTIONS = 20000 };
    add_threads(1, EDGES, 7);
    struct record_section *sections = fill_list(&header->sections, SECTIONS, sizeof *sections);
    const char *name = address_of(allocate(1));
    for (int i = 0; i < SECTIONS; i++) sections[i].name = name;
    save();
    const char *report = shell_ok("callprof report a.record --top 1");
    assert_contains(report, "limit of 4194304 rows, so the last 19487 are missing");
}

SUITE(damaged_record) {
    tcase_add_test(tests, the_undamaged_record_is_read);
    tcase_add_test(tests, a_list_that_leads_to_itself_is_refused);
    tcase_add_test(tests, threads_that_all_share_one_table_are_refused);
    tcase_add_test(tests, a_stack_that_leads_to_itself_is_refused_however_large_the_files_hole);
    tcase_add_test(tests, a_size_that_no_record_has_is_refused);
    tcase_add_test(tests, counts_whose_sum_could_not_be_stored_are_refused);
    tcase_add_test(tests, sections_that_never_end_do_not_multiply_without_limit);
}
