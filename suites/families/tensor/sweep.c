#include "suites/families/tensor/sweep.h"

#include "core/memory.h"
#include "suites/families/tensor/kinds.h"
#include "suites/families/tensor/sizing.h"

#include <math.h>

/* Both sides of every vector, warp and block. */
static const int64_t edges[] = {1,    2,    3,    4,    5,    7,    8,    9,    15,   16,  17,
                                24,   31,   32,   33,   48,   63,   64,   65,   80,   96,  100,
                                127,  128,  129,  192,  255,  256,  257,  384,  511,  512, 513,
                                1000, 1023, 1024, 1025, 2047, 2048, 2049, 4095, 4096, 4097};

/* The hidden and feed-forward widths of well-known models, and then their vocabularies. */
static const int64_t widths[] = {768,   1280,  1536,  2560,   2880,   3072,  3584,  5120,
                                 7168,  8192,  11008, 12288,  14336,  16384, 28672, 32000,
                                 32768, 50257, 65536, 128256, 151936, 262144};

/* Past the reach of shared memory, of 16 bits, and of 65535 blocks. */
static const int64_t long_rows[] = {8191, 8193, 16385, 32771, 65539, 131075, 1048579};

/* What an extent gets while another is varied, unless it has usual values of its own. */
static const int64_t modest[] = {5, 33, 8, 3, 17, 64, 6};

enum {
    /* The loads (sizing.h) to which cases are cut, and those that a standard tier takes. */
    SMALL = 1 << 13,
    MEDIUM = 1 << 16,
    HOST_LOAD = (1 << 20) + 2,
    GPU_LOAD = 1 << 26
};

#define FULL_LOAD 0x1p35

/* A case that is only ON_HOST stands in there for a larger one that is ON_GPU. */
typedef enum sweep_reach { IN_SMOKE, EVERYWHERE, ON_HOST, ON_GPU, IN_FULL } sweep_reach;

/* Some cases that differ only in dtype. */
typedef struct sweep_entry {
    wanted_sizes sizes;
    sweep_reach reach;
    const char *settings[3][2]; /* keys and their values; a NULL value unsets */
    bool one_dtype;             /* the narrower of the two main ones, and f16 unless it is large */
} sweep_entry;

typedef struct sweeping {
    const tensor_operation *op;
    sweep_taker *take;
    void *context;
    const dtype *main[2];  /* these get every case, and the other dtypes a share; may be equal */
    int rows[EXTENTS_MAX]; /* the extents that stand for a row's length, in turn */
    int row_count;
    size_t turn;
    int given;
} sweeping;

/* A row's length is an extent that the formula sums along and that may be long. */
static void choose_rows(sweeping *state) {
    const tensor_operation *op = state->op;
    int best = 0;
    for (int i = 0; i < op->extent_count; i++) {
        int standing = 2 * (op->extents[i].usual_count == 0) + formula_reduces_extent(op->read, i);
        state->row_count = standing > best ? 0 : state->row_count;
        best = standing > best ? standing : best;
        state->rows[state->row_count] = i;
        state->row_count += standing == best;
    }
}

static void choose_dtypes(sweeping *state) {
    static const dtype_id favoured[] = {DTYPE_F32, DTYPE_BF16, DTYPE_F16};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(favoured) && count < 2; i++) {
        if (state->op->has_dtype[favoured[i]]) {
            state->main[count++] = &dtypes[favoured[i]];
        }
    }
    for (int id = 0; count == 0; id++) {
        state->main[0] = &dtypes[id];
        count += state->op->has_dtype[id];
    }
    state->main[1] = state->main[count - 1];
}

