#include "runner/worker/dump.h"

#include "core/fields.h"
#include "core/files.h"
#include "core/memory.h"
#include "core/tensor_file.h"
#include "core/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

enum { DUMP_GIB_MAX = 1 };

typedef enum saved_part { SAVED_INPUT, SAVED_RESULT, SAVED_REFERENCE } saved_part;

static json_t *integers_to_json(const int64_t *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, json_integer(values[i]));
    }
    return list;
}

static json_t *attribute_to_json(const worker_trial *live, const assay_attribute *attribute) {
    if (attribute->kind == ASSAY_TEXT) {
        return json_string(attribute->value);
    }
    if (attribute->kind == ASSAY_ELEMENT) {
        char spelled[ELEMENT_TEXT_SIZE];
        const dtype *type = live->element_types[attribute - live->attributes];
        return json_string(element_format_input(type, attribute->value, spelled));
    }
    json_t *list = json_array();
    for (int i = 0; i < attribute->count; i++) {
        json_array_append_new(list, attribute->kind == ASSAY_REALS
                                        ? number_to_json(((const double *)attribute->value)[i])
                                        : json_integer(((const int64_t *)attribute->value)[i]));
    }
    return list;
}

/* What a tensor held before the call is read as if the call had left it there. */
static bool read_input(worker_trial *live, int handle, int64_t first, int64_t count) {
    trial_tensor *tensor = &live->tensors[handle];
    view result_layout = tensor->result_layout;
    const char *result_storage = tensor->result_storage;
    tensor->result_layout = tensor->layout;
    tensor->result_storage = trial_contents(tensor);
    bool read = trial_read(&live->face, handle, first, count, live->chunk);
    tensor->result_layout = result_layout;
    tensor->result_storage = result_storage;
    return read;
}

/* Names the file in `entry`. A reference that the family cannot give is left out. */
static bool save(worker_trial *live, int handle, saved_part part, json_t *entry, problem *why) {
    static const char *const members[] = {"file", "result", "reference"};
    const call_judge *how = live->judging;
    view layout = live->tensors[handle].layout;
    if (part == SAVED_REFERENCE && how->reference_is_wide) {
        layout.type = &dtypes[layout.type->kind == KIND_COMPLEX ? DTYPE_C128 : DTYPE_F64];
    }
    const char *name = field_text(entry, "name");
    char *file_name =
        text_format("%s%s%s%s", name, part == SAVED_INPUT ? "" : ".",
                    part == SAVED_INPUT ? "" : members[part], tensor_file_suffix(layout.type));
    char *path = text_format("%s/%s", live->dump_folder, file_name);
    whole_file file;
    bool opened = whole_file_begin(&file, path, why);
    bool read = opened;
    if (opened) {
        tensor_file_write_header(file.out, name, &layout);
    }
    trial_drop_mirrors(live);
    int64_t room = TRIAL_CHUNK_BYTES / (int64_t)layout.type->size;
    for (int64_t first = 0, total = view_count(&layout); read && first < total; first += room) {
        int64_t count = total - first < room ? total - first : room;
        read = part == SAVED_INPUT ? read_input(live, handle, first, count)
               : part == SAVED_RESULT
                   ? trial_read(&live->face, handle, first, count, live->chunk)
                   : how->reference(how->context, handle, first, count, live->chunk);
        fwrite(live->chunk, layout.type->size, read ? (size_t)count : 0, file.out);
    }
    trial_drop_mirrors(live);
    if (opened && !read) {
        problem_environment(why, "%s could not be read back", name);
    }
    bool saved = whole_file_end(&file, read, why);
    field_set_text(entry, members[part], saved ? file_name : NULL);
    free(path);
    free(file_name);
    return saved || (opened && !read && part == SAVED_REFERENCE);
}

