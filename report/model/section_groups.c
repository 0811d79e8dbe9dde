// Groups sections by their names, and finds each group's median wall time.
#include "report/model/section_groups.h"

#include <string.h>

static char *group_name(const char *section_name) {
    GString *name = g_string_new(NULL);
    const char *next = section_name;
    while (*next) {
        size_t digits = strspn(next, "0123456789");
        g_string_append_c(name, digits ? '#' : *next);
        next += MAX(digits, 1);
    }
    // The repeats `step-2` and `step-3` belong with the first `step`.
    while (name->len > 2 && g_str_has_suffix(name->str, "-#")) {
        g_string_truncate(name, name->len - 2);
    }
    return g_string_free(name, FALSE);
}

static void group_clear(void *group) {
    g_free(((struct section_group *)group)->name);
}

static void group_release(void *group) {
    g_rc_box_release_full(group, group_clear);
}

struct member {
    struct section_group *group;
    uint64_t wall_ns;
};

static int compare_members(const void *left, const void *right) {
    const struct member *one = left, *other = right;
    return one->group != other->group ? COMPARE((uintptr_t)one->group, (uintptr_t)other->group)
                                      : COMPARE(one->wall_ns, other->wall_ns);
}

static void find_medians(GArray *members) {
    g_array_sort(members, compare_members);
    for (guint first = 0; first < members->len;) {
        const struct member *shortest = &g_array_index(members, struct member, first);
        struct section_group *group = shortest->group;
        group->median_wall_ns = shortest[(group->count - 1) / 2].wall_ns;
        first += group->count;
    }
}

// Returns a new reference.
static struct section_group *find_group(GHashTable *by_name, const char *section_name) {
    g_autofree char *name = group_name(section_name);
    struct section_group *group = g_hash_table_lookup(by_name, name);
    if (group) return g_rc_box_acquire(group);
    group = g_rc_box_new0(struct section_group);
    group->name = g_steal_pointer(&name);
    g_hash_table_insert(by_name, group->name, group);
    return group;
}

GPtrArray *section_groups(const struct profile *profile) {
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_release);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct member));
    for (guint i = 0; i < profile->sections->len; i++) {
        const struct section *section = profile_section(profile, i);
        struct member member = {find_group(by_name, section->name), section->wall_ns};
        member.group->count++;
        g_ptr_array_add(groups, member.group);
        g_array_append_val(members, member);
    }
    find_medians(members);
    return groups;
}

bool section_is_of_func(const struct section *section, const char *func) {
    if (!g_str_has_prefix(section->name, func)) return false;
    const char *rest = section->name + strlen(func);
    return !*rest || (*rest == '-' && !rest[1 + strspn(rest + 1, G_CSET_DIGITS)]);
}
