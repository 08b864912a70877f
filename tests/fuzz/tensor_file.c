/* Any file is refused with a message that names it, or gives a tensor that is written and read back
 * the same. */
#include "core/tensor_file.h"

#include "core/text.h"
#include "tests/fuzz/reader.h"

#include <string.h>

static void check_round_trip(const stored_tensor *tensor, const char *path) {
    const view *layout = &tensor->layout;
    size_t bytes = (size_t)view_count(layout) * layout->type->size;
    FILE *file = fopen(path, "wb");
    require(file != NULL, "a scratch file opens", path);
    tensor_file_write_header(file, "x", layout);
    require(fwrite(tensor->elements, 1, bytes, file) == bytes && fclose(file) == 0, "it is written",
            path);
    stored_tensor again;
    problem why = {0};
    require(tensor_file_read(path, "x", true, &again, &why), "what is written is read", why.text);
    require(again.layout.type == layout->type && again.layout.rank == layout->rank &&
                memcmp(again.layout.shape, layout->shape, sizeof layout->shape) == 0 &&
                memcmp(again.elements, tensor->elements, bytes) == 0,
            "it is the same tensor", path);
    free(again.elements);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *folder = scratch_folder();
    char *path = text_format("%s/tensor", folder);
    write_file(path, data, size);
    stored_tensor tensor;
    problem why = {0};
    if (tensor_file_read(path, "x", false, &tensor, &why)) {
        check_round_trip(&tensor, path);
    } else {
        require(text_starts_with(why.text, path), "a refusal names the file", why.text);
    }
    free(tensor.elements);
    remove(path);
    remove(folder);
    free(path);
    free(folder);
    return 0;
}
