/* Steps as calls to cuRAND. Nothing is checked on the way, so that every refusal is cuRAND's. */
#include "kernels/adapters/curand/adapter.h"

typedef struct constant {
    const char *name;
    int value;
} constant;

enum { NO_SUCH_CONSTANT = 999 };

static const constant generators[] = {
    {"own", CURAND_RNG_PSEUDO_DEFAULT},
    {"default", CURAND_RNG_PSEUDO_DEFAULT},
    {"xorwow", CURAND_RNG_PSEUDO_XORWOW},
    {"mrg32k3a", CURAND_RNG_PSEUDO_MRG32K3A},
    {"mtgp32", CURAND_RNG_PSEUDO_MTGP32},
    {"mt19937", CURAND_RNG_PSEUDO_MT19937},
    {"philox", CURAND_RNG_PSEUDO_PHILOX4_32_10},
    {"quasi", CURAND_RNG_QUASI_DEFAULT},
    {"sobol32", CURAND_RNG_QUASI_SOBOL32},
    {"scrambled-sobol32", CURAND_RNG_QUASI_SCRAMBLED_SOBOL32},
    {"sobol64", CURAND_RNG_QUASI_SOBOL64},
    {"scrambled-sobol64", CURAND_RNG_QUASI_SCRAMBLED_SOBOL64},
    {"unknown", NO_SUCH_CONSTANT},
    {NULL, CURAND_RNG_TEST},
};

static const constant orderings[] = {
    {"default", CURAND_ORDERING_PSEUDO_DEFAULT},
    {"best", CURAND_ORDERING_PSEUDO_BEST},
    {"seeded", CURAND_ORDERING_PSEUDO_SEEDED},
    {"legacy", CURAND_ORDERING_PSEUDO_LEGACY},
    {"dynamic", CURAND_ORDERING_PSEUDO_DYNAMIC},
    {"quasi", CURAND_ORDERING_QUASI_DEFAULT},
    {NULL, NO_SUCH_CONSTANT},
};

static int value_of(const constant *constants, const char *name) {
    while (constants->name != NULL && strcmp(constants->name, name) != 0) {
        constants++;
    }
    return constants->value;
}

curandRngType_t generator_type(const char *name) {
    return value_of(generators, name);
}

static curandStatus_t destroy(curand_generator *state) {
    curandStatus_t status = curandDestroyGenerator(state->handle);
    state->handle = NULL;
    return status;
}

static curandStatus_t create(curand_generator *state, curandRngType_t type) {
    if (state->handle != NULL) {
        destroy(state);
    }
    curandGenerator_t made = NULL;
    curandStatus_t status = state->on_host ? curandCreateGeneratorHost(&made, type)
                                           : curandCreateGenerator(&made, type);
    if (status != CURAND_STATUS_SUCCESS) {
        return status;
    }
    state->handle = made;
    return state->on_host ? status : curandSetStream(made, state->stream);
}

static curandStatus_t generate(curandGenerator_t handle, const rng_step *step, void *output) {
    size_t count = (size_t)assay_element_count(step->output);
    bool wide = step->output->dtype.bits == 64;
    float mean = (float)step->mean;
    float stddev = (float)step->stddev;
    switch (step->action) {
    case RNG_RAW:
        return wide ? curandGenerateLongLong(handle, output, count)
                    : curandGenerate(handle, output, count);
    case RNG_UNIFORM:
        return wide ? curandGenerateUniformDouble(handle, output, count)
                    : curandGenerateUniform(handle, output, count);
    case RNG_NORMAL:
        return wide ? curandGenerateNormalDouble(handle, output, count, step->mean, step->stddev)
                    : curandGenerateNormal(handle, output, count, mean, stddev);
    case RNG_LOGNORMAL:
        return wide ? curandGenerateLogNormalDouble(handle, output, count, step->mean, step->stddev)
                    : curandGenerateLogNormal(handle, output, count, mean, stddev);
    default:
        return curandGeneratePoisson(handle, output, count, step->rate);
    }
}

curandStatus_t generator_step(curand_generator *state, const rng_step *step, void *output) {
    int version = 0;
    switch (step->action) {
    case RNG_CREATE:
        return create(state, generator_type(step->name));
    case RNG_DESTROY:
        return destroy(state);
    case RNG_VERSION:
        return curandGetVersion(&version);
    case RNG_SEED:
        return curandSetPseudoRandomGeneratorSeed(state->handle, step->number);
    case RNG_OFFSET:
        return curandSetGeneratorOffset(state->handle, step->number);
    case RNG_ORDERING:
        return curandSetGeneratorOrdering(state->handle, value_of(orderings, step->name));
    case RNG_DIMENSIONS:
        return curandSetQuasiRandomGeneratorDimensions(state->handle, (unsigned)step->number);
    default:
        return generate(state->handle, step, output);
    }
}

static curandStatus_t narrow_directions(bool scrambled, int64_t dimensions, uint64_t *rows) {
    curandDirectionVectors32_t *vectors = NULL;
    unsigned *constants = NULL;
    curandStatus_t status = curandGetDirectionVectors32(
        &vectors, scrambled ? CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6
                            : CURAND_DIRECTION_VECTORS_32_JOEKUO6);
    status = status == CURAND_STATUS_SUCCESS ? curandGetScrambleConstants32(&constants) : status;
    for (int64_t i = 0; status == CURAND_STATUS_SUCCESS && i < dimensions; i++) {
        for (int bit = 0; bit < 32; bit++) {
            *rows++ = vectors[i][bit];
        }
        *rows++ = scrambled ? constants[i] : 0;
    }
    return status;
}

static curandStatus_t wide_directions(bool scrambled, int64_t dimensions, uint64_t *rows) {
    curandDirectionVectors64_t *vectors = NULL;
    unsigned long long *constants = NULL;
    curandStatus_t status = curandGetDirectionVectors64(
        &vectors, scrambled ? CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6
                            : CURAND_DIRECTION_VECTORS_64_JOEKUO6);
    status = status == CURAND_STATUS_SUCCESS ? curandGetScrambleConstants64(&constants) : status;
    for (int64_t i = 0; status == CURAND_STATUS_SUCCESS && i < dimensions; i++, rows += 65) {
        memcpy(rows, vectors[i], sizeof vectors[i]);
        rows[64] = scrambled ? constants[i] : 0;
    }
    return status;
}

curandStatus_t generator_directions(curandRngType_t type, int64_t dimensions, uint64_t *rows) {
    bool scrambled =
        type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
    return type >= CURAND_RNG_QUASI_SOBOL64 ? wide_directions(scrambled, dimensions, rows)
                                            : narrow_directions(scrambled, dimensions, rows);
}