static wanted_sizes along(sweeping *state, int focus, int64_t length, int64_t batch, double most) {
    wanted_sizes sizes = {
        .batch = batch, .focus = focus, .keeps_batch = state->op->extent_count <= 1, .most = most};
    state->turn++;
    for (int i = 0; i < state->op->extent_count; i++) {
        const extent_rule *rule = &state->op->extents[i];
        /* Mixed by hash, so that no two lists keep step. */
        uint64_t pick = data_word(state->turn, i + 1);
        sizes.extents[i] = i == focus              ? length
                           : rule->usual_count > 0 ? rule->usual[pick % (size_t)rule->usual_count]
                                                   : modest[pick % COUNT_OF(modest)];
    }
    return sizes;
}

/* Without a batch, the rows are counted by the first other extent that may be long. */
static wanted_sizes rows_of(sweeping *state, int64_t batch, int64_t length, double most) {
    const tensor_operation *op = state->op;
    int focus = state->row_count > 0 ? state->rows[state->turn % (size_t)state->row_count] : -1;
    wanted_sizes sizes = along(state, focus, length, batch, most);
    for (int i = 0; !op->batched && i < op->extent_count; i++) {
        if (i != focus && op->extents[i].usual_count == 0) {
            sizes.extents[i] = batch;
            break;
        }
    }
    return sizes;
}

static tier tier_for(sweep_reach reach, sweep_reach here, bool small_enough) {
    return reach == IN_SMOKE && small_enough                        ? TIER_SMOKE
           : (reach <= EVERYWHERE || reach == here) && small_enough ? TIER_STANDARD
                                                                    : TIER_FULL;
}

/* The other dtypes share most code with the main ones, and f64 needs MPFR: so a standard tier has
 * only some of their cases. */
static sweep_reach reach_of_other(const sweeping *state, const dtype *type, double load) {
    uint64_t pick = data_word(state->turn, 0) % 8;
    if (type->id == DTYPE_F64) {
        return pick < 2 && load <= 400 ? EVERYWHERE : pick < 2 && load <= 1500 ? ON_GPU : IN_FULL;
    }
    return pick < 3 && load <= SMALL        ? EVERYWHERE
           : pick < 3 && load <= 4 * MEDIUM ? ON_GPU
                                            : IN_FULL;
}

static void add(sweeping *state, sweep_entry entry) {
    test_case made = {.family = &state->op->face, .type = state->main[0]};
    snprintf(made.op, sizeof made.op, "%s", state->op->face.operations);
    /* An attribute may bear on the shapes; the other keys need them. */
    for (int i = 0; i < state->op->attribute_count; i++) {
        if (text_equal(entry.settings[0][0], state->op->attributes[i].key->name)) {
            case_set(&made, entry.settings[0][0], "%s", entry.settings[0][1]);
        }
    }
    double load = sizes_choose(&made, entry.sizes);
    for (size_t i = 0; i < COUNT_OF(entry.settings) && entry.settings[i][0] != NULL; i++) {
        if (entry.settings[i][1] != NULL) {
            case_set(&made, entry.settings[i][0], "%s", entry.settings[i][1]);
        } else {
            case_unset(&made, entry.settings[i][0]);
        }
    }
    /* The first goes even if it does not fit, so that a formula that fits nowhere is told why. */
    bool wanted = (load >= 0 && load <= FULL_LOAD) || state->given == 0;
    for (int id = 0; wanted && id < DTYPE_COUNT && state->given < SWEEP_CASES_MAX; id++) {
        const dtype *type = &dtypes[id];
        bool is_main = type == state->main[0] || type == state->main[1];
        /* Many kernels take f16 alone, so it has all but the large cases. */
        bool is_small_f16 = id == DTYPE_F16 && entry.reach <= EVERYWHERE;
        sweep_reach reach = is_main        ? entry.reach
                            : is_small_f16 ? EVERYWHERE
                                           : reach_of_other(state, type, load);
        reach = reach > entry.reach ? reach : entry.reach;
        bool is_narrow = type == state->main[1] || is_small_f16;
        if (!state->op->has_dtype[id] || (entry.one_dtype && !is_narrow) ||
            (!is_main && reach == IN_FULL && load > MEDIUM)) {
            continue;
        }
        test_case copy = case_copy(&made);
        copy.type = type;
        state->given++;
        state->take(state->context, &copy, tier_for(reach, ON_GPU, load <= GPU_LOAD),
                    tier_for(reach, ON_HOST, load <= HOST_LOAD));
    }
    case_free(&made);
}

