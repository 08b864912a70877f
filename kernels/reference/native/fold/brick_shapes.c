/* Chooses the axes that a brick reduces, and its size. */
#include "kernels/reference/native/fold/schedule.h"

/* Memory serves shorter runs slowly, and a block with less to do spends its time setting up. */
enum { RUN_BYTES_MIN = 256, BRICK_BYTES_MIN = FOLD_SLAB_BYTES / 3 };

typedef struct brick_choice {
    fold_brick brick;
    fold_layout line;   /* the reduced axes, as the kernel's table wants them */
    fold_layout others; /* which number the lines */
    int64_t length;
    int64_t bytes;
} brick_choice;

static void add_inner(fold_brick *brick, int side, const fold_axis *axis, int64_t lines_below) {
    brick->lines_below[side] = fold_small_divisor_of(lines_below);
    brick->line_gaps[side] = (uint32_t)((axis->extent - 1) * axis->step.source);
    brick->slab_size = (uint32_t)(axis->extent * axis->step.source);
    brick->slab_lines = (uint32_t)lines_below;
}

static void add_outer(fold_brick *brick, int side, const fold_axis *axis) {
    if (side == 0) {
        brick->stretch_slabs = axis->step.source / brick->slab_size;
        brick->stretch_step = axis->extent * axis->step.source;
        brick->run_step = axis->step.source;
        brick->first_runs = fold_small_divisor_of(axis->extent);
    } else {
        brick->stretches = fold_divisor_of(axis->step.source / brick->stretch_step);
        brick->stretch_gap = (axis->extent - 1) * axis->step.source;
        brick->run_gap = axis->step.source - brick->stretch_step;
    }
    brick->runs *= (uint32_t)axis->extent;
}

/* Takes the axes in the mask `chosen`, of which those from `split` on are outer. */
static bool take_axes(const fold_problem *problem, unsigned chosen, int split, brick_choice *made) {
    const fold_layout *layout = &problem->layout;
    fold_brick *brick = &made->brick;
    brick->size = brick->stretch_slabs = fold_count(layout, true) * fold_count(layout, false);
    brick->stretches = fold_divisor_of(1);
    brick->first_runs = fold_small_divisor_of(1);
    brick->runs = brick->slab_size = brick->slab_lines = 1;
    made->length = 1;
    int sides[2] = {0, 0};
    int64_t last_index = 0;
    for (int i = 0; i < layout->rank; i++) {
        const fold_axis *axis = &layout->axes[i];
        if ((chosen >> i & 1) == 0) {
            made->others.axes[made->others.rank++] = *axis;
            continue;
        }
        int side = sides[i >= split]++;
        int64_t lines_below = axis->step.source / made->length;
        made->length *= axis->extent;
        last_index += (axis->extent - 1) * axis->step.index;
        if (!axis->reduced || side == FOLD_BRICK_SIDES || made->length > FOLD_BRICK_LINE_MAX ||
            last_index > UINT32_MAX ||
            (i < split && axis->extent * axis->step.source > FOLD_SLAB_BYTES)) {
            return false;
        }
        if (i < split) {
            add_inner(brick, side, axis, lines_below);
            brick->stretch_slabs = brick->size / brick->slab_size;
        } else {
            add_outer(brick, side, axis);
        }
        made->line.axes[made->line.rank++] = *axis;
    }
    return true;
}

static bool set_size(const fold_problem *problem, brick_choice *made) {
    fold_brick *brick = &made->brick;
    int64_t slab_bytes = (int64_t)brick->slab_size * problem->element_size;
    /* A run may start anywhere in its first packet. */
    int64_t lead = FOLD_PACKET_BYTES - problem->element_size;
    int64_t room = (int64_t)FOLD_SLAB_BYTES / FOLD_PACKET_BYTES / brick->runs * FOLD_PACKET_BYTES;
    int64_t most = (room - lead) / slab_bytes;
    /* Whole rounds of the block's threads, where a brick has lines for several. */
    int64_t rounds = most * brick->slab_lines / FOLD_THREADS;
    int64_t even = rounds * FOLD_THREADS / brick->slab_lines;
    most = 4 * even >= 3 * most ? even : most;
    if (most <= 0) {
        return false;
    }
    brick->in_stretch = fold_divisor_of(divide_up(brick->stretch_slabs, most));
    brick->slabs = (uint32_t)divide_up(brick->stretch_slabs, brick->in_stretch.value);
    int64_t run_bytes = brick->slabs * slab_bytes;
    brick->packets = fold_small_divisor_of(divide_up(run_bytes + lead, FOLD_PACKET_BYTES));
    made->bytes = run_bytes * brick->runs;
    return run_bytes >= RUN_BYTES_MIN && made->bytes >= BRICK_BYTES_MIN;
}

