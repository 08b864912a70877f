#include "runner/worker/worker.h"

int main(void) {
    return assay_worker_serve(NULL);
}
