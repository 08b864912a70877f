#include "kernels/reference/native/fold/schedule.h"

enum {
    /* Reducing a shorter axis first would leave too many partial results. */
    FIRST_AXIS_MIN = 24,
    /* After a longer one they are too few to matter. */
    BRICK_AXIS_MAX = 24,
    /* A smaller problem is over sooner in one slow launch than in two fast ones. */
    TWO_PASS_ELEMENTS_MIN = 8192,
    WORKSPACE_ALIGNMENT = 256
};

static fold_layout without_axis(const fold_layout *layout, int dropped) {
    fold_layout rest = {0};
    for (int i = 0; i < layout->rank; i++) {
        if (i != dropped) {
            rest.axes[rest.rank++] = layout->axes[i];
        }
    }
    return rest;
}

static fold_layout axes_that_are(const fold_layout *layout, bool reduced) {
    fold_layout chosen = {0};
    for (int i = 0; i < layout->rank; i++) {
        if (layout->axes[i].reduced == reduced) {
            chosen.axes[chosen.rank++] = layout->axes[i];
        }
    }
    return chosen;
}

/* The axis for a fast kernel to reduce, or -1 if none is worth it. */
static int first_axis(const fold_layout *layout) {
    int longest = -1;
    for (int i = 0; i < layout->rank; i++) {
        if (layout->axes[i].reduced &&
            (longest < 0 || layout->axes[i].extent > layout->axes[longest].extent)) {
            longest = i;
        }
    }
    int64_t length = fold_count(layout, true);
    if (longest < 0 || length == 0) {
        return -1;
    }
    int64_t extent = layout->axes[longest].extent;
    bool large = length * fold_count(layout, false) >= TWO_PASS_ELEMENTS_MIN;
    return extent == length || (extent >= FIRST_AXIS_MIN && large) ? longest : -1;
}

/* The `along` of the general kernel. */
static fold_axis parts_of(const fold_layout *reduced) {
    fold_axis cut = {.extent = fold_count(reduced, true), .reduced = true};
    if (reduced->rank > 0 && cut.extent > 0) {
        const fold_axis *slowest = &reduced->axes[reduced->rank - 1];
        int64_t share = divide_up(slowest->extent, FOLD_GENERAL_LOADS);
        cut.extent = cut.extent / slowest->extent * share;
        cut.step = fold_advance(cut.step, &slowest->step, share);
    }
    return cut;
}

/* While reduced axes remain, a pass writes partial results, in the order of the input. So it can
 * read a kept axis and a reduced one as one, if they follow one another. */
static fold_layout joined_for_partials(const fold_layout *others) {
    fold_layout joined = *others;
    if (fold_count(others, true) <= 1) {
        return joined;
    }
    int64_t stride = 1;
    for (int i = 0; i < joined.rank; stride *= joined.axes[i++].extent) {
        joined.axes[i].reduced = true;
        joined.axes[i].step.destination = stride;
    }
    fold_coalesce(&joined);
    return joined;
}

static bool try_bricks(const fold_problem *problem, int axis, fold_layout *others,
                       fold_pass *pass) {
    const fold_layout *layout = &problem->layout;
    int64_t extent = axis >= 0 ? layout->axes[axis].extent : 1;
    int64_t length = fold_count(layout, true);
    return extent < length && extent <= BRICK_AXIS_MAX && fold_is_dense(layout) &&
           length * fold_count(layout, false) >= TWO_PASS_ELEMENTS_MIN &&
           fold_shape_bricks(problem, extent, others, pass);
}

/* Shapes the pass. Returns the axes that number its lines. */
static fold_layout choose_kernel(const fold_problem *problem, int number, fold_pass *pass) {
    const fold_layout *layout = &problem->layout;
    int axis = number == 0 ? first_axis(layout) : -1;
    fold_layout others = without_axis(layout, axis);
    if (number == 0 && try_bricks(problem, axis, &others, pass)) {
        return others;
    }
    if (axis >= 0) {
        pass->along = layout->axes[axis];
        if (others.rank == 0 && pass->along.step.source == 1) {
            fold_shape_whole(problem, pass);
            return others;
        }
        fold_layout read = joined_for_partials(&others);
        if (fold_shape_slabs(problem, &read, pass) || fold_shape_rows(problem, &read, pass) ||
            fold_shape_columns(problem, &read, pass)) {
            return others;
        }
    }
    fold_layout reduced = axes_that_are(layout, true);
    pass->line = fold_space_of(&reduced);
    pass->along = parts_of(&reduced);
    fold_shape_general(problem, number + 1 < FOLD_PASSES_MAX, pass);
    return axes_that_are(layout, false);
}

