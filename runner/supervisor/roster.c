#include "runner/supervisor/roster.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/number.h"
#include "suites/promises.h"

#include <stdlib.h>
#include <string.h>

static char *label_of(const target_spec *spec, const json_t *description) {
    char *label =
        text_copy(spec->label != NULL ? spec->label : field_text_or(description, "name", ""));
    for (char *at = label; *at != '\0'; at++) {
        *at = (char)(strchr(TARGET_LABEL_CHARACTERS, *at) != NULL ? *at : '_');
    }
    return label;
}

static bool check_label(const roster *team, const entrant *added, problem *why) {
    if (added->label[0] == '\0') {
        return problem_set(why, "target %s has an empty name; give it one with LABEL=PATH",
                           added->spec.written);
    }
    for (const entrant *other = team->entrants; other != added; other++) {
        if (text_equal(other->label, added->label)) {
            return problem_set(why,
                               "two targets are called '%s'; tell them apart with labels, as in "
                               "--target old=%s",
                               added->label, other->spec.written);
        }
    }
    return true;
}

static seat *add_seat(roster *team, size_t entrant_index, int device, size_t lane) {
    link_options options = team->options;
    options.device = device;
    team->seats = memory_grow(team->seats, team->seat_count, sizeof *team->seats);
    seat *added = &team->seats[team->seat_count++];
    *added = (seat){entrant_index, device, lane,
                    link_create(&team->entrants[entrant_index].spec, &options), NULL};
    return added;
}

static void drop_last(roster *team) {
    entrant *last = &team->entrants[--team->entrant_count];
    while (team->seat_count > 0 &&
           team->seats[team->seat_count - 1].entrant == team->entrant_count) {
        seat *dropped = &team->seats[--team->seat_count];
        link_destroy(dropped->link);
        json_decref(dropped->entry);
    }
    target_spec_free(&last->spec);
    free(last->label);
    free(last->families);
    *last = (entrant){0};
}

/* The worker that describes a target goes on to be its first seat's. */
static bool enrol(roster *team, const char *written, problem *why) {
    if (team->entrant_count == TARGETS_MAX) {
        return problem_set(why, "a run takes at most %d targets", TARGETS_MAX);
    }
    size_t index = team->entrant_count++;
    entrant *added = &team->entrants[index];
    if (!target_spec_parse(written, &added->spec, why)) {
        return false;
    }
    seat *first = add_seat(team, index, team->options.device, 0);
    const json_t *description = link_describe(first->link, why);
    if (description == NULL) {
        return false;
    }
    added->label = label_of(&added->spec, description);
    added->families = text_copy(field_text(description, "families"));
    added->on_gpu = text_equal(field_text(description, "memory"), "cuda");
    first->device = added->on_gpu ? first->device : 0;
    return check_label(team, added, why);
}

static bool enrol_defaults(roster *team, const run_settings *settings, problem *why) {
    int gpus = 0;
    team->by_default = true;
    if (!link_count_gpus(&gpus, why)) {
        return false;
    }
    if (gpus > 0) {
        return enrol(team, "native", why) && enrol(team, "cub", why) && enrol(team, "curand", why);
    }
    if (settings->require_gpu || team->options.device > 0) {
        return false;
    }
    json_array_append_new(team->notices,
                          json_sprintf("NO GPU WAS TESTED, only the CPU (%s)", why->text));
    if (!enrol(team, "cpu", why)) {
        return false;
    }
    if (!enrol(team, "curand-host", why)) {
        drop_last(team);
        json_array_append_new(team->notices,
                              json_string("curand-host was left out: it needs cuRAND, "
                                          "which this build or machine lacks"));
    }
    return true;
}

