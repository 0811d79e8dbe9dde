// Builds the profile model, and keeps each text, function, timer and warning in it once.
#include "report/model/profile.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/free_name.h"
#include "report/model/clocks.h"
#include "report/model/lengths.h"
#include "report/model/limits.h"
#include "report/model/slow_calls.h"

// Equal texts share one address, so the keys below hash and compare texts as pointers.
struct profile_indexes {
    GStringChunk *texts;
    GHashTable *functions;  // struct function -> id
    GHashTable *timers;     // struct timer -> index
    GHashTable *vias;       // struct via, as a set
    struct name_set *section_names;
    GHashTable *warnings;  // message -> index
    GPtrArray *threads;    // for each process, a GArray of its threads' indexes
};

static guint hash_pair(uint64_t first, uint64_t second) {
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    return (guint)(((first * golden_ratio + second) * golden_ratio) >> 32);
}

static guint function_hash(const void *key) {
    const struct function *function = key;
    return hash_pair((uintptr_t)function->signature ^ (uintptr_t)function->build_id,
                     function->offset + (uintptr_t)function->module);
}

static gboolean function_equal(const void *left, const void *right) {
    const struct function *one = left, *other = right;
    return one->offset == other->offset && one->signature == other->signature &&
           one->module == other->module && one->build_id == other->build_id;
}

static guint timer_hash(const void *key) {
    const struct timer *timer = key;
    return hash_pair(timer->parent, (uintptr_t)timer->name);
}

static gboolean timer_equal(const void *left, const void *right) {
    const struct timer *one = left, *other = right;
    return one->parent == other->parent && one->name == other->name;
}

static guint via_hash(const void *key) {
    const struct via *via = key;
    return hash_pair(via->caller, via->callee);
}

static gboolean via_equal(const void *left, const void *right) {
    const struct via *one = left, *other = right;
    return one->caller == other->caller && one->callee == other->callee;
}

static void thread_clear(void *element) {
    struct thread *thread = element;
    g_array_unref(thread->edges);
    g_array_unref(thread->paths);
}

static void section_clear(void *element) {
    struct section *section = element;
    g_array_unref(section->edges);
    g_array_unref(section->lengths);
}

static void process_clear(void *element) {
    g_array_unref(((struct process *)element)->lengths);
}

static void slow_call_clear(void *element) {
    g_free((void *)((struct slow_call *)element)->callers);
}

static GArray *array_of(size_t element_size) {
    return g_array_new(FALSE, FALSE, element_size);
}

struct profile *profile_new(void) {
    struct profile_indexes indexes = {
        .texts = g_string_chunk_new(16384),
        .functions = g_hash_table_new_full(function_hash, function_equal, g_free, NULL),
        .timers = g_hash_table_new_full(timer_hash, timer_equal, g_free, NULL),
        .vias = g_hash_table_new_full(via_hash, via_equal, g_free, NULL),
        .section_names = name_set_new(NAMES_EXACT, '-'),
        .warnings = g_hash_table_new(NULL, NULL),
        .threads = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
    };
    struct profile profile = {
        .run = {.command = "", .ending = "", .clock = clocks->name},
        .functions = array_of(sizeof(struct function)),
        .processes = array_of(sizeof(struct process)),
        .threads = array_of(sizeof(struct thread)),
        .sections = array_of(sizeof(struct section)),
        .timers = array_of(sizeof(struct timer)),
        .vias = array_of(sizeof(struct via)),
        .lines = array_of(sizeof(struct source_line)),
        .slowest = array_of(sizeof(struct slow_call)),
        .phases = array_of(sizeof(struct long_phase)),
        .timeline = array_of(sizeof(struct call)),
        .warnings = array_of(sizeof(struct warning)),
        .indexes = g_memdup2(&indexes, sizeof indexes),
    };
    g_array_set_clear_func(profile.processes, process_clear);
    g_array_set_clear_func(profile.slowest, slow_call_clear);
    g_array_set_clear_func(profile.threads, thread_clear);
    g_array_set_clear_func(profile.sections, section_clear);
    struct function none = {.func = "",
                            .signature = "",
                            .linkage = "",
                            .file = "",
                            .module = "",
                            .build_id = "",
                            .ascii = true};
    g_array_append_val(profile.functions, none);
    return g_memdup2(&profile, sizeof profile);
}

void profile_free(struct profile *profile) {
    if (!profile) return;
    g_array_unref(profile->functions);
    g_array_unref(profile->processes);
    g_array_unref(profile->threads);
    g_array_unref(profile->sections);
    g_array_unref(profile->timers);
    g_array_unref(profile->vias);
    g_array_unref(profile->lines);
    g_array_unref(profile->slowest);
    g_array_unref(profile->timeline);
    g_array_unref(profile->phases);
    g_array_unref(profile->warnings);
    g_hash_table_unref(profile->indexes->functions);
    g_hash_table_unref(profile->indexes->timers);
    g_hash_table_unref(profile->indexes->vias);
    name_set_free(profile->indexes->section_names);
    g_hash_table_unref(profile->indexes->warnings);
    g_ptr_array_unref(profile->indexes->threads);
    g_string_chunk_free(profile->indexes->texts);
    g_free(profile->indexes);
    g_free(profile);
}