/* Points the pass at a dense array of partial results, and returns that array as an input. */
static fold_layout divert_to_partials(fold_layout *lines, fold_pass *pass) {
    fold_layout partials = *lines;
    int64_t stride = 1;
    for (int i = 0; i < lines->rank; i++) {
        partials.axes[i].step.source = stride;
        partials.axes[i].step.index = 0;
        lines->axes[i].step.destination = stride;
        stride *= lines->axes[i].extent;
    }
    pass->split_step = stride;
    *lines = joined_for_partials(lines);
    partials.axes[partials.rank++] = (fold_axis){pass->splits, {.source = stride}, true};
    fold_coalesce(&partials);
    return partials;
}

static void set_lines(fold_layout lines, fold_pass *pass) {
    if (pass->kernel == FOLD_SLABS || pass->kernel == FOLD_BRICKS) {
        /* These find their own sources, and without them more axes continue one another. */
        for (int i = 0; i < lines.rank; i++) {
            lines.axes[i].step.source = 0;
        }
        fold_coalesce(&lines);
    }
    if (fold_spans_columns(pass) && lines.rank > 0) {
        pass->across = lines.axes[0];
        lines = without_axis(&lines, 0);
    }
    pass->lines = fold_space_of(&lines);
}

static int64_t tree_depth(int64_t leaves) {
    return fold_divisor_of(leaves).shift;
}

static int64_t depth_of(const fold_pass *pass, int element_size) {
    int64_t height = pass->tile.height;
    int64_t steps = divide_up(pass->chunk, height);
    /* A thread may have one packet more than its share, and elements from both ragged ends. */
    int64_t ragged = 3 * (int64_t)(FOLD_PACKET_BYTES / element_size);
    switch (pass->kernel) {
    case FOLD_WHOLE:
        /* A block may have a whole turn more than its share. */
        return steps + ragged + FOLD_LOADS + divide_up(pass->along.extent, FOLD_RUN_MAX) +
               2 * tree_depth(height) + divide_up(pass->splits, height);
    case FOLD_ROWS:
        return steps + ragged + tree_depth(height);
    case FOLD_BRICKS:
        return steps + FOLD_BRICK_GROUP + tree_depth(height);
    case FOLD_GENERAL:
        return steps * FOLD_GENERAL_LOADS + tree_depth(height);
    default:
        return steps + tree_depth(height);
    }
}

static size_t reserve(fold_schedule *schedule, int64_t bytes) {
    size_t at = (size_t)round_up((int64_t)schedule->workspace_size, WORKSPACE_ALIGNMENT);
    schedule->workspace_size = at + (size_t)bytes;
    return at;
}

bool fold_schedule_make(const fold_problem *problem, fold_schedule *schedule) {
    memset(schedule, 0, sizeof *schedule);
    schedule->origin = problem->layout.origin;
    schedule->depth = 1;
    fold_problem left = *problem;
    for (bool done = fold_count(&left.layout, false) == 0; !done; schedule->pass_count++) {
        fold_pass *pass = &schedule->passes[schedule->pass_count];
        pass->threads = FOLD_THREADS;
        fold_layout lines = choose_kernel(&left, schedule->pass_count, pass);
        if (pass->blocks > INT32_MAX || pass->splits > FOLD_SPLITS_MAX) {
            return false;
        }
        schedule->depth += depth_of(pass, left.element_size);
        int64_t per_output = pass->splits * fold_count(&lines, true);
        if (per_output > 1) {
            int64_t partials = per_output * fold_count(&lines, false);
            pass->partials_at = reserve(schedule, partials * left.partial_size);
        }
        done = pass->final = per_output == 1 || pass->kernel == FOLD_WHOLE;
        if (!done) {
            left.layout = divert_to_partials(&lines, pass);
            left.element_size = left.partial_size;
        }
        set_lines(lines, pass);
    }
    return true;
}
