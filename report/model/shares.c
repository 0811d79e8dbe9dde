// Divides amounts by weight, and edges measure by measure.
#include "report/model/shares.h"

#define OFFSET(id, member, ...) offsetof(struct edge, member),
static const size_t offsets[MEASURES] = {EACH_MEASURE(OFFSET)};

static uint64_t *member_at(const struct edge *edge, size_t offset) {
    return G_STRUCT_MEMBER_P(edge, offset);
}

uint64_t dealer_take(struct dealer *dealer, uint64_t weight) {
    if (!is_measured(dealer->amount)) return NOT_MEASURED;
    if (weight == 0) return 0;
    unsigned __int128 scaled = (unsigned __int128)dealer->amount * weight + dealer->weight / 2;
    uint64_t part = (uint64_t)(scaled / dealer->weight);
    dealer->amount -= part;
    dealer->weight -= weight;
    return part;
}

// Returns false, and changes nothing, if the weights are all 0.
static bool divide_by(uint64_t amount, size_t member, size_t weights, struct edge *parts,
                      guint count) {
    struct dealer dealer = {.amount = amount};
    for (guint i = 0; i < count; i++) {
        dealer.weight += measured_or_zero(*member_at(&parts[i], weights));
    }
    if (dealer.weight == 0) return false;
    for (guint i = 0; i < count; i++) {
        uint64_t weight = measured_or_zero(*member_at(&parts[i], weights));
        *member_at(&parts[i], member) = dealer_take(&dealer, weight);
    }
    return true;
}

static void divide_member(const struct edge *whole, size_t member, bool is_time, struct edge *parts,
                          guint count) {
    uint64_t amount = *member_at(whole, member);
    size_t time = offsets[MEASURE_TOTTIME], calls = offsets[MEASURE_NCALLS];
    if (divide_by(amount, member, member, parts, count) ||
        divide_by(amount, member, is_time ? time : calls, parts, count) ||
        divide_by(amount, member, is_time ? calls : time, parts, count)) {
        return;
    }
    struct dealer evenly = {amount, count};
    for (guint i = 0; i < count; i++) *member_at(&parts[i], member) = dealer_take(&evenly, 1);
}

void edge_divide(const struct edge *whole, struct edge *parts, guint count) {
    divide_member(whole, offsetof(struct edge, primitive_calls), false, parts, count);
    divide_member(whole, offsetof(struct edge, primitive_ns), true, parts, count);
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        size_t member = offsets[measure];
        if (measures[measure].is_maximum) {
            for (guint i = 0; i < count; i++) {
                *member_at(&parts[i], member) = *member_at(whole, member);
            }
        } else {
            divide_member(whole, member, measures[measure].is_time, parts, count);
        }
    }
}

// A time that simply adds up, whatever the recursion, cannot include that of callees.
static bool is_self_time(const struct measure_facts *facts) {
    return facts->is_time && !facts->is_maximum && !facts->share;
}

void edge_keep_self_time(struct edge *edge) {
    edge->primitive_calls = edge->primitive_ns = 0;
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        if (!is_self_time(&measures[measure])) *member_at(edge, offsets[measure]) = 0;
    }
}
