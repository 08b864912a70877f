/* A plain C target: the sum of floats, kept in a double.
 *
 *     cc -shared -fPIC -I../include sum_host.c -o sum_host.so
 *     assay run reduce --target ./sum_host.so
 */
#include <assay/target.h>

static assay_status supports(assay_call *call) {
    if (!assay_op_is(call, "reduce.sum") || !assay_dtype_is(call->inputs, ASSAY_FLOAT, 32)) {
        return ASSAY_UNSUPPORTED;
    }
    return assay_promise(call, "accumulator=f64 deterministic=yes");
}

static assay_status run(assay_call *call) {
    const assay_attribute *init = assay_attribute_find(call, "init");
    const float *values = call->inputs[0].data;
    int64_t count = assay_element_count(call->inputs);
    double total = init != NULL ? *(const float *)init->value : 0;
    for (int64_t i = 0; i < count; i++) {
        total += values[i];
    }
    *(float *)call->outputs[0].data = (float)total;
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target target = {
        .size = sizeof target,
        .abi = ASSAY_ABI,
        .name = "my-sum",
        .version = "1.0",
        .memory = ASSAY_HOST,
        .families = "reduce",
        .attributes = "init", /* cases with any other option, such as axes, are skipped */
        .supports = supports,
        .run = run,
    };
    return &target;
}
