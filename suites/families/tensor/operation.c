#include "suites/families/tensor/operation.h"

#include "core/memory.h"
#include "core/number.h"
#include "suites/families/tensor/kinds.h"
#include "suites/spelling.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Keys that every row has, and the names under which the Python bridge passes other things. */
#define TAKEN_NAMES                                                                                \
    "op dtype tier host_tier out_dtype layout misalignment only in_place data values files "       \
    "strided call out prepared"

typedef struct definition_reader {
    tensor_operation *op;
    definition_fault *fault;
    problem *why;
    int key_count;
} definition_reader;

/* Both return false. */
static bool blame(const definition_reader *reader, const json_t *value) {
    *reader->fault = (definition_fault){.value = value};
    return false;
}

static bool blame_key(const definition_reader *reader, const json_t *value) {
    *reader->fault = (definition_fault){.value = value, .in_key = true};
    return false;
}

/* Takes over `made`, and gives a string that lasts as long as the operation. */
static const char *keep(tensor_operation *op, char *made) {
    json_t *kept = json_string_nocheck(made);
    json_array_append_new(op->strings, kept);
    free(made);
    return json_string_value(kept);
}

static bool check_name(const char *name, problem *why) {
    bool sound = name[0] != '\0' && !isdigit((unsigned char)name[0]) && strlen(name) < CASE_OP_SIZE;
    for (const char *at = name; *at != '\0'; at++) {
        sound = sound && (isalnum((unsigned char)*at) || *at == '_') && (unsigned char)*at < 0x80;
    }
    return sound || problem_set(why,
                                "'%.100s' cannot be a name; use up to %d letters, digits and "
                                "underscores, and start with a letter",
                                name, CASE_OP_SIZE - 1);
}

static bool check_keys(const definition_reader *reader, json_t *mapping, const char *allowed) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(mapping, key, value) {
        if (!text_has_word(allowed, key)) {
            text_unknown(reader->why, "key", key, allowed);
            return blame_key(reader, value);
        }
    }
    return true;
}

/* A scalar, or a list of them joined by `separator`. NULL if it is anything else. */
static const char *read_text(const definition_reader *reader, const json_t *value,
                             const char *separator, const char *example) {
    text joined = {0};
    bool flat = !json_is_object(value);
    for (size_t i = 0; flat && i < json_array_size(value); i++) {
        const char *item = json_string_value(json_array_get(value, i));
        flat = item != NULL;
        text_add(&joined, "%s%s", i > 0 ? separator : "", flat ? item : "");
    }
    const char *kept = keep(reader->op, text_take(&joined));
    if (!flat) {
        problem_set(reader->why, "write this as text, such as %s", example);
        blame(reader, value);
        return NULL;
    }
    return json_is_string(value) ? json_string_value(value) : kept;
}

/* A section that maps up to `most` names to something. An optional one may be absent or empty. */
static bool check_section(const definition_reader *reader, const char *section, bool required,
                          int most, const char *example) {
    json_t *written = json_object_get(reader->op->written, section);
    bool empty = written == NULL || text_equal(json_string_value(written), "") ||
                 (json_is_object(written) && json_object_size(written) == 0);
    if (empty ? required : !json_is_object(written)) {
        problem_set(reader->why, "give the operation `%s`, as in `%s: %s`", section, section,
                    example);
        return blame(reader, written);
    }
    const char *name = NULL;
    json_t *value = NULL;
    int count = 0;
    json_object_foreach(written, name, value) {
        if (!check_name(name, reader->why) ||
            (++count > most && !problem_set(reader->why, "use at most %d %s", most, section))) {
            return blame_key(reader, value);
        }
    }
    return true;
}

static bool read_dtype(const definition_reader *reader, const json_t *written, const char *name,
                       const dtype **type) {
    *type = dtype_find(name, reader->why);
    if (*type != NULL && (*type)->kind == KIND_COMPLEX) {
        *type = NULL;
        problem_set(reader->why, "formulas are over real numbers; give %s as two real tensors",
                    name);
    }
    return *type != NULL || blame(reader, written);
}

