#include "reports/gates/fleet/join.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>

enum { MOST_SHARDS = 1 << 16, MOST_NAMED = 20 };

static json_int_t shard_number(const place *part, const char *member) {
    return field_integer(json_object_get(part->header, "shard"), member);
}

bool places_hold_shards(const places *parts) {
    for (size_t i = 0; i < parts->count; i++) {
        if (shard_number(&parts->items[i], "count") > 1) {
            return true;
        }
    }
    return false;
}

/* Puts each part at its index in `sorted`, which has room for all the shards of the run. */
static bool sort_shards(const places *parts, places *sorted, problem *why) {
    for (size_t i = 0; i < parts->count; i++) {
        const place *part = &parts->items[i];
        json_int_t index = shard_number(part, "index");
        if (shard_number(part, "count") != (json_int_t)sorted->count || index < 1 ||
            index > (json_int_t)sorted->count) {
            return problem_set(why, "%s is shard %lld/%lld, and %s is one of %zu", part->path,
                               (long long)index, (long long)shard_number(part, "count"),
                               parts->items[0].path, sorted->count);
        }
        if (sorted->items[index - 1].path != NULL) {
            return problem_set(why, "shard %lld/%zu is repeated: %s and %s", (long long)index,
                               sorted->count, sorted->items[index - 1].path, part->path);
        }
        sorted->items[index - 1] = *part;
    }
    return true;
}

static bool require_all(const places *sorted, problem *why) {
    text named = {0};
    size_t missing = 0;
    for (size_t i = 0; i < sorted->count; i++) {
        if (sorted->items[i].path == NULL && missing++ < MOST_NAMED) {
            text_add(&named, "%sshard %zu/%zu", missing > 1 ? ", " : "", i + 1, sorted->count);
        }
    }
    bool whole = missing == 0 || problem_set(why, "missing: %s%s", named.data,
                                             missing > MOST_NAMED ? " and more" : "");
    free(named.data);
    return whole;
}

/* Shards may run on different GPUs, but the one header must be true of them all. */
static bool require_same_kind(const place *part, const json_t *header, problem *why) {
    const json_t *own = json_object_get(part->header, "targets");
    const json_t *all = json_object_get(header, "targets");
    for (size_t i = 0; i < json_array_size(own) * json_array_size(all); i++) {
        const json_t *one = json_array_get(own, i / json_array_size(all));
        const json_t *other = json_array_get(all, i % json_array_size(all));
        const json_t *here = json_object_get(one, "device");
        const json_t *there = json_object_get(other, "device");
        bool paired = text_equal(field_text(one, "label"), field_text(other, "label")) &&
                      field_integer(here, "index") == field_integer(there, "index");
        if (paired && !(text_equal(field_text(one, "version"), field_text(other, "version")) &&
                        text_equal(field_text(here, "name"), field_text(there, "name")) &&
                        text_equal(field_text(here, "driver"), field_text(there, "driver")))) {
            return problem_set(why,
                               "%s does not go with the shards before it: %s has another device "
                               "model, driver or library version",
                               part->path, field_text_or(one, "label", "a target"));
        }
    }
    return true;
}

static json_t *origin_of(const place *part) {
    const json_t *first = json_array_get(json_object_get(part->header, "targets"), 0);
    return json_pack("{ss* ss* ss*}", "run", field_text(part->header, "run"), "host",
                     field_text(json_object_get(part->header, "environment"), "host"), "uuid",
                     field_text(json_object_get(first, "device"), "uuid"));
}

static bool write_merged(const places *sorted, const char *folder, problem *why) {
    json_t *header = join_header(sorted);
    json_t *origins = json_array();
    bool sound = true;
    for (size_t i = 0; sound && i < sorted->count; i++) {
        sound = require_same_kind(&sorted->items[i], header, why);
        json_array_append_new(origins, origin_of(&sorted->items[i]));
    }
    json_object_set_new(header, "shard", json_pack("{si si}", "index", 1, "count", 1));
    json_object_set_new(header, "merged", origins);
    sound = sound && join_write(sorted, header, NULL, folder, why);
    json_decref(header);
    return sound;
}

bool shards_merge(const places *parts, const char *folder, problem *why) {
    if (!places_require_readable(parts, why) ||
        !places_require_same(parts, "command level seed plan build known promises", why)) {
        return false;
    }
    json_int_t count = shard_number(&parts->items[0], "count");
    if (count < 2 || count > MOST_SHARDS) {
        return problem_set(why, "%s is not a shard, and others are", parts->items[0].path);
    }
    places sorted = {memory_array((size_t)count, sizeof(place)), (size_t)count};
    bool merged = sort_shards(parts, &sorted, why) && require_all(&sorted, why) &&
                  write_merged(&sorted, folder, why);
    free(sorted.items);
    return merged;
}
