// pprof's format: the Profile message of its profile.proto, in gzip.
#include <zlib.h>

#include "report/base/error.h"
#include "report/exports/exports.h"
#include "report/exports/labels.h"
#include "report/exports/stacks.h"
#include "report/model/doubts.h"

// The numbers of the fields, message by message.
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_TIME = 9,
    PROFILE_DURATION = 10,
    PROFILE_COMMENT = 13,
};
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUE = 2, SAMPLE_LABEL = 3 };
enum { LABEL_KEY = 1, LABEL_TEXT = 2 };
enum {
    MAPPING_ID = 1,
    MAPPING_FILE = 5,
    MAPPING_BUILD_ID = 6,
    MAPPING_HAS_FUNCTIONS = 7,
    MAPPING_HAS_FILES = 8,
    MAPPING_HAS_LINES = 9,
};
enum { LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2 };
enum {
    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_SYSTEM_NAME = 3,
    FUNCTION_FILE = 4,
    FUNCTION_LINE = 5,
};

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_TYPE_BITS = 3 };
enum { GZIP_WINDOW_BITS = MAX_WBITS + 16, CHUNK_SIZE = 16384 };

// A message's fields may come in any order, so a string is written when it is first needed.
struct pprof {
    FILE *out;
    z_stream gzip;
    const struct profile *profile;
    GString *pending;      // fields of the Profile that are not yet compressed
    GHashTable *strings;   // from a text to its index
    GHashTable *mappings;  // from a module's name and build-id to the id of its mapping
};

static void add_varint(GString *message, uint64_t value) {
    for (; value >= 0x80; value >>= 7) g_string_append_c(message, (char)(value | 0x80));
    g_string_append_c(message, (char)value);
}

static void add_number(GString *message, unsigned field, uint64_t value) {
    add_varint(message, field << WIRE_TYPE_BITS | WIRE_VARINT);
    add_varint(message, value);
}

// Frees `content`.
static void add_bytes(GString *message, unsigned field, GString *content) {
    add_varint(message, field << WIRE_TYPE_BITS | WIRE_BYTES);
    add_varint(message, content->len);
    g_string_append_len(message, content->str, (gssize)content->len);
    g_string_free(content, TRUE);
}

static guint string_index(struct pprof *pprof, const char *text) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(pprof->strings, text, NULL, &known)) {
        return GPOINTER_TO_UINT(known);
    }
    guint index = g_hash_table_size(pprof->strings);
    g_hash_table_insert(pprof->strings, g_strdup(text), GUINT_TO_POINTER(index));
    g_autofree char *printable = label_printable(text);
    add_bytes(pprof->pending, PROFILE_STRING, g_string_new(printable));
    return index;
}

static void add_text(struct pprof *pprof, GString *message, unsigned field, const char *text) {
    add_number(message, field, string_index(pprof, text));
}

static void compress_pending(struct pprof *pprof, int flush) {
    pprof->gzip.next_in = (Bytef *)pprof->pending->str;
    pprof->gzip.avail_in = pprof->pending->len;
    do {
        Bytef chunk[CHUNK_SIZE];
        pprof->gzip.next_out = chunk;
        pprof->gzip.avail_out = sizeof chunk;
        deflate(&pprof->gzip, flush);
        fwrite(chunk, 1, sizeof chunk - pprof->gzip.avail_out, pprof->out);
    } while (pprof->gzip.avail_out == 0);
    g_string_truncate(pprof->pending, 0);
}

// Adds a field to the Profile, and frees `message`.
static void put(struct pprof *pprof, unsigned field, GString *message) {
    add_bytes(pprof->pending, field, message);
    if (pprof->pending->len >= CHUNK_SIZE) compress_pending(pprof, Z_NO_FLUSH);
}

static void put_sample_type(struct pprof *pprof, const char *name, const char *unit) {
    GString *type = g_string_new(NULL);
    add_text(pprof, type, TYPE_NAME, name);
    add_text(pprof, type, TYPE_UNIT, unit);
    put(pprof, PROFILE_SAMPLE_TYPE, type);
}

static void put_facts(struct pprof *pprof) {
    const struct run *run = &pprof->profile->run;
    put_sample_type(pprof, "calls", "count");
    put_sample_type(pprof, run->clock, "nanoseconds");  // the last is the one shown first
    add_number(pprof->pending, PROFILE_TIME, run->started * NS_PER_SECOND);
    add_number(pprof->pending, PROFILE_DURATION, run->wall_ns);
    add_text(pprof, pprof->pending, PROFILE_COMMENT, run->command);
    g_autoptr(GArray) warnings = profile_all_warnings(pprof->profile);
    for (guint i = 0; i < warnings->len; i++) {
        add_text(pprof, pprof->pending, PROFILE_COMMENT, warning_at(warnings, i)->message);
    }
}