/* With several extents, each gets a share of a list, and all get its landmarks. */
static bool is_due(const sweeping *state, int extent, size_t place, int64_t length) {
    const extent_rule *rule = &state->op->extents[extent];
    int sharers = (state->op->extent_count + 1) / 2;
    if (rule->usual_count > 0 && length > LONGEST_USUAL) {
        return false;
    }
    return ((int)place + extent) % sharers == 0 || length == 1 || length == 96 || length == 129 ||
           length == 4097 || length == 65539;
}

static void sweep_lengths(sweeping *state, int extent) {
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        if (is_due(state, extent, i, edges[i])) {
            int64_t batch = edges[i] < 64 ? 9 : edges[i] < 1000 ? 3 : 2;
            add(state, (sweep_entry){along(state, extent, edges[i], batch, SMALL + 2),
                                     .reach = EVERYWHERE});
        }
    }
    for (size_t i = 0; i < COUNT_OF(long_rows); i++) {
        if (is_due(state, extent, i, long_rows[i])) {
            add(state, (sweep_entry){along(state, extent, long_rows[i],
                                           long_rows[i] < 20000 ? 2 : 1, 2 * SMALL + 2),
                                     .reach = long_rows[i] < 100000 ? EVERYWHERE : ON_GPU,
                                     .one_dtype = long_rows[i] > 1000000});
        }
    }
    const extent_rule *rule = &state->op->extents[extent];
    for (int i = 0; i < rule->usual_count; i++) {
        add(state,
            (sweep_entry){along(state, extent, rule->usual[i], 2, SMALL), .reach = EVERYWHERE});
    }
}

static void sweep_widths(sweeping *state) {
    /* With several extents a long row costs several times as much. */
    int64_t longest_on_host = state->op->extent_count > 1 ? 4096 : 16384;
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        int64_t width = widths[i];
        bool on_host = width <= longest_on_host || (width == 50257 && state->op->extent_count <= 1);
        if (on_host || width > 50257) {
            add(state,
                (sweep_entry){rows_of(state, on_host ? 2 : 5, width, SMALL),
                              on_host ? EVERYWHERE : ON_GPU,
                              .one_dtype = width > 8192 && width != 50257 && width != 128256});
        }
        /* A kernel that is specialised for a width meets every kind of data there. */
        add(state, (sweep_entry){rows_of(state, 16, width, 1 << 20),
                                 width > 50257 ? IN_FULL : ON_GPU, .settings = {{"data", "mixed"}},
                                 .one_dtype = i % 2 == 1 || width > 16384});
    }
}

/* Several extents at once, on either side of the sizes of tiles. */
static wanted_sizes tiles(sweeping *state) {
    static const int64_t sides[] = {65, 129, 33, 64, 128, 70, 17, 200, 1, 31};
    wanted_sizes sizes = along(state, -1, 0, 1 + (int64_t)(state->turn % 2), 2 * MEDIUM);
    for (int i = 0; i < state->op->extent_count; i++) {
        if (state->op->extents[i].usual_count == 0) {
            sizes.extents[i] = sides[data_word(~state->turn, i) % COUNT_OF(sides)];
        }
    }
    return sizes;
}

