#include "reports/compare/comparison.h"
#include "reports/compare/load.h"
#include "tests/unit/check.h"

#include <stdlib.h>
#include <unistd.h>

static const char two_devices[] =
    "{\"format\":\"assay-record\",\"version\":1,\"planned\":2,\"targets\":["
    "{\"label\":\"t\",\"device\":{\"index\":0,\"name\":\"G\",\"uuid\":\"a\"}},"
    "{\"label\":\"t\",\"device\":{\"index\":1,\"name\":\"G\",\"uuid\":\"b\"}}]}\n"
    "{\"type\":\"result\",\"id\":\"t/x\",\"device\":0,\"status\":\"pass\",\"digest\":\"0\"}\n"
    "{\"type\":\"result\",\"id\":\"t/x\",\"device\":1,\"status\":\"pass\",\"digest\":\"1\"}\n"
    "{\"type\":\"footer\"}\n";

static void one_device_compares_with_another(void **state) {
    (void)state;
    char path[] = "/tmp/assay-snapshot-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, two_devices, sizeof two_devices - 1), sizeof two_devices - 1);
    close(file);
    snapshot first = {0};
    snapshot second = {0};
    problem why = {0};
    bool loaded =
        snapshot_load_device(&first, path, 0, &why) && snapshot_load_device(&second, path, 1, &why);
    unlink(path);
    assert_true(loaded);
    comparison compared = comparison_make(&first, &second, &(compare_rules){.same_bits = true});
    assert_int_equal(compared.count, 1);
    assert_int_equal(compared.counts[CHANGE_BITS], 1);
    assert_int_equal(comparison_outcome(&compared), OUTCOME_FINDINGS);
    assert_int_equal(json_object_size(compared.environment), 1);
    assert_non_null(json_object_get(compared.environment, "GPU uuid"));
    comparison_free(&compared);
    snapshot_free(&first);
    snapshot_free(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_device_compares_with_another)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