static bool read_options(roster *team, const run_settings *settings, problem *why) {
    wide_integer device = 0;
    if (!text_equal(settings->device, "all") &&
        !number_parse_integer(settings->device, 0, 4095, &device, why)) {
        return problem_set(why, "--device takes a GPU's index from 0, or 'all', not '%s'",
                           settings->device);
    }
    team->promises = promises_of_user(settings->promises, why);
    team->options = (link_options){.device = (int)device,
                                   .no_guards = settings->no_guards,
                                   .driver_compiles = text_equal(settings->variant, "ptx"),
                                   .python = settings->python,
                                   .promises = team->promises};
    return team->promises != NULL;
}

bool roster_choose(roster *team, const run_settings *settings, problem *why) {
    *team = (roster){.notices = json_array(), .lane_count = 1};
    if (!read_options(team, settings, why)) {
        return false;
    }
    for (size_t i = 0; i < settings->targets.count; i++) {
        if (!enrol(team, settings->targets.words[i], why)) {
            return false;
        }
    }
    return settings->targets.count > 0 || enrol_defaults(team, settings, why);
}

static bool add_other_devices(roster *team, uint32_t wanted, problem *why) {
    int gpus = 0;
    if (!link_count_gpus(&gpus, why) || gpus == 0) {
        return false;
    }
    team->lane_count = (size_t)gpus;
    for (int device = 1; device < gpus; device++) {
        for (size_t i = 0; i < team->entrant_count; i++) {
            if (team->entrants[i].on_gpu && (wanted >> i & 1)) {
                add_seat(team, i, device, (size_t)device);
            }
        }
    }
    return true;
}

bool roster_open(roster *team, const run_settings *settings, uint32_t wanted, problem *why) {
    bool any_on_gpu = false;
    for (size_t i = 0; i < team->entrant_count; i++) {
        /* A GPU target that was asked for by name must have its GPU, even with no case to run. */
        wanted |= team->by_default ? 0 : UINT32_C(1) << i;
        any_on_gpu = any_on_gpu || (team->entrants[i].on_gpu && (wanted >> i & 1));
    }
    if ((settings->require_gpu || team->options.device > 0) && !any_on_gpu) {
        return problem_environment(why, "a GPU was asked for, and no target runs on a GPU");
    }
    if (any_on_gpu && text_equal(settings->device, "all") &&
        !add_other_devices(team, wanted, why)) {
        return false;
    }
    for (size_t i = 0; i < team->seat_count; i++) {
        if (wanted >> team->seats[i].entrant & 1) {
            link_begin_opening(team->seats[i].link);
        }
    }
    for (size_t i = 0; i < team->seat_count; i++) {
        seat *taken = &team->seats[i];
        if (!(wanted >> taken->entrant & 1)) {
            link_stop(taken->link);
            continue;
        }
        const json_t *entry = link_open(taken->link, why);
        if (entry == NULL) {
            return false;
        }
        taken->entry = json_pack("{s:s}", "label", team->entrants[taken->entrant].label);
        json_object_update_new(taken->entry, json_deep_copy(entry));
    }
    return true;
}

static void each_link(const roster *team, size_t lane, void (*step)(worker_link *)) {
    for (size_t i = 0; i < team->seat_count; i++) {
        if (team->seats[i].lane == lane && team->seats[i].entry != NULL) {
            step(team->seats[i].link);
        }
    }
}

static void finish_opening(worker_link *link) {
    problem reported_with_the_next_case;
    link_open(link, &reported_with_the_next_case);
}

void roster_renew(const roster *team, size_t lane, bool again) {
    each_link(team, lane, link_begin_stopping);
    each_link(team, lane, link_stop);
    if (again) {
        each_link(team, lane, link_begin_opening);
        each_link(team, lane, finish_opening);
    }
}

void roster_free(roster *team) {
    for (size_t i = 0; i < team->seat_count; i++) {
        link_destroy(team->seats[i].link);
        json_decref(team->seats[i].entry);
    }
    team->seat_count = 0;
    while (team->entrant_count > 0) {
        drop_last(team);
    }
    free(team->seats);
    free(team->promises);
    json_decref(team->notices);
    *team = (roster){0};
}
