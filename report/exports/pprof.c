// pprof's format: the Profile message of its profile.proto, in gzip.
#include <zlib.h>

#include "report/base/error.h"
#include "report/exports/exports.h"
#include "report/exports/labels.h"
#include "report/exports/line_shares.h"
#include "report/exports/stacks.h"
#include "report/model/doubts.h"
#include "report/model/lines.h"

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
    bool has_calls;        // every stack has a count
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
    if (pprof->has_calls) put_sample_type(pprof, "calls", "count");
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

// pprof's ids cannot be 0. A function and its own location share theirs.
static uint64_t pprof_id(uint32_t function) {
    return (uint64_t)function + 1;
}

// The location of one of the profile's lines.
static uint64_t line_id(const struct profile *profile, uint32_t line) {
    return pprof_id(profile->functions->len) + line;
}

// A location has no file of its own, so a function gets an entry for each file that it has lines
// in.
static void put_entry(struct pprof *pprof, uint64_t id, const struct function *function,
                      const char *label, const char *file) {
    GString *entry = g_string_new(NULL);
    add_number(entry, FUNCTION_ID, id);
    add_text(pprof, entry, FUNCTION_NAME, label);
    // When the two names are equal, pprof strips the parameters and so merges overloads.
    if (!g_str_equal(label, function->linkage)) {
        add_text(pprof, entry, FUNCTION_SYSTEM_NAME, function->linkage);
    }
    add_text(pprof, entry, FUNCTION_FILE, file);
    if (g_str_equal(file, function->file)) add_number(entry, FUNCTION_LINE, function->line);
    put(pprof, PROFILE_FUNCTION, entry);
}

static void put_location(struct pprof *pprof, uint64_t id, const struct function *function,
                         uint64_t entry_id, uint32_t number) {
    GString *line = g_string_new(NULL);
    add_number(line, LINE_FUNCTION, entry_id);
    add_number(line, LINE_NUMBER, number);
    GString *location = g_string_new(NULL);
    add_number(location, LOCATION_ID, id);
    add_number(location, LOCATION_MAPPING, mapping_id(pprof, function));
    add_bytes(location, LOCATION_LINE, line);
    put(pprof, PROFILE_LOCATION, location);
}

static void put_function(struct pprof *pprof, uint32_t id, const char *label) {
    const struct profile *profile = pprof->profile;
    const struct function *function = profile_function(profile, id);
    put_entry(pprof, pprof_id(id), function, label, function->file);
    put_location(pprof, pprof_id(id), function, pprof_id(id), function->line);
    struct line_range range = profile_lines_of(profile, id);
    uint64_t entry_id = 0;
    for (guint i = 0; i < range.count; i++) {
        const struct source_line *line = &range.lines[i];
        uint64_t location_id = line_id(profile, (uint32_t)(line - profile_line(profile, 0)));
        if (!*line->file || g_str_equal(line->file, function->file)) {
            entry_id = pprof_id(id);
        } else if (i == 0 || line->file != line[-1].file) {
            entry_id = location_id;
            put_entry(pprof, entry_id, function, label, line->file);
        }
        put_location(pprof, location_id, function, entry_id, line->line);
    }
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

static void put_sample(struct pprof *pprof, const struct stack *stack, struct line_share share,
                       uint64_t ncalls) {
    GString *locations = g_string_new(NULL);
    add_varint(locations, share.line == NO_LINE ? pprof_id(stack->function)
                                                : line_id(pprof->profile, share.line));
    for (const struct stack *frame = stack->parent; frame; frame = frame->parent) {
        add_varint(locations, pprof_id(frame->function));
    }
    GString *sample = g_string_new(NULL);
    add_bytes(sample, SAMPLE_LOCATIONS, locations);
    if (pprof->has_calls) add_number(sample, SAMPLE_VALUE, ncalls);
    add_number(sample, SAMPLE_VALUE, share.time_ns);
    uint32_t process_index = profile_thread(pprof->profile, stack->part)->process;
    g_autofree char *thread = label_thread(pprof->profile, stack->part);
    g_autofree char *process = label_process(pprof->profile, process_index);
    add_label(pprof, sample, "thread", thread);
    add_label(pprof, sample, "process", process);
    put(pprof, PROFILE_SAMPLE, sample);
}

static void put_samples(struct pprof *pprof, const GPtrArray *stacks) {
    g_autoptr(LineShares) dealer = line_shares_new(pprof->profile);
    for (guint i = 0; i < stacks->len; i++) {
        const struct stack *stack = stacks->pdata[i];
        if (stack->tottime_ns == 0 && !(pprof->has_calls && stack->ncalls > 0)) continue;
        const GArray *shares = line_shares_take(dealer, stack->function, stack->tottime_ns);
        for (guint j = 0; j < shares->len; j++) {
            put_sample(pprof, stack, g_array_index(shares, struct line_share, j),
                       j == 0 ? stack->ncalls : 0);
        }
    }
}

static bool are_counted(const GPtrArray *stacks) {
    for (guint i = 0; i < stacks->len; i++) {
        if (!is_measured(((const struct stack *)stacks->pdata[i])->ncalls)) return false;
    }
    return true;
}

bool pprof_write(FILE *out, const struct report *report, GError **error) {
    g_autoptr(GString) pending = g_string_new(NULL);
    g_autoptr(GHashTable) strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) mappings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) stacks = stacks_new(report->profile, &report->view, SCOPE_THREAD);
    struct pprof pprof = {out,     {0},      report->profile,    pending,
                          strings, mappings, are_counted(stacks)};
    int status = deflateInit2(&pprof.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                              MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
    if (status != Z_OK) return fail(error, "cannot compress: %s", zError(status));
    string_index(&pprof, "");  // must be the first
    put_facts(&pprof);
    put_functions(&pprof);
    put_samples(&pprof, stacks);
    compress_pending(&pprof, Z_FINISH);
    deflateEnd(&pprof.gzip);
    return true;
}