static guint mapping_id(struct pprof *pprof, const struct function *function) {
    g_autofree char *key = g_strconcat(function->build_id, "/", function->module, NULL);
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(pprof->mappings, key));
    if (id) return id;
    id = g_hash_table_size(pprof->mappings) + 1;
    g_hash_table_insert(pprof->mappings, g_steal_pointer(&key), GUINT_TO_POINTER(id));
    GString *mapping = g_string_new(NULL);
    add_number(mapping, MAPPING_ID, id);
    add_text(pprof, mapping, MAPPING_FILE, function->module);
    add_text(pprof, mapping, MAPPING_BUILD_ID, function->build_id);
    // These keep pprof from looking for the binary to symbolize it again.
    add_number(mapping, MAPPING_HAS_FUNCTIONS, true);
    add_number(mapping, MAPPING_HAS_FILES, true);
    add_number(mapping, MAPPING_HAS_LINES, true);
    put(pprof, PROFILE_MAPPING, mapping);
    return id;
}

// pprof's ids cannot be 0. A function and its one location share theirs.
static uint64_t pprof_id(uint32_t function) {
    return (uint64_t)function + 1;
}

static void put_function(struct pprof *pprof, uint32_t id, const char *label) {
    const struct function *function = profile_function(pprof->profile, id);
    GString *entry = g_string_new(NULL);
    add_number(entry, FUNCTION_ID, pprof_id(id));
    add_text(pprof, entry, FUNCTION_NAME, label);
    // When the two names are equal, pprof strips the parameters and so merges overloads.
    if (!g_str_equal(label, function->linkage)) {
        add_text(pprof, entry, FUNCTION_SYSTEM_NAME, function->linkage);
    }
    add_text(pprof, entry, FUNCTION_FILE, function->file);
    add_number(entry, FUNCTION_LINE, function->line);
    put(pprof, PROFILE_FUNCTION, entry);

    GString *line = g_string_new(NULL);
    add_number(line, LINE_FUNCTION, pprof_id(id));
    add_number(line, LINE_NUMBER, function->line);
    GString *location = g_string_new(NULL);
    add_number(location, LOCATION_ID, pprof_id(id));
    add_number(location, LOCATION_MAPPING, mapping_id(pprof, function));
    add_bytes(location, LOCATION_LINE, line);
    put(pprof, PROFILE_LOCATION, location);
}

static void put_functions(struct pprof *pprof) {
    g_autoptr(GPtrArray) labels = labels_new(pprof->profile, OTHER_CALLS_LABEL, NULL);
    for (uint32_t id = 1; id < labels->len; id++) {
        if (profile_function(pprof->profile, id)->hidden) continue;
        put_function(pprof, id, labels->pdata[id]);
    }
    // Last, since pprof takes the first mapping for the program.
    put_function(pprof, NO_FUNCTION, labels->pdata[NO_FUNCTION]);
}

static void add_label(struct pprof *pprof, GString *sample, const char *key, const char *text) {
    GString *label = g_string_new(NULL);
    add_text(pprof, label, LABEL_KEY, key);
    add_text(pprof, label, LABEL_TEXT, text);
    add_bytes(sample, SAMPLE_LABEL, label);
}

static void put_sample(struct pprof *pprof, const struct stack *stack) {
    GString *locations = g_string_new(NULL);
    for (const struct stack *frame = stack; frame; frame = frame->parent) {
        add_varint(locations, pprof_id(frame->function));
    }
    GString *sample = g_string_new(NULL);
    add_bytes(sample, SAMPLE_LOCATIONS, locations);
    add_number(sample, SAMPLE_VALUE, stack->ncalls);
    add_number(sample, SAMPLE_VALUE, stack->tottime_ns);
    uint32_t process_index = profile_thread(pprof->profile, stack->part)->process;
    g_autofree char *thread = label_thread(pprof->profile, stack->part);
    g_autofree char *process = label_process(pprof->profile, process_index);
    add_label(pprof, sample, "thread", thread);
    add_label(pprof, sample, "process", process);
    put(pprof, PROFILE_SAMPLE, sample);
}

bool pprof_write(FILE *out, const struct report *report, GError **error) {
    g_autoptr(GString) pending = g_string_new(NULL);
    g_autoptr(GHashTable) strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) mappings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct pprof pprof = {out, {0}, report->profile, pending, strings, mappings};
    int status = deflateInit2(&pprof.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                              MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
    if (status != Z_OK) return fail(error, "cannot compress: %s", zError(status));
    string_index(&pprof, "");  // must be the first
    put_facts(&pprof);
    put_functions(&pprof);
    g_autoptr(GPtrArray) stacks = stacks_new(report->profile, &report->view, SCOPE_THREAD);
    for (guint i = 0; i < stacks->len; i++) {
        const struct stack *stack = stacks->pdata[i];
        if (stack->ncalls || stack->tottime_ns) put_sample(&pprof, stack);
    }
    compress_pending(&pprof, Z_FINISH);
    deflateEnd(&pprof.gzip);
    return true;
}