static bool read_tensor(const definition_reader *reader, json_t *written, const char *allowed,
                        formula_tensor *tensor) {
    bool long_form = json_is_object(written);
    const json_t *shape = long_form ? json_object_get(written, "shape") : written;
    if (long_form && !check_keys(reader, written, allowed)) {
        return false;
    }
    if (shape == NULL) {
        problem_set(reader->why, "give %s a `shape`, such as \"... n\"", tensor->name);
        return blame(reader, written);
    }
    tensor->shape = read_text(reader, shape, " ", "\"... n\"");
    const json_t *type = json_object_get(written, "dtype");
    if (tensor->shape == NULL || type == NULL) {
        return tensor->shape != NULL;
    }
    const char *name = read_text(reader, type, " ", "f32");
    return name != NULL && read_dtype(reader, type, name, &tensor->type);
}

static bool read_tensors(const definition_reader *reader, const char *section, const char *allowed,
                         formula_tensor *tensors, int *count) {
    const char *name = NULL;
    json_t *written = NULL;
    json_object_foreach(json_object_get(reader->op->written, section), name, written) {
        formula_tensor *tensor = &tensors[(*count)++];
        tensor->name = name;
        if (!read_tensor(reader, written, allowed, tensor)) {
            return false;
        }
        /* The domain is read once the extents are known, but the formula needs its dtype. */
        const char *domain = json_string_value(json_object_get(written, "domain"));
        if (tensor->type == NULL && domain != NULL) {
            tensor->type = strstr(domain, "index below") != NULL ? &dtypes[DTYPE_I64]
                           : text_ends_with(domain, "mask")      ? &dtypes[DTYPE_U8]
                                                                 : NULL;
        }
    }
    return true;
}

/* What the formula found wrong is in its source, or else in the entry of that name. */
static bool blame_formula(const definition_reader *reader, formula_place place) {
    static const char *const sections[] = {"inputs", "outputs", "attributes"};
    const json_t *written = reader->op->written;
    *reader->fault = (definition_fault){json_object_get(written, "formula"), .line = place.line,
                                        .column = place.column};
    for (size_t i = 0; place.line == 0 && place.name != NULL && i < COUNT_OF(sections); i++) {
        const json_t *entry = json_object_get(json_object_get(written, sections[i]), place.name);
        if (entry != NULL) {
            blame_key(reader, entry);
        }
    }
    return false;
}

static bool read_share(const definition_reader *reader, const json_t *written, double *value) {
    const char *number = written != NULL ? read_text(reader, written, " ", "1e-3") : "0";
    return (number != NULL && number_parse_real(number, value, reader->why) &&
            ((*value >= 0 && isfinite(*value)) ||
             problem_set(reader->why, "a tolerance is finite and not negative"))) ||
           blame(reader, written);
}

static bool read_tolerance(const definition_reader *reader) {
    tensor_operation *op = reader->op;
    json_t *written = json_object_get(op->written, "tolerance");
    op->by_reference = written != NULL;
    op->has_tolerance = json_object_size(written) > 0;
    if (written == NULL) {
        return true;
    }
    if (json_object_get(op->written, "formula") != NULL) {
        problem_set(reader->why, "a formula needs no `tolerance`; that is for an operation with a "
                                 "reference function in place of one");
        return blame_key(reader, written);
    }
    if (!op->has_tolerance && !text_equal(json_string_value(written), "estimated")) {
        problem_set(reader->why,
                    "write `tolerance: estimated`, or as in `tolerance: {rtol: 1e-3, atol: 1e-5}`");
        return blame(reader, written);
    }
    return check_keys(reader, written, "rtol atol") &&
           read_share(reader, json_object_get(written, "rtol"), &op->rtol) &&
           read_share(reader, json_object_get(written, "atol"), &op->atol);
}

static bool read_formula(const definition_reader *reader) {
    tensor_operation *op = reader->op;
    const json_t *source = json_object_get(op->written, "formula");
    if (!json_is_string(source) && !op->by_reference) {
        problem_set(reader->why,
                    "give the operation a `formula` as text, such as `formula: y = x / "
                    "sum(x)`; write `formula: |` above one of several lines");
        return blame(reader, source);
    }
    const char *attributes[ATTRIBUTES_MAX];
    const char *name = NULL;
    json_t *ignored = NULL;
    int attribute_count = 0;
    json_object_foreach(json_object_get(op->written, "attributes"), name, ignored) {
        attributes[attribute_count++] = name;
    }
    formula_definition definition = {
        .source = json_string_value(source),
        .inputs = op->inputs,
        .outputs = op->outputs,
        .input_count = op->input_count,
        .output_count = op->output_count,
        .attributes = attributes,
        .attribute_count = attribute_count,
    };
    formula_place place = {0};
    op->read = formula_read(&definition, &place, reader->why);
    return op->read != NULL || blame_formula(reader, place);
}