static void sweep_data(sweeping *state) {
    const tensor_operation *op = state->op;
    bool takes_specials = false;
    for (int i = 0; i < op->input_count; i++) {
        takes_specials |= op->domains[i].kind == DOMAIN_ANY || op->domains[i].kind == DOMAIN_MASK;
    }
    for (int kind = DATA_EXACT; kind < DATA_MIXED && (takes_specials || kind < DATA_MASKED);
         kind++) {
        /* Short rows have the tightest bounds. The last is longer than a block. */
        static const int64_t shapes[][2] = {{140, 3}, {28, 33}, {5, 1203}};
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            add(state, (sweep_entry){rows_of(state, shapes[i][0], shapes[i][1], SMALL),
                                     i == 1 && kind % 3 == 1 ? IN_SMOKE : EVERYWHERE,
                                     .settings = {{"data", data_kind_name(kind)}}});
        }
    }
    static const int64_t mixed[][2] = {{32, 128}, {16, 1024}, {12, 4104}, {6, 16392}};
    for (size_t i = 0; i < COUNT_OF(mixed); i++) {
        bool costly = op->extent_count > 1 && i == COUNT_OF(mixed) - 1;
        add(state, (sweep_entry){rows_of(state, mixed[i][0], mixed[i][1], 4 * SMALL),
                                 costly ? ON_GPU : EVERYWHERE, .settings = {{"data", "mixed"}}});
    }
    /* Triton's blocks reach 65536 elements, and a whole one must be masked. */
    if (takes_specials && op->extent_count == 1) {
        add(state, (sweep_entry){rows_of(state, 7, 80000, 1 << 20), ON_GPU,
                                 .settings = {{"data", "masked"}}, .one_dtype = true});
    }
}

static void sweep_attributes(sweeping *state) {
    const tensor_operation *op = state->op;
    for (int i = 0; i < op->attribute_count; i++) {
        const char *name = op->attributes[i].key->name;
        for (size_t k = 0; k < json_array_size(op->attributes[i].others); k++) {
            const char *value = json_string_value(json_array_get(op->attributes[i].others, k));
            add(state, (sweep_entry){rows_of(state, 40, 7, SMALL), EVERYWHERE,
                                     .settings = {{name, value}}});
            add(state, (sweep_entry){rows_of(state, 32, 64, SMALL), EVERYWHERE,
                                     .settings = {{name, value}, {"data", "mixed"}}});
            add(state, (sweep_entry){rows_of(state, 2, 4099, SMALL + 8), EVERYWHERE,
                                     .settings = {{name, value}}});
            for (int n = 0; op->extent_count > 1 && n < 6 / op->attribute_count; n++) {
                add(state, (sweep_entry){tiles(state), EVERYWHERE, .settings = {{name, value}}});
            }
        }
    }
}

/* A kernel may take one tensor's strides or alignment for those of all. */
static void sweep_each_tensor(sweeping *state) {
    const tensor_operation *op = state->op;
    for (int i = 0; i < op->input_count + op->output_count; i++) {
        bool is_input = i < op->input_count;
        const char *name = (is_input ? op->inputs[i] : op->outputs[i - op->input_count]).name;
        const char *const settings[][2] = {
            {op->offset_key, "1"}, {"layout", "pitched"}, {"layout", "stepped"}};
        for (int k = 0; k < (is_input && op->input_count > 1 ? 3 : 2); k++) {
            add(state,
                (sweep_entry){rows_of(state, 3, 256, SMALL), EVERYWHERE,
                              .settings = {{settings[k][0], settings[k][1]}, {"only", name}}});
        }
    }
}

