// A record that grows after a reader has mapped it. The test plays the part of its process.
#include <fcntl.h>
#include <unistd.h>

#include "report/record/record_file.h"
#include "tests/support/suite.h"

enum { CHUNK_SIZE = 65536, FAR_OFFSET = 900 << 20, FILE_SIZE = 1 << 30, FAR_ADDRESS = 0x7000000 };

START_TEST(what_lies_past_the_first_mapping_is_reached_even_with_the_file_deleted) {
    struct record_header header = {
        .magic = RECORD_MAGIC, .version = RECORD_VERSION, .used_size = CHUNK_SIZE};
    int descriptor = open("a.record", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    ck_assert_int_eq(ftruncate(descriptor, FILE_SIZE), 0);
    ck_assert_int_eq(pwrite(descriptor, &header, sizeof header, 0), sizeof header);
    g_autoptr(RecordFile) file = record_file_open("a.record", false, NULL);
    ck_assert_int_eq(unlink("a.record"), 0);

    header.chunks[header.chunk_count++] =
        (struct record_chunk){FAR_ADDRESS, FAR_OFFSET, CHUNK_SIZE};
    header.used_size = FAR_OFFSET + CHUNK_SIZE;
    ck_assert_int_eq(pwrite(descriptor, "far", 3, FAR_OFFSET), 3);
    ck_assert_int_eq(pwrite(descriptor, &header, sizeof header, 0), sizeof header);
    close(descriptor);

    g_autofree char *text = record_file_text(file, (const char *)FAR_ADDRESS);
    ck_assert_str_eq(text, "far");
    ck_assert(record_file_check(file, NULL));
}

SUITE(record_growth) {
    tcase_add_test(tests, what_lies_past_the_first_mapping_is_reached_even_with_the_file_deleted);
}
