#include "suites/engines/hunt/boxes.h"

#include "core/memory.h"
#include "reference/float_draws.h"

void boxes_for_sweep(const hunt_state *state, const screen_job *job, screen_box *boxes) {
    uint64_t width = (uint64_t)job->box_points;
    uint64_t all = (UINT64_C(1) << job->bits) / width;
    for (int number = 0; number < job->boxes; number++) {
        /* An odd factor permutes the residues of a power of two. */
        uint64_t scattered = (state->screened / width + (uint64_t)number) * 0x9E3779B1U % all;
        boxes[number] = (screen_box){.least = {scattered * width}, .width = {width}};
    }
}

static uint64_t place_of(const dtype *type, double value) {
    element stored;
    element_store_real(type->component, &stored, 0, value);
    uint64_t bits = element_load_bits(type->component, &stored);
    uint64_t sign = UINT64_C(1) << (8 * type->component->size - 1);
    return bits ^ ((bits & sign) != 0 ? 2 * sign - 1 : sign);
}

/* Spans 2^scale places around `centre`, moved if need be to hold only finite values. */
static void span(const screen_job *job, const dtype *type, double centre, int scale, int part,
                 screen_box *box) {
    uint64_t width = UINT64_C(1) << scale;
    uint64_t lowest = place_of(type, -job->largest);
    uint64_t highest = place_of(type, job->largest) - width + 1;
    uint64_t place = place_of(type, centre);
    uint64_t least = place - lowest > width / 2 ? place - width / 2 : lowest;
    box->least[part] = least < highest ? least : highest;
    box->width[part] = width;
}

static screen_box box_around(float_source *source, const screen_job *job, const point *centre) {
    screen_box box = {0};
    int shared = source_integer(source, 1, job->bits - 2);
    bool square = source_integer(source, 0, 1);
    for (int part = 0; part < job->input_parts; part++) {
        int scale = square ? shared : source_integer(source, 0, job->bits - 2);
        span(job, source->type, centre->part[part], scale, part, &box);
    }
    return box;
}

/* A quarter of each part's places. */
static screen_box box_anywhere(float_source *source, const screen_job *job) {
    screen_box box = {0};
    const double quarters[] = {-job->largest, -sqrt(job->smallest_normal),
                               sqrt(job->smallest_normal), job->largest};
    for (int part = 0; part < job->input_parts; part++) {
        span(job, source->type, quarters[source_integer(source, 0, 3)], job->bits - 2, part, &box);
    }
    return box;
}

/* Libraries keep paths of their own for special operands, integers and powers of two. Each part is
 * a special value, or has only a few digits, or is anything. */
static screen_box box_of_round_numbers(float_source *source, const point_family *kin,
                                       const point_rule *rule, const screen_job *job) {
    screen_box box = box_anywhere(source, job);
    int last = (int)kin->grid_size("special", rule->function) - 1;
    point special = kin->region_point("special", rule->function, rule->type, 0,
                                      source_integer(source, 0, last));
    int fraction_bits = rule->type->precision - 1;
    for (int part = 0; part < job->input_parts; part++) {
        int choice = job->input_parts == 1 ? 1 : source_integer(source, 0, 2);
        /* The screens know nothing of what is left open for a complex number that is not finite. */
        if (choice == 0 && (!job->is_complex || isfinite(special.part[part]))) {
            box.least[part] = place_of(rule->type, source_sign(source, special.part[part]));
            box.width[part] = 1;
        } else if (choice < 2) {
            int kept = source_integer(source, 0, fraction_bits / 2);
            box.cleared[part] = (UINT64_C(1) << (fraction_bits - kept)) - 1;
        }
    }
    return box;
}

/* The best of a few leads or of many: by its error, or by how lately it grew, which keeps the hunt
 * on a slope whose errors are still smaller than those elsewhere. */
static const hunt_lead *pick_lead(float_source *source, const hunt_state *state, bool by_growth) {
    int first = source_integer(source, 0, HUNT_LEADS - 1);
    int rivals = 1 << source_integer(source, by_growth ? 5 : 0, 9);
    const hunt_lead *best = &state->leads[first];
    for (int i = 1; i < rivals; i++) {
        const hunt_lead *lead = &state->leads[(first + i) % HUNT_LEADS];
        best = (by_growth ? lead->round > best->round : lead->error > best->error) ? lead : best;
    }
    return best;
}

/* The worst of all for half of the time: a wide plateau can hide a higher step. */
static const hunt_find *pick_find(float_source *source, const hunt_state *state) {
    int rank = source_integer(source, 0, 1) * source_integer(source, 1, HUNT_WORST_KEPT - 1);
    return &state->worst[rank];
}

typedef enum aim { ANYWHERE, ROUND, REGION, GROWING_LEAD, LARGE_LEAD, WORST_FIND } aim;

/* NULL if there is nothing of that kind yet. */
static const point *pick_centre(float_source *source, const hunt_state *state, aim chosen) {
    if (chosen == WORST_FIND) {
        const hunt_find *find = pick_find(source, state);
        return find->found && point_is_finite(&find->at) ? &find->at : NULL;
    }
    const hunt_lead *lead =
        chosen != REGION ? pick_lead(source, state, chosen == GROWING_LEAD) : NULL;
    return lead != NULL && lead->error > 0 ? &lead->at : NULL;
}

void boxes_for_search(const hunt_state *state, const point_family *kin, const point_rule *rule,
                      const screen_job *job, screen_box *boxes) {
    static const aim turns[] = {
        ANYWHERE, GROWING_LEAD, WORST_FIND, REGION, ANYWHERE, GROWING_LEAD, WORST_FIND, LARGE_LEAD,
        ANYWHERE, GROWING_LEAD, WORST_FIND, REGION, ANYWHERE, GROWING_LEAD, ROUND,      LARGE_LEAD};
#pragma omp parallel for
    for (int number = 0; number < job->boxes; number++) {
        float_source source = {.type = rule->type, .seed = job->seed, .index = (uint64_t)number};
        uint64_t turn = state->rounds * (uint64_t)job->boxes + (uint64_t)number;
        aim chosen = turns[turn % COUNT_OF(turns)];
        if (chosen == ANYWHERE) {
            boxes[number] = box_anywhere(&source, job);
        } else if (chosen == ROUND) {
            boxes[number] = box_of_round_numbers(&source, kin, rule, job);
        } else {
            const point *known = pick_centre(&source, state, chosen);
            point centre = known != NULL ? *known
                                         : kin->region_point("mixed", rule->function, rule->type,
                                                             ~job->seed, (int64_t)(turn / 8));
            boxes[number] = box_around(&source, job, &centre);
        }
    }
}
