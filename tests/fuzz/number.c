/* Any text is refused with a message, or gives a value that is written and read back unchanged. */
#include "core/number.h"
#include "core/element.h"
#include "core/memory.h"
#include "core/text.h"
#include "tests/fuzz/reader.h"

#include <math.h>
#include <string.h>

static void check_real(const char *source) {
    problem why = {0};
    double value = 0;
    double again = 0;
    char written[NUMBER_TEXT_SIZE];
    if (!number_parse_real(source, &value, &why)) {
        require(why.text[0] != '\0', "a refusal has a message", source);
        return;
    }
    require(number_parse_real(number_format_real(value, written), &again, &why),
            "a written real is read", written);
    require(isnan(value) ? isnan(again) : again == value && !signbit(again) == !signbit(value),
            "a real reads back", source);
}

static void check_count(const char *source) {
    problem why = {0};
    int64_t count = 0;
    double real = 0;
    if (!number_parse_count(source, &count, &why)) {
        require(why.text[0] != '\0', "a refusal has a message", source);
        return;
    }
    require(count >= 0, "a count is not negative", source);
    require(!number_parse_real(source, &real, &why) || real == (double)count,
            "a count means the same as a real", source);
}

static void check_element(const dtype *type, const char *source) {
    problem why = {0};
    element value;
    char written[ELEMENT_TEXT_SIZE];
    char again[ELEMENT_TEXT_SIZE];
    if (!element_parse(type, source, &value, &why)) {
        require(why.text[0] != '\0', "a refusal has a message", source);
        return;
    }
    require(element_parse(type, element_format(type, &value, written), &value, &why),
            "a written element is read", written);
    require(text_equal(element_format(type, &value, again), written), "an element reads back",
            source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *source = memory_array(size + 1, 1);
    memcpy(source, data, size);
    check_real(source);
    check_count(source);
    for (int id = 0; id < DTYPE_COUNT; id++) {
        check_element(&dtypes[id], source);
    }
    free(source);
    return 0;
}