static void sweep_memory(sweeping *state) {
    static const char *const layouts[] = {"pitched", "transposed", "stepped", "broadcast",
                                          "reversed"};
    static const int64_t lengths[] = {33, 64, 2056};
    const tensor_operation *op = state->op;
    const char *axes = op->batched ? "batch" : NULL;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        int64_t length = lengths[i];
        for (size_t k = 0; k < COUNT_OF(layouts); k++) {
            if (i != 1 || k < 2) {
                add(state, (sweep_entry){rows_of(state, 3, length, SMALL), EVERYWHERE,
                                         .settings = {{"layout", layouts[k]}},
                                         .one_dtype = i == 2 && k > 1});
            }
        }
        add(state, (sweep_entry){rows_of(state, 3, length, SMALL), EVERYWHERE,
                                 .settings = {{op->offset_key, i == 0 ? "3" : "1"}}});
        add(state, (sweep_entry){rows_of(state, 3, length, SMALL), EVERYWHERE,
                                 .settings = {{"in_place", "true"}}});
    }
    add(state, (sweep_entry){rows_of(state, 3, 1024, SMALL), EVERYWHERE,
                             .settings = {{op->offset_key, "4"}}});
    add(state, (sweep_entry){rows_of(state, 6, 40, SMALL), EVERYWHERE,
                             .settings = {{"layout", "permuted"}, {axes, "2x3"}}});
    add(state, (sweep_entry){rows_of(state, 6, 40, SMALL), EVERYWHERE,
                             .settings = {{"layout", "pitched"}, {axes, "3x2"}}});
    add(state, (sweep_entry){rows_of(state, 300, 4096, 1 << 21), ON_GPU,
                             .settings = {{"in_place", "true"}}});
    if (op->batched) {
        add(state, (sweep_entry){rows_of(state, 30, 33, SMALL), EVERYWHERE,
                                 .settings = {{"batch", "2x3x5"}}});
        add(state, (sweep_entry){rows_of(state, 1, 100, SMALL), EVERYWHERE,
                                 .settings = {{"batch", NULL}}});
    }
    /* A wider output shows what rounding to 16 bits would hide. */
    for (int i = 0; state->main[1]->size < 4 && state->main[1]->kind == KIND_FLOAT && i < 2; i++) {
        add(state,
            (sweep_entry){rows_of(state, i == 0 ? 257 : 3, i == 0 ? 70 : 1025, MEDIUM), EVERYWHERE,
                          .settings = {{"out_dtype", "f32"}, {"data", i == 0 ? "wide" : "normal"}},
                          .one_dtype = true});
    }
}

/* Many rows: past a block of them, past a grid's 65535, past 65535 blocks of them, and in the full
 * tier past what 31 and 32 bits can index. */
static void sweep_batches(sweeping *state) {
    static const struct {
        int64_t batch, length;
        sweep_reach reach;
        bool one_dtype, in_place;
    } shapes[] = {
        {1, 1, .reach = EVERYWHERE},
        {1, 4096, .reach = EVERYWHERE},
        {255, 16, .reach = EVERYWHERE},
        {257, 40, .reach = EVERYWHERE},
        {1031, 8, .reach = EVERYWHERE},
        {65539, 2, .reach = EVERYWHERE},
        {133, 1024, .reach = ON_GPU},
        {1025, 768, .reach = ON_GPU},
        {65539, 33, .reach = ON_GPU},
        {2097155, 2, .reach = ON_GPU, .one_dtype = true},
        {8388613, 1, .reach = IN_FULL, .one_dtype = true},
        {1, 16777219, .reach = IN_FULL},
        {67108869, 3, .reach = IN_FULL},
        {16800, 128256, .reach = IN_FULL, .one_dtype = true},
        {1048583, 4096, .reach = IN_FULL, .one_dtype = true, .in_place = true},
        {2147483659, 1, .reach = IN_FULL, .one_dtype = true},
        {1, 2147483659, .reach = IN_FULL, .one_dtype = true},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        double elements = (double)shapes[i].batch * (double)shapes[i].length;
        wanted_sizes sizes =
            rows_of(state, shapes[i].batch, shapes[i].length, fmax(elements, SMALL));
        sizes.keeps_batch = true;
        add(state, (sweep_entry){sizes, shapes[i].reach,
                                 .settings = {{"in_place", shapes[i].in_place ? "true" : NULL}},
                                 .one_dtype = shapes[i].one_dtype});
    }
}

/* A kernel for long rows is another kernel, which must meet hostile data, layouts and attributes
 * again. */
