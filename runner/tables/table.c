#include "runner/tables/table.h"

#include "core/memory.h"
#include "core/text.h"
#include "runner/tables/row.h"

#include <stdlib.h>

typedef struct loading loading;
typedef bool row_visitor(loading *load, const row *swept, problem *why);

struct loading {
    case_list *list;
    const char *suite;
    const document *file;
    row_visitor *visit;
    json_t *with_rows; /* the names of the defined operations that rows have named so far */
    size_t defined;    /* cases so far, repeats included */
};

static bool count_row(loading *load, const row *swept, problem *why) {
    double cases = swept->combinations * (swept->is_outline ? SWEEP_CASES_MAX : 1);
    load->list->expanded += cases;
    load->list->data_bytes += cases * swept->data_bytes;
    if (load->list->expanded > CASES_MAX) {
        return document_refuse(
            swept->file, swept->written, why,
            "with this row's %.0f cases the run is over the limit of %d; shorten "
            "its lists, or split the run",
            cases, CASES_MAX);
    }
    return load->list->data_bytes <= CASE_DATA_MAX ||
           document_refuse(swept->file, swept->written, why,
                           "with this row the cases' values are over the limit of %d MiB; sweep "
                           "fewer keys over them",
                           CASE_DATA_MAX >> 20);
}

static tier lower(tier left, tier right) {
    return left < right ? left : right;
}

static tier higher(tier left, tier right) {
    return left > right ? left : right;
}

static void note_sharer(case_list *list, const char *name, const char *suite) {
    if (json_object_get(list->sharers, name) == NULL) {
        json_object_set_new(list->sharers, name, json_object());
    }
    char *valid = text_valid_utf8(suite);
    json_object_set_new(json_object_get(list->sharers, name), valid, json_null());
    free(valid);
}

/* Takes over `made`. A repeat keeps the smaller tiers, and any `expect`, which is not in the name.
 */
static void add_case(loading *load, test_case *made, tier gpu_tier, tier host_tier) {
    case_list *list = load->list;
    char *name = case_name(made);
    const json_t *place = json_object_get(list->places, name);
    if (place == NULL) {
        json_object_set_new(list->places, name, json_integer((json_int_t)list->count));
        list->cases = memory_grow(list->cases, list->count, sizeof *list->cases);
        list->cases[list->count++] = (listed_case){*made, name, load->suite, gpu_tier, host_tier};
        return;
    }
    listed_case *earlier = &list->cases[json_integer_value(place)];
    if (earlier->suite != load->suite) {
        note_sharer(list, name, earlier->suite);
        note_sharer(list, name, load->suite);
    }
    /* A replay names one suite, which must have the case in the run's tier. */
    if (gpu_tier < earlier->gpu_tier || host_tier < earlier->host_tier) {
        earlier->suite = load->suite;
    }
    earlier->gpu_tier = lower(earlier->gpu_tier, gpu_tier);
    earlier->host_tier = lower(earlier->host_tier, host_tier);
    for (size_t i = 0; i < CASE_KEYS_MAX; i++) {
        if (earlier->subject.settings[i] == NULL) {
            earlier->subject.settings[i] = text_copy(made->settings[i]);
        }
    }
    case_free(made);
    free(name);
}

/* One row on its way to cases. */
typedef struct expansion {
    loading *load;
    const row *swept;
    size_t combination;
    bool bad;
    problem *why;
} expansion;

static void take_case(void *context, test_case *made, tier on_gpu, tier on_host) {
    expansion *state = context;
    const row *swept = state->swept;
    settlement settled =
        state->bad ? CASE_BAD : row_apply(swept, state->combination, made, state->why);
    state->bad = settled == CASE_BAD;
    if (settled == CASE_SETTLED) {
        add_case(state->load, made, higher(on_gpu, swept->gpu_tier),
                 higher(on_host, swept->host_tier));
        state->load->defined++;
    } else {
        case_free(made);
    }
}

static bool expand_row(loading *load, const row *swept, problem *why) {
    const family *of = swept->of;
    expansion state = {.load = load, .swept = swept, .why = why};
    for (; !state.bad && state.combination < (size_t)swept->combinations; state.combination++) {
        if (swept->is_outline) {
            of->sweep(of, load->list->timed, take_case, &state);
        } else {
            take_case(&state, &(test_case){.family = of}, TIER_SMOKE, TIER_SMOKE);
        }
    }
    return !state.bad;
}

static const family *read_heading(const document *file, const node *root, problem *why) {
    const char *name = NULL;
    if (!document_check_version(file, root, TABLE_VERSION, why) ||
        !document_check_keys(file, root, "a table", "version family define operations cases",
                             why) ||
        !document_scalar(file, root, "family", &name, why)) {
        return NULL;
    }
    const node *rows = node_get(root, "cases");
    bool no_rows =
        rows == NULL || rows->kind == NODE_EMPTY || (rows->kind == NODE_LIST && rows->count == 0);
    bool sound = no_rows ? node_get(root, "operations") != NULL : rows->kind == NODE_LIST;
    if (name == NULL || !sound) {
        document_refuse(file, name != NULL && rows != NULL ? rows : root, why, "%s",
                        name == NULL && node_get(root, "operations") != NULL
                            ? "a table with `operations` needs `family: tensor`"
                            : "a table needs `family: NAME`, and `cases:` with rows such as "
                              "`- {op: sum, dtype: f32, size: 8}`");
        return NULL;
    }
    const family *of = family_find(name, why);
    if (of == NULL) {
        document_locate(file, node_get(root, "family"), why);
    }
    return of;
}

