// The .prof file of Python's cProfile: one marshalled dictionary,
//     (file, line, name) -> (ccalls, ncalls, tottime, cumtime, callers)
// in which `callers` is another, whose counts stand the other way round:
//     (file, line, name) -> (ncalls, ccalls, tottime, cumtime)
#include <string.h>

#include "report/exports/exports.h"
#include "report/exports/labels.h"

enum {
    MARSHAL_DICT = '{',
    MARSHAL_DICT_END = '0',
    MARSHAL_TUPLE = '(',
    MARSHAL_TEXT = 'u',
    MARSHAL_INT = 'i',
    MARSHAL_LONG = 'l',
    MARSHAL_FLOAT = 'g',
    LONG_DIGIT_BITS = 15,
};

struct pstats {
    FILE *out;
    const struct profile *profile;
    GPtrArray *labels;
};

static void put_little_endian(FILE *out, uint64_t value, size_t size) {
    value = GUINT64_TO_LE(value);
    fwrite(&value, size, 1, out);
}

static void put_head(FILE *out, char type, uint32_t value) {
    putc(type, out);
    put_little_endian(out, value, sizeof value);
}

static void put_text(FILE *out, const char *text) {
    put_head(out, MARSHAL_TEXT, strlen(text));
    fputs(text, out);
}

static void put_count(FILE *out, uint64_t count) {
    if (count <= INT32_MAX) {
        put_head(out, MARSHAL_INT, count);
        return;
    }
    put_head(out, MARSHAL_LONG, (g_bit_storage(count) + LONG_DIGIT_BITS - 1) / LONG_DIGIT_BITS);
    for (; count; count >>= LONG_DIGIT_BITS) {
        put_little_endian(out, count % (1 << LONG_DIGIT_BITS), sizeof(uint16_t));
    }
}

static void put_seconds(FILE *out, uint64_t time_ns) {
    union {
        double seconds;
        uint64_t bits;
    } value = {.seconds = (double)time_ns / NS_PER_SECOND};
    putc(MARSHAL_FLOAT, out);
    put_little_endian(out, value.bits, sizeof value.bits);
}

// pstats prints a key whose file is `~` and whose line is 0 as the name alone.
static void put_key(const struct pstats *pstats, uint32_t id) {
    const struct function *function = profile_function(pstats->profile, id);
    g_autofree char *file = label_printable(*function->file ? function->file : function->module);
    put_head(pstats->out, MARSHAL_TUPLE, 3);
    put_text(pstats->out, *file ? file : "~");
    put_count(pstats->out, function->line);
    put_text(pstats->out, pstats->labels->pdata[id]);
}

// The format has no empty count. pstats shows no time per call for 0 calls, and says nothing of
// recursion where its two counts are equal.
static uint64_t outer_calls(uint64_t ncalls, uint64_t ccalls) {
    return is_measured(ccalls) ? ccalls : amount_or_zero(ncalls);
}

static void put_caller(const struct pstats *pstats, const struct edge *edge) {
    put_key(pstats, edge->caller);
    put_head(pstats->out, MARSHAL_TUPLE, 4);
    put_count(pstats->out, amount_or_zero(edge->ncalls));
    put_count(pstats->out, outer_calls(edge->ncalls, edge->ccalls));
    put_seconds(pstats->out, edge->tottime_ns);
    put_seconds(pstats->out, edge->cumtime_ns);
}

static void put_function(const struct pstats *pstats, const struct row *row) {
    put_key(pstats, row->function);
    put_head(pstats->out, MARSHAL_TUPLE, 5);
    put_count(pstats->out, outer_calls(row->ncalls, row->ccalls));
    put_count(pstats->out, amount_or_zero(row->ncalls));
    put_seconds(pstats->out, row->tottime_ns);
    put_seconds(pstats->out, row->cumtime_ns);
    putc(MARSHAL_DICT, pstats->out);
    for (uint32_t i = 0; i < row->caller_count; i++) put_caller(pstats, &row->callers[i]);
    putc(MARSHAL_DICT_END, pstats->out);
}

bool pstats_write(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    g_autoptr(Table) table = table_new(report->profile, report->view.scope);
    g_autoptr(GPtrArray) labels = labels_new(report->profile, ROOT_LABEL, NULL);
    struct pstats pstats = {out, report->profile, labels};
    g_autofree bool *written = g_new0(bool, labels->len);
    putc(MARSHAL_DICT, out);
    // snakeviz draws only one root, and pstats refuses an empty file. With no calls or time of its
    // own, this root leaves the totals as they are.
    put_function(&pstats, &(struct row){.function = NO_FUNCTION, .cumtime_ns = table->tottime_ns});
    written[NO_FUNCTION] = true;
    for (guint i = 0; i < table->rows->len; i++) {
        put_function(&pstats, table_row(table, i));
        written[table_row(table, i)->function] = true;
    }
    // snakeviz and gprof2dot crash on a caller that has no entry. It hangs from the root, or it
    // would be a second one.
    for (guint i = 0; i < table->edges->len; i++) {
        uint32_t caller = g_array_index(table->edges, struct edge, i).caller;
        struct edge from_root = {NO_FUNCTION, .callee = caller};
        struct row row = {.function = caller, .callers = &from_root, .caller_count = 1};
        if (!written[caller]) put_function(&pstats, &row);
        written[caller] = true;
    }
    putc(MARSHAL_DICT_END, out);
    return true;
}