static bool save_tensor(worker_trial *live, int handle, bool has_results, json_t *call,
                        problem *why) {
    const trial_tensor *tensor = &live->tensors[handle];
    const view *layout = &tensor->layout;
    bool is_input = tensor->role == TENSOR_INPUT;
    bool alone = (is_input ? live->call.input_count : live->call.output_count) == 1;
    json_t *entry = json_pack(
        "{so ss so so sI}", "name",
        tensor->name != NULL
            ? json_string(tensor->name)
            : json_sprintf(alone ? "%s" : "%s%d", is_input ? "input" : "output", tensor->place),
        "dtype", layout->type->name, "shape", integers_to_json(layout->shape, layout->rank),
        "strides", integers_to_json(layout->strides, layout->rank), "offset",
        (json_int_t)layout->misalignment);
    json_array_append_new(json_object_get(call, is_input ? "inputs" : "outputs"), entry);
    bool has_reference =
        live->judging != NULL && live->judging->reference != NULL && !live->decoy_planted;
    return (tensor->role == TENSOR_OUTPUT || save(live, handle, SAVED_INPUT, entry, why)) &&
           (is_input || !has_results || save(live, handle, SAVED_RESULT, entry, why)) &&
           (is_input || !has_reference || save(live, handle, SAVED_REFERENCE, entry, why));
}

/* An earlier run may have saved the same case, with other files. */
static void remove_earlier(const char *folder) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing != NULL && (entry = readdir(listing)) != NULL;) {
        if (text_ends_with(entry->d_name, ".npy") ||
            text_ends_with(entry->d_name, ".safetensors") ||
            text_equal(entry->d_name, DUMP_CALL_FILE)) {
            char *path = text_format("%s/%s", folder, entry->d_name);
            unlink(path);
            free(path);
        }
    }
    if (listing != NULL) {
        closedir(listing);
    }
}

static bool save_call(worker_trial *live, bool has_results, problem *why) {
    double bytes = 0;
    for (int i = 0; i < live->tensor_count; i++) {
        const view *layout = &live->tensors[i].layout;
        bytes += (double)view_count(layout) * (double)layout->type->size;
    }
    if (bytes > DUMP_GIB_MAX * 0x1p30) {
        return problem_set(why, "its tensors take %.1f GiB, and the limit is %d", bytes / 0x1p30,
                           DUMP_GIB_MAX);
    }
    remove_earlier(live->dump_folder);
    json_t *call = json_pack("{ss si ss s{} s[] s[]}", "format", "assay-call", "version", 1, "op",
                             live->op, "attributes", "inputs", "outputs");
    for (int i = 0; i < live->call.attribute_count; i++) {
        json_object_set_new(json_object_get(call, "attributes"), live->attributes[i].name,
                            attribute_to_json(live, &live->attributes[i]));
    }
    bool saved = folder_make(live->dump_folder, why);
    for (int i = 0; saved && i < live->tensor_count; i++) {
        saved = save_tensor(live, i, has_results, call, why);
    }
    if (saved) {
        char *path = text_format("%s/" DUMP_CALL_FILE, live->dump_folder);
        whole_file file;
        saved = whole_file_begin(&file, path, why);
        if (saved) {
            json_dumpf(call, file.out, JSON_INDENT(2));
            fputc('\n', file.out);
        }
        saved = whole_file_end(&file, saved, why);
        free(path);
    }
    json_decref(call);
    return saved;
}

/* Nothing that goes wrong here is the target's doing, so it has a verdict of its own. */
static void dump(worker_trial *live, bool has_results) {
    verdict *judged = live->face.verdict;
    verdict reading = {0};
    problem why;
    live->face.verdict = &reading;
    bool saved = save_call(live, has_results, &why);
    live->face.verdict = judged;
    verdict_free(&reading);
    verdict_note(judged, NOTE_DUMP, "%s%s",
                 saved ? "" : "not saved: ", saved ? live->dump_folder : why.text);
    live->inputs_saved = true;
}

void dump_after_failure(worker_trial *live) {
    const case_result *result = &live->face.verdict->result;
    if (live->dump_time == DUMP_AFTER_FAILURE && result->finding_count > 0 && live->target_ran &&
        live->calls > 0 && !live->device_faulted && field_text(result->notes, NOTE_DUMP) == NULL &&
        !text_equal(result_first_finding(result).kind, "input-modified")) {
        dump(live, live->has_results);
    }
}

bool dump_before_call(worker_trial *live) {
    if (live->dump_time >= DUMP_BEFORE_EACH_CALL && !live->inputs_saved) {
        dump(live, false);
    }
    return live->dump_time != DUMP_INSTEAD_OF_CALL ||
           verdict_skip(live->face.verdict, "its inputs were only saved");
}