// The end stays, as it can be all that tells two names apart.
static char *without_middle(const char *text, size_t length) {
    static const char gap[] = "...";
    size_t half = (LONGEST_TEXT - strlen(gap)) / 2;
    const char *head_end = g_utf8_find_prev_char(text, text + half + 1);
    const char *tail = g_utf8_find_next_char(text + length - half - 1, NULL);
    return g_strdup_printf("%.*s%s%s", (int)(head_end - text), text, gap, tail);
}

const char *profile_text(struct profile *profile, const char *text) {
    if (!text) text = "";
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : text_make_valid(text);
    if (mended) text = mended;
    size_t length = strlen(text);
    g_autofree char *shortened = length > LONGEST_TEXT ? without_middle(text, length) : NULL;
    return g_string_chunk_insert_const(profile->indexes->texts, shortened ? shortened : text);
}

void profile_set_run(struct profile *profile, const struct run *run) {
    profile->run = *run;
    profile->run.command = profile_text(profile, run->command);
    profile->run.ending = profile_text(profile, run->ending);
    profile->run.clock = profile_text(profile, run->clock);
}

uint32_t profile_add_function(struct profile *profile, const struct function *function) {
    struct function copy = *function;
    copy.signature = profile_text(profile, function->signature);
    copy.module = profile_text(profile, function->module);
    copy.build_id = profile_text(profile, function->build_id);
    uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(profile->indexes->functions, &copy));
    if (id != NO_FUNCTION) {
        g_array_index(profile->functions, struct function, id).throttled |= function->throttled;
        return id;
    }
    copy.func = profile_text(profile, function->func);
    copy.linkage = profile_text(profile, function->linkage);
    copy.file = profile_text(profile, function->file);
    copy.ascii = g_str_is_ascii(copy.func) && g_str_is_ascii(copy.signature) &&
                 g_str_is_ascii(copy.file) && g_str_is_ascii(copy.module);
    id = profile->functions->len;
    g_array_append_val(profile->functions, copy);
    g_hash_table_insert(profile->indexes->functions, g_memdup2(&copy, sizeof copy),
                        GUINT_TO_POINTER(id));
    return id;
}

uint32_t profile_add_process(struct profile *profile, const struct process *process) {
    struct process copy = *process;
    copy.host = profile_text(profile, process->host);
    copy.command = profile_text(profile, process->command);
    copy.ending = profile_text(profile, process->ending);
    copy.lengths = lengths_array_new();
    g_array_append_val(profile->processes, copy);
    return profile->processes->len - 1;
}

static GArray *thread_indexes(const struct profile *profile, uint32_t process) {
    GPtrArray *lists = profile->indexes->threads;
    while (lists->len <= process) g_ptr_array_add(lists, array_of(sizeof(uint32_t)));
    return lists->pdata[process];
}

struct thread *profile_add_thread(struct profile *profile, uint32_t process, int32_t tid,
                                  const char *name) {
    struct thread thread = {
        .process = process,
        .tid = tid,
        .name = profile_text(profile, name),
        .edges = array_of(sizeof(struct edge)),
        .paths = array_of(sizeof(struct path)),
    };
    uint32_t index = profile->threads->len;
    g_array_append_val(profile->threads, thread);
    g_array_append_val(thread_indexes(profile, process), index);
    return profile_thread(profile, index);
}

const GArray *profile_threads_of(const struct profile *profile, uint32_t process) {
    return thread_indexes(profile, process);
}

static const char *claim_section_name(struct profile *profile, const char *wanted) {
    const char *stem = profile_text(profile, wanted);
    struct name_set *names = profile->indexes->section_names;
    for (;;) {
        g_autofree char *name = name_set_add_free(names, stem, "");
        // The number can make a name so long that it is shortened, perhaps to one that is taken.
        const char *text = profile_text(profile, name);
        if (g_str_equal(text, name) || name_set_add(names, text)) return text;
    }
}

struct section *profile_add_section(struct profile *profile, uint32_t process, const char *name) {
    struct section section = {
        .name = claim_section_name(profile, name),
        .process = process,
        .edges = array_of(sizeof(struct edge)),
        .lengths = lengths_array_new(),
    };
    g_array_append_val(profile->sections, section);
    return profile_section(profile, profile->sections->len - 1);
}