/* `destination` becomes the step in shared memory, and `source` is kept where it changes the run. A
 * thread must meet its elements by rising index. */
static fold_space table_of(const fold_problem *problem, brick_choice *made) {
    fold_layout *line = &made->line;
    int64_t run_step =
        (int64_t)made->brick.packets.value * FOLD_PACKET_BYTES / problem->element_size;
    for (int i = 0; i < line->rank; i++) {
        fold_axis axis = line->axes[i];
        bool outer = axis.step.source >= made->brick.slab_size;
        axis.step.destination = outer ? run_step : axis.step.source;
        axis.step.source = outer ? axis.step.source : 0;
        run_step *= outer ? axis.extent : 1;
        int at = i;
        for (; at > 0 && line->axes[at - 1].step.index > axis.step.index; at--) {
            line->axes[at] = line->axes[at - 1];
        }
        line->axes[at] = axis;
    }
    return fold_space_of(line);
}

bool fold_shape_bricks(const fold_problem *problem, int64_t to_beat, fold_layout *others,
                       fold_pass *pass) {
    const fold_layout *layout = &problem->layout;
    brick_choice best = {.length = to_beat, .bytes = INT64_MAX};
    unsigned reduced = 0;
    for (int i = 0; i < layout->rank; i++) {
        reduced |= (unsigned)layout->axes[i].reduced << i;
    }
    for (unsigned chosen = reduced; chosen > 0; chosen = (chosen - 1) & reduced) {
        for (int split = 0; split <= layout->rank; split++) {
            brick_choice made = {0};
            if ((split == 0 || (chosen >> (split - 1) & 1) != 0) &&
                take_axes(problem, chosen, split, &made) && set_size(problem, &made) &&
                (made.length > best.length ||
                 (made.length == best.length && 4 * made.bytes / 3 > best.bytes))) {
                best = made;
            }
        }
    }
    if (best.length == to_beat) {
        return false;
    }
    int64_t lines = (int64_t)best.brick.slabs * best.brick.slab_lines;
    uint32_t lanes = (uint32_t)power_of_two(FOLD_THREADS / lines / 2 + 1, FOLD_WARP);
    *others = best.others;
    pass->kernel = FOLD_BRICKS;
    pass->brick = best.brick;
    uintptr_t begin = problem->address + (uintptr_t)(layout->origin.source * problem->element_size);
    uintptr_t end = begin + (uintptr_t)(best.brick.size * problem->element_size);
    int64_t per_packet = FOLD_PACKET_BYTES / problem->element_size;
    pass->brick.first_safe = begin % FOLD_PACKET_BYTES == 0 ? 0 : per_packet;
    pass->brick.last_safe = best.brick.size - fold_brick_run(&best.brick, best.brick.runs - 1) -
                            (end % FOLD_PACKET_BYTES == 0 ? 0 : per_packet);
    pass->line = table_of(problem, &best);
    pass->along = (fold_axis){.extent = best.length, .reduced = true};
    pass->tile = (fold_tile){(uint32_t)lines, lanes, true, fold_small_divisor_of(lanes)};
    uint32_t starts[FOLD_WARP];
    for (uint32_t lane = 0; lane < FOLD_WARP; lane++) {
        starts[lane] = fold_brick_line(&best.brick, lane / lanes);
    }
    pass->padded = fold_needs_padding(starts, problem->element_size);
    pass->blocks = best.brick.size / best.brick.runs / best.brick.slab_size /
                   best.brick.stretch_slabs * best.brick.in_stretch.value;
    pass->chunk = best.length;
    pass->splits = 1;
    return true;
}
