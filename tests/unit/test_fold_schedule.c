/* native's launch schedules, carried out on the CPU and held against a plain walk over the indices.
 */
#include "tests/unit/check.h"

/* The scheduler is part of a plugin, and there is no library of it to link in every build. */
// NOLINTBEGIN(bugprone-suspicious-include)
#include "kernels/reference/native/fold/brick_shapes.c"
#include "kernels/reference/native/fold/layout.c"
#include "kernels/reference/native/fold/schedule.c"
#include "kernels/reference/native/fold/shapes.c"
// NOLINTEND(bugprone-suspicious-include)

enum { RANK_MAX = FOLD_TENSOR_RANK_MAX, KERNELS = FOLD_GENERAL + 1 };

enum { LARGE_DEVICE = 132, SMALL_DEVICE = 2 };

static int occupancy(fold_kernel kernel, int threads) {
    return kernel == FOLD_SLABS ? 5 : threads > FOLD_THREADS ? 2 : 4;
}

typedef struct example {
    int rank;
    int64_t shape[RANK_MAX];
    int64_t strides[RANK_MAX];
    unsigned reduced; /* a bit for each axis */
    bool indexed;
    int element_size;
    int64_t offset;
    int multiprocessors;
} example;

/* Stands for a result: it changes if any element is lost, doubled or given another index. */
typedef uint64_t checksum;

static checksum checksum_of(int64_t source, int64_t index) {
    uint64_t mixed =
        ((uint64_t)source * 0x9e3779b97f4a7c15U + (uint64_t)index) * 0xbf58476d1ce4e5b9U;
    return (mixed ^ mixed >> 29) * 0x94d049bb133111ebU + 1;
}

static bool reduces(const example *asked, int axis) {
    return (asked->reduced >> axis & 1) != 0;
}

static fold_problem problem_of(example *asked) {
    int64_t axes[RANK_MAX];
    int64_t shape[RANK_MAX];
    int64_t strides[RANK_MAX];
    assay_attribute attribute = {.name = "axes", .value = axes};
    assay_tensor input = {.ndim = asked->rank, .shape = asked->shape, .strides = asked->strides};
    assay_tensor output = {.shape = shape, .strides = strides};
    for (int i = 0; i < asked->rank; i++) {
        if (reduces(asked, i)) {
            axes[attribute.count++] = i;
        } else {
            shape[output.ndim++] = asked->shape[i];
        }
    }
    for (int i = output.ndim - 1; i >= 0; i--) {
        strides[i] = i == output.ndim - 1 ? 1 : strides[i + 1] * shape[i + 1];
    }
    assay_call call = {
        .inputs = &input, .outputs = &output, .attributes = &attribute, .attribute_count = 1};
    return (fold_problem){fold_layout_of(&call, asked->indexed),
                          (uintptr_t)(asked->offset * asked->element_size),
                          asked->element_size,
                          sizeof(checksum),
                          asked->multiprocessors,
                          occupancy};
}

static void walk(const example *asked, int axis, fold_place place, checksum *outputs) {
    if (axis == asked->rank) {
        outputs[place.destination] += checksum_of(place.source, asked->indexed ? place.index : 0);
        return;
    }
    for (int64_t i = 0; i < asked->shape[axis]; i++) {
        fold_place next = place;
        next.source += i * asked->strides[axis];
        int64_t *counter = reduces(asked, axis) ? &next.index : &next.destination;
        *counter = *counter * asked->shape[axis] + i;
        walk(asked, axis + 1, next, outputs);
    }
}

static fold_place place_of_line(const fold_pass *pass, int64_t line) {
    if (!fold_spans_columns(pass)) {
        return fold_locate(&pass->lines, line);
    }
    fold_place outer = fold_locate(&pass->lines, line / pass->across.extent);
    return fold_advance(outer, &pass->across.step, line % pass->across.extent);
}