static const table_key *add_key(definition_reader *reader, table_key key) {
    reader->op->keys[reader->key_count] = key;
    return &reader->op->keys[reader->key_count++];
}

static bool check_free(const definition_reader *reader, const char *name, const char *what) {
    tensor_operation *op = reader->op;
    op->offset_key = text_equal(name, "offset") ? "misalignment" : op->offset_key;
    return !(text_has_word(TAKEN_NAMES, name) || (op->batched && text_equal(name, "batch"))) ||
           problem_set(reader->why,
                       "'%s' has a meaning of its own in a row or a call; give the %s "
                       "another name",
                       name, what);
}

static bool add_extent_keys(definition_reader *reader) {
    tensor_operation *op = reader->op;
    for (int i = 0; i < op->input_count; i++) {
        op->batched = op->batched || formula_input_is_batched(op->read, i);
    }
    for (int i = 0; i < op->output_count; i++) {
        op->batched = op->batched || formula_output_is_batched(op->read, i);
    }
    text names = {0};
    text_add(&names, "values files");
    if (op->batched) {
        add_key(reader, (table_key){"batch", KEY_SHAPE, .help = "the leading axes"});
        text_add(&names, " batch");
    }
    bool sound = formula_extent_count(op->read) <= EXTENTS_MAX ||
                 problem_set(reader->why, "name at most %d extents", EXTENTS_MAX);
    for (int i = 0; sound && i < formula_extent_count(op->read); i++) {
        const char *name = formula_extent_name(op->read, i);
        sound = check_name(name, reader->why) && check_free(reader, name, "extent");
        op->extents[op->extent_count++] = extent_rule_for(name);
        add_key(reader, (table_key){name, KEY_COUNT, .help = "an extent"});
        text_add(&names, " %s", name);
    }
    op->face.size_keys = keep(op, text_take(&names));
    return sound || blame(reader, json_object_get(op->written, "inputs"));
}

static key_type attribute_type(const char *fallback) {
    problem ignored;
    bool flag = false;
    const char *digits = fallback + (fallback[0] == '-' || fallback[0] == '+');
    if (digits[0] != '\0' && digits[strspn(digits, "0123456789_")] == '\0') {
        return KEY_SIGNED;
    }
    return number_parse_flag(fallback, &flag, &ignored) ? KEY_FLAG : KEY_REAL;
}

/* A value that is likely to be as lawful as the default, and to show if it is ignored. */
static char *another_value(const operation_attribute *attribute) {
    const table_key *key = attribute->key;
    double usual = strtod(key->fallback, NULL);
    if (key->type == KEY_FLAG) {
        return text_copy(text_equal(key->fallback, "true") ? "false" : "true");
    }
    if (attribute->counts) {
        return text_format("%.0f", usual < 0x1p53 ? usual + 1 : usual - 1);
    }
    return text_format("%.3g", usual == 0 || !isfinite(usual) ? 0.125
                               : fabs(usual) < 1e-3           ? copysign(0.01, usual)
                                                              : 0.75 * usual);
}

static bool add_other(const definition_reader *reader, operation_attribute *attribute,
                      const char *written) {
    char *settled = spelling_settle(attribute->key, written, reader->why);
    bool sound = settled != NULL;
    if (sound) {
        json_array_append_new(attribute->others, json_string(settled));
    }
    free(settled);
    return sound;
}

