/* Shows cuRAND's known findings with nothing of assay's.
 *
 *     nvcc tests/witnesses/curand.c -lcurand -o witness && ./witness host && ./witness device
 */
#include <curand.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 65536 };

typedef struct buffers {
    void *device; /* NULL for host generators */
    unsigned values[COUNT];
    unsigned earlier[COUNT];
} buffers;

static void require(int status) {
    if (status != 0) {
        fprintf(stderr, "a call failed with status %d\n", status);
        abort();
    }
}

/* Fills `values`, after moving them to `earlier`: with Poisson values if there is a rate. */
static void generate(buffers *in, curandRngType_t type, unsigned long long seed,
                     unsigned long long offset, double rate) {
    memcpy(in->earlier, in->values, sizeof in->values);
    curandGenerator_t made = NULL;
    require((in->device != NULL ? curandCreateGenerator : curandCreateGeneratorHost)(&made, type));
    if (type < CURAND_RNG_QUASI_DEFAULT) {
        require(curandSetGeneratorOrdering(made, CURAND_ORDERING_PSEUDO_LEGACY));
        require(curandSetPseudoRandomGeneratorSeed(made, seed));
    }
    if (offset != 0) {
        require(curandSetGeneratorOffset(made, offset));
    }
    void *output = in->device != NULL ? in->device : in->values;
    require(rate > 0                           ? curandGeneratePoisson(made, output, COUNT, rate)
            : type >= CURAND_RNG_QUASI_SOBOL64 ? curandGenerateLongLong(made, output, COUNT / 2)
                                               : curandGenerate(made, output, COUNT));
    if (in->device != NULL) {
        require(cudaMemcpy(in->values, output, sizeof in->values, cudaMemcpyDeviceToHost));
    }
    require(curandDestroyGenerator(made));
}

static double philox_double_at(const buffers *in, unsigned long long offset) {
    curandGenerator_t made = NULL;
    double value = 0;
    require((in->device != NULL ? curandCreateGenerator : curandCreateGeneratorHost)(
        &made, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    require(curandSetGeneratorOffset(made, offset));
    require(curandGenerateUniformDouble(made, in->device != NULL ? in->device : &value, 1));
    if (in->device != NULL) {
        require(cudaMemcpy(&value, in->device, sizeof value, cudaMemcpyDeviceToHost));
    }
    require(curandDestroyGenerator(made));
    return value;
}

static void show_short_philox_calls(const buffers *in) {
    curandGenerator_t made = NULL;
    require((in->device != NULL ? curandCreateGenerator : curandCreateGeneratorHost)(
        &made, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    printf("Philox, three calls for one value:");
    for (int i = 0; i < 3; i++) {
        unsigned value = 0;
        require(curandGenerate(made, in->device != NULL ? in->device : &value, 1));
        if (in->device != NULL) {
            require(cudaMemcpy(&value, in->device, sizeof value, cudaMemcpyDeviceToHost));
        }
        printf(" %u", value);
    }
    printf("\n");
    require(curandDestroyGenerator(made));
}

/* Needs 17 GB. */
static void show_long_calls(const buffers *in) {
    const size_t count = (1ULL << 32) + 5;
    const curandRngType_t types[] = {CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_XORWOW};
    unsigned *values = NULL;
    if (in->device == NULL || cudaMalloc((void **)&values, count * sizeof *values) != cudaSuccess) {
        return;
    }
    for (int i = 0; i < 2; i++) {
        curandGenerator_t made = NULL;
        unsigned near[2];
        require(cudaMemset(values, 0, count * sizeof *values));
        require(curandCreateGenerator(&made, types[i]));
        require(curandGenerate(made, values, count));
        require(cudaMemcpy(near, values + 4, sizeof near, cudaMemcpyDeviceToHost));
        printf("%s, values 4 and 5 of 2^32+5 written over zeros: %u %u\n",
               i == 0 ? "Philox" : "XORWOW", near[0], near[1]);
        require(curandDestroyGenerator(made));
    }
    require(cudaFree(values));
}

static const char *likeness(const buffers *in) {
    return memcmp(in->values, in->earlier, sizeof in->values) == 0 ? "the same" : "different";
}

static void show_findings(buffers *in) {
    generate(in, CURAND_RNG_PSEUDO_PHILOX4_32_10, 1, 9358908426, 0);
    generate(in, CURAND_RNG_PSEUDO_PHILOX4_32_10, 1, 9358908426, 999);
    printf("Poisson at rate 999, from the word %#x: %u\n", in->earlier[0], in->values[0]);
    printf("Philox doubles at offsets 2 and 262144: %.17g and %.17g\n", philox_double_at(in, 2),
           philox_double_at(in, 262144));
    show_short_philox_calls(in);
    show_long_calls(in);

    generate(in, CURAND_RNG_PSEUDO_MRG32K3A, 0xAAAAAAAA55555555, 0, 0);
    printf("MRG32k3a, seed 0xAAAAAAAA55555555: %u %u ... %u\n", in->values[0], in->values[1],
           in->values[COUNT - 1]);
    generate(in, CURAND_RNG_PSEUDO_MRG32K3A, 1864581849, 0, 0);
    printf("MRG32k3a, seed 1864581849: %u\n", in->values[0]);

    generate(in, CURAND_RNG_PSEUDO_MTGP32, 123, 0, 0);
    generate(in, CURAND_RNG_PSEUDO_MTGP32, (1ULL << 32) + 122, 0, 0);
    printf("MTGP32, seeds 123 and 2^32+122: %s\n", likeness(in));

    generate(in, CURAND_RNG_QUASI_SOBOL64, 0, 0, 0);
    generate(in, CURAND_RNG_QUASI_SOBOL64, 0, 1ULL << 32, 0);
    printf("Sobol64, offsets 0 and 2^32: %s\n", likeness(in));
    generate(in, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, 0, 0, 0);
    generate(in, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, 0, 1ULL << 32, 0);
    printf("scrambled Sobol64, offsets 0 and 2^32: %s\n", likeness(in));

    generate(in, CURAND_RNG_PSEUDO_MT19937, 123, 0, 0);
    generate(in, CURAND_RNG_PSEUDO_MT19937, (1ULL << 32) + 123, 0, 0);
    printf("MT19937, seeds 123 and 2^32+123: %s\n", likeness(in));
}

int main(int count, char **arguments) {
    static buffers in;
    if (count > 1 && strcmp(arguments[1], "device") == 0) {
        require(cudaMalloc(&in.device, sizeof in.values));
    }
    show_findings(&in);
    return 0;
}