/* Finds each element as the kernel does: by its place in shared memory, and the run put there. */
static void carry_out_bricks(const fold_pass *pass, int element_size, int64_t origin,
                             checksum *results) {
    const fold_brick *brick = &pass->brick;
    int64_t pitch = (int64_t)brick->packets.value * FOLD_PACKET_BYTES / element_size;
    assert_true(brick->runs * pitch * element_size <= FOLD_SLAB_BYTES);
    for (int64_t block = 0; block < pass->blocks; block++) {
        fold_brick_site site = fold_brick_site_of(brick, block);
        for (uint32_t line = 0; line < site.slabs * brick->slab_lines; line++) {
            fold_place start = fold_locate(&pass->lines, site.first_line + line);
            for (int64_t at = 0, index = 0; at < pass->line.count; at++) {
                fold_place within = fold_locate(&pass->line, at);
                int64_t staged = fold_brick_line(brick, line) + within.destination;
                assert_true(within.index >= index &&
                            staged % pitch < (int64_t)site.slabs * brick->slab_size &&
                            fold_brick_run(brick, staged / pitch) == within.source);
                index = within.index;
                results[start.destination] += checksum_of(
                    origin + site.corner + within.source + staged % pitch, start.index + index);
            }
        }
    }
}

/* `partials` is NULL in the first pass. */
static void carry_out(const fold_pass *pass, int64_t origin, const checksum *partials,
                      checksum *results) {
    int64_t lines = pass->lines.count * (fold_spans_columns(pass) ? pass->across.extent : 1);
    for (int64_t line = 0; line < lines; line++) {
        fold_place start = place_of_line(pass, line);
        if (pass->kernel == FOLD_SLABS) {
            int64_t inner = pass->inner.value;
            start.source = line / inner * inner * pass->along.extent + line % inner;
        }
        bool general = pass->kernel == FOLD_GENERAL;
        for (int64_t number = 0; number < (general ? pass->line.count : pass->along.extent);
             number++) {
            int64_t at = number % pass->along.extent;
            fold_place within = general ? fold_locate(&pass->line, at) : (fold_place){0};
            fold_place place = fold_advance(fold_advance(start, &within, 1), &pass->along.step,
                                            general ? number / pass->along.extent : at);
            results[start.destination + at / pass->chunk * pass->split_step] +=
                partials != NULL ? partials[place.source]
                                 : checksum_of(origin + place.source, place.index);
        }
    }
}

/* Every address that the column kernel takes for granted, in its first two tiles. */
static void check_column_slots(const fold_problem *problem, const fold_pass *pass) {
    int64_t count = slots_per_thread(problem);
    int64_t width = pass->tile.width;
    assert_true(width * pass->tile.height <= FOLD_THREADS * count);
    assert_true(pass->tiles.value * width >= pass->across.extent);
    assert_int_equal(pass->blocks, pass->tiles.value * pass->lines.count);
    assert_true(pass->kernel != FOLD_SHEARED_COLUMNS ||
                (width <= (FOLD_WARP - 1) * count && pass->tile.height % count == 0));
    bool packed = pass->kernel == FOLD_PACKED_COLUMNS;
    int64_t together = packed || pass->kernel == FOLD_SHIFTED_COLUMNS ? count
                       : pass->kernel == FOLD_UNALIGNED_COLUMNS       ? FOLD_WARP * count
                                                                      : 1;
    int64_t first =
        (int64_t)problem->address / problem->element_size + problem->layout.origin.source;
    int64_t previous = 0;
    for (int64_t slot = 0; slot < width * pass->tile.height; slot++) {
        int64_t offset =
            slot / width * pass->along.step.source + slot % width * pass->across.step.source;
        assert_true(slot % together == 0 || offset == previous + 1);
        assert_true(!packed || (first + offset - slot) % count == 0);
        previous = offset;
    }
    assert_true(!packed || pass->tile.height * pass->along.step.source % count == 0);
}

static void check_launch(const fold_problem *problem, const fold_pass *pass) {
    assert_true(pass->splits * pass->chunk >= pass->along.extent);
    assert_true(pass->splits == 1 || (pass->splits - 1) * pass->chunk < pass->along.extent);
    assert_true(pass->kernel == FOLD_GENERAL || pass->kernel == FOLD_WHOLE ||
                pass->chunk <= INT32_MAX);
    assert_true(pass->line.count <= FOLD_GENERAL_LOADS * pass->along.extent);
    if (fold_spans_columns(pass)) {
        check_column_slots(problem, pass);
        return;
    }
    if (pass->kernel == FOLD_BRICKS) {
        assert_true(pass->blocks * pass->tile.width >= pass->lines.count);
        return;
    }
    assert_int_equal(pass->blocks, divide_up(pass->lines.count, pass->tile.width));
    if (pass->kernel == FOLD_SLABS) {
        assert_true(pass->tile.width * pass->along.extent * problem->element_size <=
                    FOLD_SLAB_BYTES);
        assert_int_equal(pass->tile.width % pass->inner.value, 0);
    } else {
        assert_int_equal(pass->tile.width * pass->tile.height, pass->threads);
    }
}