static bool read_others(const definition_reader *reader, operation_attribute *attribute,
                        const json_t *sweep) {
    attribute->others = json_array();
    if (sweep == NULL) {
        char *another = another_value(attribute);
        bool sound = add_other(reader, attribute, another);
        free(another);
        return sound;
    }
    size_t count = json_is_array(sweep) ? json_array_size(sweep) : 1;
    bool sound = count <= 4 || problem_set(reader->why, "sweep at most 4 values here, and give "
                                                        "others rows of their own");
    for (size_t i = 0; sound && i < count; i++) {
        const char *value =
            json_string_value(json_is_array(sweep) ? json_array_get(sweep, i) : sweep);
        sound = add_other(reader, attribute, value != NULL ? value : "");
    }
    return sound || blame(reader, sweep);
}

static bool read_attribute(definition_reader *reader, const char *name, json_t *written) {
    tensor_operation *op = reader->op;
    const json_t *fallback =
        json_is_object(written) ? json_object_get(written, "default") : written;
    if (!check_free(reader, name, "attribute")) {
        return blame_key(reader, written);
    }
    if (!check_keys(reader, written, "default sweep whole")) {
        return false;
    }
    if (!json_is_string(fallback)) {
        problem_set(reader->why,
                    "give %s one default, as in `%s: 0.5` or `%s: {default: 0.5, "
                    "sweep: [0, 2]}`",
                    name, name, name);
        return blame(reader, written);
    }
    table_key key = {name, attribute_type(json_string_value(fallback)), .help = "an attribute"};
    char *settled = spelling_settle(&key, json_string_value(fallback), reader->why);
    if (settled == NULL) {
        problem_prefix(reader->why, "the default of %s must be a number, true or false: ", name);
        return blame(reader, fallback);
    }
    key.fallback = keep(op, settled);
    operation_attribute *added = &op->attributes[op->attribute_count++];
    added->counts = key.type == KEY_SIGNED;
    const json_t *whole = json_object_get(written, "whole");
    bool only_whole = false;
    if (whole != NULL &&
        (!number_parse_flag(json_is_string(whole) ? json_string_value(whole) : "", &only_whole,
                            reader->why) ||
         (only_whole && !added->counts &&
          !problem_set(reader->why, "the default of %s is not written as a whole number", name)))) {
        return blame(reader, whole);
    }
    if (added->counts && !only_whole) {
        key.type = KEY_REAL;
        key.fallback = keep(op, spelling_settle(&key, key.fallback, reader->why));
    }
    added->key = add_key(reader, key);
    return read_others(reader, added, json_object_get(written, "sweep"));
}

static bool read_attributes(definition_reader *reader) {
    const char *name = NULL;
    json_t *written = NULL;
    json_object_foreach(json_object_get(reader->op->written, "attributes"), name, written) {
        if (!read_attribute(reader, name, written)) {
            return false;
        }
    }
    return true;
}

static bool read_domains(const definition_reader *reader) {
    tensor_operation *op = reader->op;
    for (int i = 0; i < op->input_count; i++) {
        const json_t *input =
            json_object_get(json_object_get(op->written, "inputs"), op->inputs[i].name);
        const json_t *written = json_object_get(input, "domain");
        const char *phrase = written != NULL ? read_text(reader, written, " ", "positive") : "any";
        if (phrase == NULL || !domain_read(&op->domains[i], phrase, op->keys, reader->why)) {
            return blame(reader, written);
        }
    }
    return true;
}

static bool read_extent_rules(const definition_reader *reader) {
    tensor_operation *op = reader->op;
    const char *name = NULL;
    json_t *written = NULL;
    json_object_foreach(json_object_get(op->written, "extents"), name, written) {
        int extent = 0;
        while (extent < op->extent_count && !text_equal(op->extents[extent].name, name)) {
            extent++;
        }
        if (extent == op->extent_count) {
            const char *names =
                op->face.size_keys + strlen(op->batched ? "values files batch" : "values files");
            text_unknown(reader->why, "extent", name, names + strspn(names, " "));
            return blame_key(reader, written);
        }
        const char *phrases = read_text(reader, written, ",", "multiple of 8");
        if (phrases == NULL ||
            !extent_rule_read(&op->extents[extent], phrases, op->keys, reader->why)) {
            return blame(reader, written);
        }
    }
    return true;
}