static void sweep_long_crossings(sweeping *state) {
    const tensor_operation *op = state->op;
    static const char *const crossed[][2] = {{"layout", "pitched"}, {"in_place", "true"}};
    for (size_t i = 0; i < COUNT_OF(crossed); i++) {
        add(state, (sweep_entry){rows_of(state, 2, 16392, 4 * SMALL + 16), EVERYWHERE,
                                 .settings = {{crossed[i][0], crossed[i][1]}}});
    }
    for (int i = 0; i < op->attribute_count; i++) {
        const char *name = op->attributes[i].key->name;
        const char *value = json_string_value(json_array_get(op->attributes[i].others, 0));
        for (int64_t length = 1203; value != NULL && length < 1 << 16; length *= 32) {
            add(state, (sweep_entry){rows_of(state, length < SMALL ? 4 : 2, length, MEDIUM),
                                     EVERYWHERE, .settings = {{name, value}}});
        }
    }
    if (op->extent_count == 1) {
        add(state, (sweep_entry){rows_of(state, 8, 8200, HOST_LOAD), EVERYWHERE,
                                 .settings = {{"data", "masked"}}});
    }
}

/* One extent long and the others 1, as when a model decodes a token. */
static void sweep_lone_extents(sweeping *state) {
    const tensor_operation *op = state->op;
    for (int focus = 0; op->extent_count > 1 && focus < op->extent_count; focus++) {
        wanted_sizes sizes = along(state, focus, 4099, 1, 4 * MEDIUM);
        for (int i = 0; i < op->extent_count; i++) {
            sizes.extents[i] = i != focus && op->extents[i].usual_count == 0 ? 1 : sizes.extents[i];
        }
        if (op->extents[focus].usual_count == 0) {
            add(state, (sweep_entry){sizes, .reach = EVERYWHERE});
        }
    }
}

static void sweep_large_on_host(sweeping *state) {
    static const int64_t shapes[][2] = {{2, 128256}, {2, 152064}, {257, 2048}, {524289, 2}};
    for (size_t i = 0; state->op->extent_count <= 1 && i < COUNT_OF(shapes); i++) {
        add(state, (sweep_entry){rows_of(state, shapes[i][0], shapes[i][1], HOST_LOAD), ON_HOST,
                                 .one_dtype = true});
    }
}

static void sweep_timed(sweeping *state) {
    static const int64_t shapes[][2] = {{16, 4096}, {4096, 4096}, {65536, 128}, {32, 128256}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        wanted_sizes sizes =
            rows_of(state, shapes[i][0], shapes[i][1], (double)(shapes[i][0] * shapes[i][1]));
        for (int k = 0; k < state->op->extent_count; k++) {
            const extent_rule *rule = &state->op->extents[k];
            bool is_set = k == sizes.focus || sizes.extents[k] == shapes[i][0];
            sizes.extents[k] = is_set                  ? sizes.extents[k]
                               : rule->usual_count > 0 ? rule->usual[0]
                                                       : 4096;
        }
        add(state, (sweep_entry){sizes, i == 0 ? IN_SMOKE : ON_GPU, .one_dtype = i != 1});
    }
}

void tensor_sweep(const family *defined, bool timed, sweep_taker *take, void *context) {
    sweeping state = {.op = (const tensor_operation *)defined, .take = take, .context = context};
    choose_rows(&state);
    choose_dtypes(&state);
    sweep_timed(&state);
    if (timed) {
        return;
    }
    sweep_batches(&state);
    sweep_data(&state);
    sweep_memory(&state);
    sweep_each_tensor(&state);
    for (int i = 0; state.op->extent_count > 1 && i < 10; i++) {
        add(&state, (sweep_entry){tiles(&state), .reach = EVERYWHERE});
    }
    sweep_attributes(&state);
    sweep_widths(&state);
    for (int i = 0; i < state.op->extent_count; i++) {
        sweep_lengths(&state, i);
    }
    sweep_long_crossings(&state);
    sweep_lone_extents(&state);
    sweep_large_on_host(&state);
}
