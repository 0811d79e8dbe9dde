// Deals each line's time out among the stacks that end in its function.
#include "report/exports/line_shares.h"

#include "report/model/lines.h"
#include "report/model/shares.h"

// Every stack times every line could be millions of shares, so a share that is less than this
// fraction of the whole profile is passed over where possible.
enum { FINEST_FRACTION = 200000 };

struct line_shares {
    const struct profile *profile;
    uint64_t *of_lines;      // the time yet to be dealt, by the index of the line
    uint64_t *of_functions;  // the same by function id, with the time that is on no line
    uint64_t least_ns;
    GArray *taken;
};

struct line_shares *line_shares_new(const struct profile *profile) {
    struct line_shares shares = {
        .profile = profile,
        .of_lines = g_new0(uint64_t, profile->lines->len),
        .of_functions = g_new0(uint64_t, profile->functions->len),
        .taken = g_array_new(FALSE, FALSE, sizeof(struct line_share)),
    };
    uint64_t total_ns = 0;
    for (guint thread = 0; thread < profile->threads->len; thread++) {
        const GArray *paths = profile_thread(profile, thread)->paths;
        for (guint i = 0; i < paths->len; i++) {
            const struct path *path = &g_array_index(paths, struct path, i);
            shares.of_functions[path->function] += path->tottime_ns;
            total_ns += path->tottime_ns;
        }
    }
    g_autofree uint64_t *on_lines = g_new0(uint64_t, profile->functions->len);
    for (guint i = 0; i < profile->lines->len; i++) {
        const struct source_line *line = profile_line(profile, i);
        shares.of_lines[i] = line->tottime_ns;
        on_lines[line->function] += line->tottime_ns;
    }
    // Paths that were not kept leave a function more time on its lines than on its stacks.
    for (guint id = 0; id < profile->functions->len; id++) {
        shares.of_functions[id] = MAX(shares.of_functions[id], on_lines[id]);
    }
    shares.least_ns = total_ns / FINEST_FRACTION;
    return g_memdup2(&shares, sizeof shares);
}

void line_shares_free(struct line_shares *shares) {
    g_free(shares->of_lines);
    g_free(shares->of_functions);
    g_array_unref(shares->taken);
    g_free(shares);
}

static void add_share(struct line_shares *shares, uint32_t line, uint64_t time_ns) {
    g_array_append_vals(shares->taken, &(struct line_share){line, time_ns}, 1);
}

const GArray *line_shares_take(struct line_shares *shares, uint32_t function, uint64_t time_ns) {
    g_array_set_size(shares->taken, 0);
    struct line_range range = profile_lines_of(shares->profile, function);
    struct dealer dealer = {time_ns, shares->of_functions[function]};
    shares->of_functions[function] -= time_ns;
    for (guint i = 0; i < range.count && dealer.amount > 0; i++) {
        uint32_t line = (uint32_t)(&range.lines[i] - profile_line(shares->profile, 0));
        uint64_t part_ns = dealer_take(&dealer, shares->of_lines[line]);
        if (part_ns < shares->least_ns && dealer.amount + part_ns <= dealer.weight) {
            dealer.amount += part_ns;
        } else if (part_ns > 0) {
            shares->of_lines[line] -= part_ns;
            add_share(shares, line, part_ns);
        }
    }
    if (dealer.amount > 0 || shares->taken->len == 0) add_share(shares, NO_LINE, dealer.amount);
    return shares->taken;
}