static bool read_dtypes(const definition_reader *reader) {
    const json_t *written = json_object_get(reader->op->written, "dtypes");
    const char *names =
        written != NULL ? read_text(reader, written, " ", "[bf16, f32]") : "f16 bf16 f32 f64";
    bool sound = names != NULL;
    for (const char *at = names; sound; at += strspn(at, " ,")) {
        const dtype *type = NULL;
        char *name = text_format("%.*s", (int)strcspn(at, " ,"), at);
        sound = read_dtype(reader, written, name, &type);
        at += strlen(name);
        free(name);
        if (sound) {
            reader->op->has_dtype[type->id] = true;
        }
        if (*at == '\0') {
            break;
        }
    }
    return sound;
}

static void add_shared_keys(definition_reader *reader) {
    const table_key shared[] = {
        {"out_dtype", KEY_DTYPE, NULL, NULL, "of the outputs that state no dtype of their own"},
        {"layout", KEY_WORD, "row", TENSOR_LAYOUTS, "how the tensors lie in memory"},
        {reader->op->offset_key, KEY_COUNT, "0", NULL, "elements from a 256-byte boundary"},
        {"only", KEY_TEXT, NULL, NULL, "the one tensor that has the layout and the offset"},
        {"in_place", KEY_FLAG, "false", NULL, "the first output is the first input's memory"},
        {"data", KEY_WORD, "normal", TENSOR_DATA_KINDS, "the kind of data"},
        {"values", KEY_DATA, NULL, NULL, "the elements of the first input"},
        {"files", KEY_FILES, NULL, NULL, ".npy or .safetensors files, by the name of the input"},
    };
    _Static_assert(1 + EXTENTS_MAX + ATTRIBUTES_MAX + COUNT_OF(shared) <= CASE_KEYS_MAX,
                   "a case has room for all of an operation's keys");
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        add_key(reader, shared[i]);
    }
}

static bool read_definition(definition_reader *reader) {
    tensor_operation *op = reader->op;
    if (!json_is_object(op->written)) {
        return problem_set(reader->why, "give the operation `inputs`, `outputs` and a `formula`, "
                                        "indented under its name");
    }
    return check_keys(reader, op->written,
                      "inputs outputs attributes extents dtypes formula tolerance") &&
           check_section(reader, "inputs", true, TENSOR_INPUTS_MAX, "{x: \"... n\", w: n}") &&
           check_section(reader, "outputs", true, TENSOR_OUTPUTS_MAX, "{y: \"... n\"}") &&
           check_section(reader, "attributes", false, ATTRIBUTES_MAX, "{eps: 1e-6}") &&
           check_section(reader, "extents", false, EXTENTS_MAX, "{n: multiple of 8}") &&
           read_tensors(reader, "inputs", "shape dtype domain", op->inputs, &op->input_count) &&
           read_tensors(reader, "outputs", "shape dtype", op->outputs, &op->output_count) &&
           read_tolerance(reader) && read_formula(reader) && add_extent_keys(reader) &&
           read_attributes(reader) && read_domains(reader) && read_extent_rules(reader) &&
           read_dtypes(reader);
}

static void release(family *defined) {
    tensor_operation *op = (tensor_operation *)defined;
    for (int i = 0; i < op->attribute_count; i++) {
        json_decref(op->attributes[i].others);
    }
    if (op->read != NULL) {
        formula_free(op->read);
    }
    json_decref(op->written);
    json_decref(op->strings);
    free(op);
}

family *operation_define(const family *base, const char *name, const json_t *definition,
                         definition_fault *fault, problem *why) {
    tensor_operation *op = memory_array(1, sizeof *op);
    op->face = *base;
    op->written = json_incref((json_t *)definition);
    op->strings = json_array();
    op->offset_key = "offset";
    definition_reader reader = {op, fault, why, 0};
    if (!check_name(name, why) || !read_definition(&reader)) {
        release(&op->face);
        return NULL;
    }
    add_shared_keys(&reader);
    op->face.operations = keep(op, text_copy(name));
    op->face.definition = keep(op, json_dumps(definition, JSON_COMPACT));
    if (op->by_reference) {
        op->face.notice = keep(
            op, text_format("%s is held to a reference function: its tolerance was %s, not derived",
                            name,
                            op->has_tolerance ? "given for normal data and otherwise estimated"
                                              : "estimated"));
    }
    op->face.keys = op->keys;
    op->face.release = release;
    return &op->face;
}
