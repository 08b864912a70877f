/* The assay plugin ABI: all that a library under test needs. C99 or C++11, nothing to link.
 *
 * A target is a shared object that exports assay_target_entry. Structs lead with their size and
 * only grow at the end. New families add operation, attribute and promise names, never fields.
 * assay calls a target from one thread. Unless a field says otherwise, assay owns its memory.
 */
#ifndef ASSAY_TARGET_H
#define ASSAY_TARGET_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The major number is in the high 16 bits. assay loads any target of its own major number. */
#define ASSAY_ABI 0x00010000U
#define ASSAY_TEXT_SIZE 4096

typedef enum assay_status {
    ASSAY_OK = 0,
    ASSAY_UNSUPPORTED = 1, /* not offered by this target: the case is skipped */
    ASSAY_REFUSED = 2,     /* the library rejects these arguments by design: skipped */
    ASSAY_ERROR = 3,       /* the library failed: a finding */
    ASSAY_UNAVAILABLE = 4  /* the machine is at fault (no memory, no driver): exit code 3 */
} assay_status;

/* DLPack's device types and type codes. */
enum { ASSAY_HOST = 1, ASSAY_CUDA = 2 };
enum { ASSAY_INT = 0, ASSAY_UINT = 1, ASSAY_FLOAT = 2, ASSAY_BFLOAT = 4, ASSAY_COMPLEX = 5 };
/* The two FP8 formats. E4M3 is DLPack's float8_e4m3fn, which has no infinity. */
enum { ASSAY_E4M3 = 10, ASSAY_E5M2 = 12 };

typedef struct assay_device {
    int32_t device_type;
    int32_t device_id;
} assay_device;

typedef struct assay_dtype {
    uint8_t code;
    uint8_t bits;
    uint16_t lanes;
} assay_dtype;

/* Field for field DLPack's DLTensor. In tensors from assay, `data` points at the element whose
 * indices are all zero, `byte_offset` is 0 and `strides`, in elements, is never NULL. `data` may
 * be aligned to no more than one element. */
typedef struct assay_tensor {
    void *data;
    assay_device device;
    int32_t ndim;
    assay_dtype dtype;
    int64_t *shape;
    int64_t *strides;
    uint64_t byte_offset;
} assay_tensor;

typedef enum assay_attribute_kind {
    ASSAY_INTEGERS = 0, /* `count` int64_t */
    ASSAY_REALS = 1,    /* `count` double */
    ASSAY_TEXT = 2,     /* a string of `count` bytes and a NUL */
    ASSAY_ELEMENT = 3   /* one element of the first output's dtype, `count` bytes */
} assay_attribute_kind;

/* An option of a call, in host memory. Options at their default are not sent. */
typedef struct assay_attribute {
    const char *name;
    int32_t kind;
    int32_t count;
    const void *value;
} assay_attribute;

typedef struct assay_call {
    size_t size;
    const char *op; /* "family.operation", such as "reduce.sum" */
    const assay_tensor *inputs;
    /* `run` fills these, or overwrites an entry to describe a tensor of its own, which must stay
     * valid until `release`. */
    assay_tensor *outputs;
    const assay_attribute *attributes;
    int32_t input_count;
    int32_t output_count;
    int32_t attribute_count;
    void *workspace; /* dirty, 256-byte aligned and exactly as large as asked for */
    size_t workspace_size;
    void *stream;   /* the cudaStream_t to work on; NULL for host targets */
    void *state;    /* the target's: what `open` left in its session */
    void *prepared; /* the target's: NULL before `prepare`, kept until `release` */
    char *message;  /* ASSAY_TEXT_SIZE bytes; see assay_explain */
    char *promises; /* ASSAY_TEXT_SIZE bytes; see assay_promise */
} assay_call;

typedef struct assay_session {
    size_t size;
    assay_device device; /* already the thread's current device */
    const char *options; /* "key=value,key=value" from `--target NAME:OPTIONS`, or "" */
    void *state;         /* the target's, passed to every call and to `close` */
    char *message;       /* ASSAY_TEXT_SIZE bytes: why `open` failed */
    char *version;       /* ASSAY_TEXT_SIZE bytes: for a version known only at run time */
} assay_session;

/* Only `name`, `memory`, `supports` and `run` are required. The target owns the table. */
typedef struct assay_target {
    size_t size;  /* sizeof(assay_target) */
    uint32_t abi; /* ASSAY_ABI */
    const char *name;
    const char *version; /* of the library under test; known findings match on it */
    int32_t memory;      /* ASSAY_HOST or ASSAY_CUDA: where tensors and workspace live */
    /* Space-separated families to plan cases for. NULL means all. */
    const char *families;
    /* Space-separated attributes that the target honours; a call with any other is skipped. Layouts
     * other than dense row-major come with the attribute "strided". "*" leaves it to `supports`. */
    const char *attributes;
    /* ASSAY_REFUSED means bad options. */
    assay_status (*open)(assay_session *session);
    void (*close)(void *state);
    /* Says whether `run` would accept the call, and makes promises about it. Nothing is allocated
     * yet: a tensor's `data` shows only the alignment that it will have. */
    assay_status (*supports)(assay_call *call);
    /* Sets call->workspace_size. Tensors are allocated but not filled. */
    assay_status (*workspace_size)(assay_call *call);
    /* Untimed set-up before each `run`. Inputs do not hold their values yet. */
    assay_status (*prepare)(assay_call *call);
    /* Does the work, or queues it on call->stream. */
    assay_status (*run)(assay_call *call);
    /* Follows each successful `prepare`, or each `run` if there is no `prepare`. */
    void (*release)(assay_call *call);
} assay_target;

__attribute__((visibility("default"))) const assay_target *assay_target_entry(void);

static inline int assay_op_is(const assay_call *call, const char *op) {
    return strcmp(call->op, op) == 0;
}

static inline int assay_dtype_is(const assay_tensor *tensor, int code, int bits) {
    return tensor->dtype.code == code && tensor->dtype.bits == bits;
}

static inline int64_t assay_element_count(const assay_tensor *tensor) {
    int64_t count = 1;
    for (int32_t axis = 0; axis < tensor->ndim; axis++) {
        count *= tensor->shape[axis];
    }
    return count;
}

/* The named attribute, or NULL if it is at its default. */
static inline const assay_attribute *assay_attribute_find(const assay_call *call,
                                                          const char *name) {
    for (int32_t i = 0; i < call->attribute_count; i++) {
        if (strcmp(call->attributes[i].name, name) == 0) {
            return &call->attributes[i];
        }
    }
    return NULL;
}

/* Gives the reason for a status and returns that status. */
__attribute__((format(printf, 3, 4))) static inline assay_status
assay_explain(assay_call *call, assay_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->message, ASSAY_TEXT_SIZE, format, arguments);
    va_end(arguments);
    return status;
}

/* From `supports`: adds space-separated promises, such as "deterministic=yes depth=40", and returns
 * ASSAY_OK. Each is shown in reports and checked. Of two with one name, the later holds. */
__attribute__((format(printf, 2, 3))) static inline assay_status
assay_promise(assay_call *call, const char *format, ...) {
    size_t used = strlen(call->promises);
    if (used > 0 && used + 1 < ASSAY_TEXT_SIZE) {
        call->promises[used++] = ' ';
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->promises + used, ASSAY_TEXT_SIZE - used, format, arguments);
    va_end(arguments);
    return ASSAY_OK;
}

#ifdef __cplusplus
}
#endif

#endif