static bool visit_row(loading *load, const node *written, const family *of, problem *why) {
    row swept;
    bool sound = row_read(&swept, load->file, written, of, why) && load->visit(load, &swept, why);
    row_free(&swept);
    return sound;
}

static bool visit_operation(loading *load, const node *written, const family *base,
                            const node *name, problem *why) {
    definition_list *all = &load->list->definitions;
    defined_operation *found = definitions_find(all, load->file->path, base, name->scalar, why);
    if (found == NULL || !definitions_use(all, found, why)) {
        return document_locate(load->file, name, why);
    }
    json_object_set_new(load->with_rows, found->of->operations, json_null());
    return visit_row(load, written, found->of, why);
}

/* Defined operations differ in their keys, so the row is read once for each that it names. */
static bool visit_operations(loading *load, const node *written, const family *base, problem *why) {
    const node *op = node_get(written, "op");
    node names = {0};
    bool sound = op == NULL || document_flatten(load->file, op, "op", &names, why);
    if (sound && names.count == 0) {
        sound = document_refuse(load->file, written, why,
                                "a row needs `op`, as in `- {op: softmax, dtype: f32, n: 33}`");
    }
    for (size_t i = 0; sound && i < names.count; i++) {
        sound = visit_operation(load, written, base, names.items[i], why);
    }
    free(names.items);
    return sound;
}

/* A row that gave no case leaves in `why` the reason for its last combination. */
static bool gave_cases(const loading *load, size_t before) {
    return load->visit != expand_row || load->defined > before;
}

typedef bool table_visitor(loading *load, const node *root, const family *of, problem *why);

static bool read_definitions(loading *load, const node *root, const family *of, problem *why) {
    return definitions_read(&load->list->definitions, load->file, root, of, why);
}

static bool visit_rows(loading *load, const node *root, const family *of, problem *why) {
    const node *rows = node_get(root, "cases");
    bool sound = true;
    for (size_t i = 0; sound && rows != NULL && i < rows->count; i++) {
        size_t before = load->defined;
        sound =
            (of->define != NULL ? visit_operations : visit_row)(load, rows->items[i], of, why) &&
            gave_cases(load, before);
    }
    return sound;
}

/* An operation that no row of its file names is taken as having a row with no keys. */
static bool visit_rowless(loading *load, const node *root, const family *of, problem *why) {
    const node *operations = node_get(root, "operations");
    bool sound = true;
    for (size_t i = 0; sound && operations != NULL && i < operations->count; i += 2) {
        const node *name = operations->items[i];
        size_t before = load->defined;
        sound = json_object_get(load->with_rows, name->scalar) != NULL ||
                (visit_operation(load, &(node){.kind = NODE_MAPPING, .line = name->line}, of, name,
                                 why) &&
                 gave_cases(load, before));
    }
    return sound;
}

static bool visit_tables(loading *load, table_visitor *visit, problem *why) {
    const document *file = load->file;
    bool sound =
        file->roots.count > 0 ||
        document_refuse(file, NULL, why, "the table is empty; give it `family:` and `cases:`");
    for (size_t i = 0; sound && i < file->roots.count; i++) {
        const family *of = read_heading(file, file->roots.items[i], why);
        sound = of != NULL && visit(load, file->roots.items[i], of, why);
    }
    return sound;
}

static bool visit_file(loading *load, row_visitor *visit, problem *why) {
    load->visit = visit;
    load->with_rows = json_object();
    bool sound = visit_tables(load, visit_rows, why) && visit_tables(load, visit_rowless, why);
    json_decref(load->with_rows);
    return sound;
}

bool table_load(case_list *list, const char *path, const char *suite, problem *why) {
    if (list->places == NULL) {
        list->places = json_object();
        list->sharers = json_object();
    }
    document file;
    loading load = {.list = list, .suite = suite, .file = &file};
    /* Counting first refuses a runaway sweep before any of it is made. */
    bool loaded = document_read(&file, path, TABLE_BYTES_MAX, why) &&
                  visit_tables(&load, read_definitions, why) && visit_file(&load, count_row, why) &&
                  visit_file(&load, expand_row, why);
    document_free(&file);
    return loaded;
}

void case_list_free(case_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        case_free(&list->cases[i].subject);
        free(list->cases[i].name);
    }
    free(list->cases);
    json_decref(list->places);
    json_decref(list->sharers);
    definitions_free(&list->definitions);
    *list = (case_list){0};
}