static fold_schedule checked_schedule(example *asked) {
    fold_problem problem = problem_of(asked);
    fold_schedule schedule;
    assert_true(fold_schedule_make(&problem, &schedule));
    for (int i = 0; i < schedule.pass_count; i++) {
        check_launch(&problem, &schedule.passes[i]);
        assert_int_equal(schedule.passes[i].final, i == schedule.pass_count - 1);
    }
    return schedule;
}

static void check_results(const example *asked, const fold_schedule *schedule) {
    size_t count = 1;
    for (int i = 0; i < asked->rank; i++) {
        count *= reduces(asked, i) ? 1 : (size_t)asked->shape[i];
    }
    checksum *wanted = test_calloc(count, sizeof *wanted);
    checksum *got = test_calloc(count, sizeof *got);
    checksum *workspace = test_calloc(schedule->workspace_size, 1);
    walk(asked, 0, (fold_place){0}, wanted);
    checksum *partials = NULL;
    for (int i = 0; i < schedule->pass_count; i++) {
        const fold_pass *pass = &schedule->passes[i];
        checksum *results = pass->final ? got + schedule->origin.destination
                                        : workspace + pass->partials_at / sizeof *workspace;
        if (pass->kernel == FOLD_BRICKS) {
            carry_out_bricks(pass, asked->element_size, schedule->origin.source, results);
        } else {
            carry_out(pass, schedule->origin.source, partials, results);
        }
        partials = results;
    }
    assert_memory_equal(got, wanted, count * sizeof *got);
    test_free(wanted);
    test_free(got);
    test_free(workspace);
}

static int64_t below(unsigned short *seed, int64_t limit) {
    return nrand48(seed) % limit;
}

