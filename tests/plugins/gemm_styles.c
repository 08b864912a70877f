/* A user's matrix product of real dense tensors, in the arithmetic that `style=NAME` chooses. */
#include "kernels/common/float_codec.h"
#include "kernels/common/gemm.h"

#include <math.h>
#include <stdlib.h>

static const assay_dtype wide = {ASSAY_FLOAT, 64, 1};

typedef struct gemm_style {
    const char *options;
    int operand_bits;
    int sum_bits;
    bool truncates;
    int64_t splits;
} gemm_style;

static const gemm_style styles[] = {
    {"style=plain", 24, 24, false, 1},     {"style=truncating", 24, 24, true, 1},
    {"style=split", 24, 24, false, 7},     {"style=14-bits", 24, 14, true, 1},
    {"style=tf32", 11, 24, true, 1},       {"style=bf16-operands", 8, 24, false, 1},
    {"style=f16-sums", 11, 11, false, 1},  {"style=one-wrong", 24, 24, false, 1},
    {"style=adds-last", 24, 24, false, 1},
};

static double narrow(const gemm_style *style, double value, int bits) {
    int exponent = 0;
    double units = ldexp(frexp(value, &exponent), bits);
    return ldexp(style->truncates ? trunc(units) : rint(units), exponent - bits);
}

static double load(const gemm_matrix *matrix, int64_t item, int64_t row, int64_t column) {
    float_codec from = float_codec_of(matrix->type);
    float_codec to = float_codec_of(wide);
    uint64_t bits = 0;
    double value = 0;
    memcpy(&bits, gemm_element(matrix, item, row, column), matrix->type.bits / 8U);
    bits = float_convert(&from, &to, bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double output_at(const gemm_style *style, const gemm *product, int64_t item, int64_t row,
                        int64_t column) {
    double total = product->beta == 0 ? 0 : product->beta * load(&product->out, item, row, column);
    for (int64_t split = 0; split < style->splits; split++) {
        double sum = 0;
        for (int64_t l = split; l < product->a.columns; l += style->splits) {
            double term = narrow(style, load(&product->a, item, row, l), style->operand_bits) *
                          narrow(style, load(&product->b, item, l, column), style->operand_bits);
            sum = narrow(style, sum + narrow(style, term, style->sum_bits), style->sum_bits);
        }
        float scaled = (float)product->alpha * (float)sum;
        int bits = product->out.type.code == ASSAY_BFLOAT ? 8
                   : product->out.type.bits == 16         ? 11
                                                          : 24;
        bool adds_last = strcmp(style->options, "style=adds-last") == 0;
        total = (float)total + (adds_last ? (float)narrow(style, scaled, bits) : scaled);
    }
    return total;
}

static assay_status run(assay_call *call) {
    const gemm_style *style = call->state;
    gemm product = gemm_of(call);
    float_codec from = float_codec_of(wide);
    float_codec to = float_codec_of(product.out.type);
    int64_t count = assay_element_count(call->outputs);
    int64_t wrong = strcmp(style->options, "style=one-wrong") == 0 ? count - 3 : -1;
    for (int64_t i = 0; i < count; i++) {
        int64_t rows = i / product.out.columns;
        double value = output_at(style, &product, rows / product.out.rows, rows % product.out.rows,
                                 i % product.out.columns) +
                       (i == wrong);
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        bits = float_convert(&from, &to, bits);
        memcpy(product.out.data + i * (product.out.type.bits / 8), &bits,
               product.out.type.bits / 8U);
    }
    return ASSAY_OK;
}

static assay_status open_session(assay_session *session) {
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++) {
        if (strcmp(session->options, styles[i].options) == 0) {
            session->state = (void *)&styles[i];
            return ASSAY_OK;
        }
    }
    return ASSAY_REFUSED;
}

static assay_status supports(assay_call *call) {
    return assay_op_is(call, "matmul.gemm") ? ASSAY_OK : ASSAY_UNSUPPORTED;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {.size = sizeof table,
                                       .abi = ASSAY_ABI,
                                       .name = "gemm_styles",
                                       .memory = ASSAY_HOST,
                                       .attributes = "out_dtype alpha beta",
                                       .open = open_session,
                                       .supports = supports,
                                       .run = run};
    return &table;
}