uint32_t profile_add_timer(struct profile *profile, uint32_t parent, const char *name,
                           uint64_t count, uint64_t total_ns) {
    struct timer key = {.parent = parent, .name = profile_text(profile, name)};
    void *index = NULL;
    if (!g_hash_table_lookup_extended(profile->indexes->timers, &key, NULL, &index)) {
        index = GUINT_TO_POINTER(profile->timers->len);
        g_array_append_val(profile->timers, key);
        g_hash_table_insert(profile->indexes->timers, g_memdup2(&key, sizeof key), index);
    }
    struct timer *timer = &g_array_index(profile->timers, struct timer, GPOINTER_TO_UINT(index));
    timer->count += count;
    timer->total_ns += MIN(total_ns, UINT64_MAX - timer->total_ns);
    return GPOINTER_TO_UINT(index);
}

void profile_warn(struct profile *profile, enum warning_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct warning warning = {kind, profile_text(profile, sentence)};
    void *index = NULL;
    if (g_hash_table_lookup_extended(profile->indexes->warnings, warning.message, NULL, &index)) {
        struct warning *earlier =
            &g_array_index(profile->warnings, struct warning, GPOINTER_TO_UINT(index));
        if (earlier->kind == WARNING_UNKNOWN) earlier->kind = kind;
        return;
    }
    g_hash_table_insert(profile->indexes->warnings, (char *)warning.message,
                        GUINT_TO_POINTER(profile->warnings->len));
    g_array_append_val(profile->warnings, warning);
}

void profile_set_via(struct profile *profile, uint32_t caller, uint32_t callee, const char *via) {
    if (!*via || *profile_via(profile, caller, callee)) return;
    struct via entry = {.caller = caller, .callee = callee, .frames = profile_text(profile, via)};
    g_array_append_val(profile->vias, entry);
    g_hash_table_add(profile->indexes->vias, g_memdup2(&entry, sizeof entry));
}

const char *profile_via(const struct profile *profile, uint32_t caller, uint32_t callee) {
    struct via key = {.caller = caller, .callee = callee};
    const struct via *found = g_hash_table_lookup(profile->indexes->vias, &key);
    return found ? found->frames : "";
}

#define BLANK(id, member, ...) \
    if (measures[MEASURE_##id].needs & ~abilities) each->member = NOT_MEASURED;

static void blank_edges(GArray *edges, unsigned abilities) {
    for (guint i = 0; i < edges->len; i++) {
        struct edge *each = &g_array_index(edges, struct edge, i);
        EACH_MEASURE(BLANK)
    }
}

static void blank_paths(GArray *paths, G_GNUC_UNUSED unsigned abilities) {
    for (guint i = 0; i < paths->len; i++) {
        G_GNUC_UNUSED struct path *each = &g_array_index(paths, struct path, i);
        EACH_PATH_MEASURE(BLANK)
    }
}

void profile_blank_unmeasured(struct profile *profile, unsigned abilities) {
    uint32_t last = profile->processes->len - 1;
    for (guint i = profile->threads->len; i-- > 0 && profile_thread(profile, i)->process == last;) {
        blank_edges(profile_thread(profile, i)->edges, abilities);
        blank_paths(profile_thread(profile, i)->paths, abilities);
    }
    for (guint i = profile->sections->len;
         i-- > 0 && profile_section(profile, i)->process == last;) {
        blank_edges(profile_section(profile, i)->edges, abilities);
    }
}

void edge_add(struct edge *sum, const struct edge *edge) {
#define COMBINE(id, member, ...) \
    sum->member = measure_combine(MEASURE_##id, sum->member, edge->member);
    EACH_MEASURE(COMBINE)
    sum->primitive_calls = amount_add(sum->primitive_calls, edge->primitive_calls);
    sum->primitive_ns = amount_add(sum->primitive_ns, edge->primitive_ns);
}

static bool is_something(uint64_t amount) {
    return amount > 0 && is_measured(amount);
}

static bool edge_is_empty(const struct edge *edge) {
#define OR_HAS(id, member, ...) || is_something(edge->member)
    return !(is_something(edge->primitive_calls) || is_something(edge->primitive_ns)
                                                        EACH_MEASURE(OR_HAS));
}

static int compare_ends(const void *left, const void *right) {
    const struct edge *one = left, *other = right;
    return one->callee != other->callee ? COMPARE(one->callee, other->callee)
                                        : COMPARE(one->caller, other->caller);
}

static bool are_in_order(const struct edge *edges, guint count) {
    for (guint i = 1; i < count; i++) {
        if (compare_ends(&edges[i - 1], &edges[i]) > 0) return false;
    }
    return true;
}

void edges_combine(GArray *edges) {
    struct edge *all = (struct edge *)edges->data;
    // Each of thousands of sections comes through here several times, in order after the first.
    if (!are_in_order(all, edges->len)) g_array_sort(edges, compare_ends);
    guint kept = 0;
    for (guint i = 0; i < edges->len; i++) {
        if (kept > 0 && compare_ends(&all[kept - 1], &all[i]) == 0) {
            edge_add(&all[kept - 1], &all[i]);
        } else if (!edge_is_empty(&all[i])) {
            all[kept++] = all[i];
        }
    }
    g_array_set_size(edges, kept);
}