/* Any order of axes, and now and then a gap, a reversal or a broadcast. */
static void draw_strides(unsigned short *seed, example *drawn) {
    int order[RANK_MAX] = {0};
    for (int i = 0; i < drawn->rank; i++) {
        int other = (int)below(seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    int64_t stride = 1;
    for (int i = 0; i < drawn->rank; i++) {
        int64_t twist = below(seed, 16);
        stride += twist == 0 ? 1 + below(seed, 8) : 0;
        drawn->strides[order[i]] = twist == 1 ? -stride : twist == 2 ? 0 : stride;
        stride *= twist == 2 ? 1 : drawn->shape[order[i]];
    }
}

static example draw_example(unsigned short *seed, int bits) {
    example drawn = {
        .rank = 1 + (int)below(seed, below(seed, 4) == 0 ? RANK_MAX : 3),
        .indexed = below(seed, 2) == 0,
        .element_size = 1 << below(seed, 5),
        .offset = below(seed, 2) * below(seed, 16),
        .multiprocessors = below(seed, 2) == 0 ? LARGE_DEVICE : SMALL_DEVICE,
    };
    drawn.reduced = 1 + (unsigned)below(seed, (1 << drawn.rank) - 1);
    for (int i = 0; i < drawn.rank; i++) {
        int share = i == drawn.rank - 1 ? bits : (int)below(seed, bits + 1);
        int64_t power = INT64_C(1) << share;
        drawn.shape[i] =
            below(seed, 60) == 0 ? 0 : power - below(seed, 2) * below(seed, power / 2 + 1);
        bits -= share;
    }
    draw_strides(seed, &drawn);
    return drawn;
}

static example draw_narrow_matrix(unsigned short *seed) {
    int64_t columns = 200 + below(seed, 1000);
    return (example){.rank = 2,
                     .shape = {150 + below(seed, 200), columns},
                     .strides = {columns, 1},
                     .reduced = 1,
                     .indexed = true,
                     .element_size = 2,
                     .multiprocessors = SMALL_DEVICE};
}

/* Dense in either order, with short reduced axes between the kept ones. */
static example draw_short_axes(unsigned short *seed) {
    example drawn = {.rank = 3 + (int)below(seed, 5),
                     .reduced = 0x55U << below(seed, 2),
                     .indexed = below(seed, 2) == 0,
                     .element_size = 1 << below(seed, 4),
                     .multiprocessors = LARGE_DEVICE};
    int longest = (int)below(seed, drawn.rank);
    int64_t count = 1;
    for (int i = 0; i < drawn.rank; i++) {
        drawn.shape[i] = i == longest ? 1 : 2 + below(seed, 6);
        count *= drawn.shape[i];
    }
    drawn.shape[longest] = 2 + (20000 + below(seed, 40000)) / count;
    bool backwards = below(seed, 2) == 0;
    count = 1;
    for (int i = 0; i < drawn.rank; i++) {
        int axis = backwards ? drawn.rank - 1 - i : i;
        drawn.strides[axis] = count;
        count *= drawn.shape[axis];
    }
    return drawn;
}

static void each_element_reaches_its_output_once_with_its_index(void **state) {
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    int uses[KERNELS] = {0};
    int later_passes = 0;
    for (int round = 0; round < 1500; round++) {
        example drawn = round % 50 == 0  ? draw_narrow_matrix(seed)
                        : round % 7 == 0 ? draw_short_axes(seed)
                                         : draw_example(seed, round % 18);
        fold_schedule schedule = checked_schedule(&drawn);
        check_results(&drawn, &schedule);
        uses[schedule.passes[0].kernel] += schedule.pass_count > 0;
        later_passes += schedule.pass_count > 1;
    }
    for (int kernel = 0; kernel < KERNELS; kernel++) {
        assert_true(uses[kernel] >= 10);
    }
    assert_true(later_passes >= 10);
}

static void huge_tensors_fit_the_kernels_limits(void **state) {
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    for (int round = 0; round < 5000; round++) {
        example drawn = draw_example(seed, 18 + round % 18);
        checked_schedule(&drawn);
    }
}

static void every_large_dense_matrix_fills_the_device_with_a_fast_kernel(void **state) {
    (void)state;
    const int64_t elements = INT64_C(1) << 27;
    for (int64_t columns = 2; columns <= elements / 2; columns += columns / 8 + 1) {
        for (int variant = 0; variant < 6; variant++) {
            example matrix = {.rank = 2,
                              .shape = {elements / columns, columns},
                              .strides = {columns, 1},
                              .reduced = 1 + variant % 2,
                              .element_size = 2 << variant / 2,
                              .multiprocessors = LARGE_DEVICE};
            fold_schedule schedule = checked_schedule(&matrix);
            const fold_pass *pass = &schedule.passes[0];
            assert_true(pass->kernel != FOLD_GENERAL && pass->kernel != FOLD_STRIDED_COLUMNS);
            assert_true(2 * pass->blocks * pass->splits >=
                        (int64_t)LARGE_DEVICE * occupancy(pass->kernel, pass->threads));
            assert_true(schedule.workspace_size <= (size_t)(elements * matrix.element_size / 16));
        }
    }
}

static void divisors_agree_with_division(void **state) {
    (void)state;
    for (int64_t value = 1; value < INT64_MAX / 2; value += value / 64 + 1) {
        fold_divisor divisor = fold_divisor_of(value);
        const int64_t numbers[] = {0, value - 1, value, INT64_MAX / value * value - 1, INT64_MAX};
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
            assert_int_equal(fold_divide(numbers[i], &divisor), numbers[i] / value);
        }
    }
    for (uint32_t value = 1; value <= FOLD_SLAB_BYTES; value++) {
        for (uint32_t edge = value; edge <= 2 * FOLD_SLAB_BYTES; edge += value) {
            assert_int_equal(fold_small_divide(edge - 1, fold_small_divisor_of(value)),
                             edge / value - 1);
            assert_int_equal(fold_small_divide(edge, fold_small_divisor_of(value)), edge / value);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_element_reaches_its_output_once_with_its_index),
        cmocka_unit_test(huge_tensors_fit_the_kernels_limits),
        cmocka_unit_test(every_large_dense_matrix_fills_the_device_with_a_fast_kernel),
        cmocka_unit_test(divisors_agree_with_division),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
