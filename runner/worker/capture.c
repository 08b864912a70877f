#include "runner/worker/capture.h"

#include <math.h>

/* The process that captures shares the device, and keeps what it has allocated. */
static const double largest_share = 1.0 / 64;

json_t *capture_class(worker_trial *live) {
    const trial *run = &live->face;
    device *place = live->place;
    bool useful = trial_must_use_stream(live) && !trial_promised(run, "synchronises", "yes") &&
                  run->bytes_moved <= largest_share * (double)place->facts.memory_bytes &&
                  place->has_other_streams(place);
    /* A library splits its work by size, so each power of four is a class. */
    return useful ? json_sprintf("%s %d", live->op, ilogb(run->bytes_moved + 1) / 2) : NULL;
}

bool capture_call(worker_trial *live) {
    device *place = live->place;
    int unjoined = 0;
    /* A first call may compile or tune, which waits for the device, and a capture forbids that. */
    if (!trial_call(&live->face) || !trial_prepare(live) ||
        !trial_accept_device(live, place->wait(place) && place->begin_capture(place))) {
        return false;
    }
    assay_status status = plugin_call(live->target, live->target->table.run, &live->call);
    live->captured = place->end_capture(place, &unjoined) && status == ASSAY_OK;
    if (live->captured && unjoined > 0) {
        return verdict_fail(live->face.verdict, &(finding){.kind = KIND_UNJOINED_WORK},
                            "it forks another stream from the given one, and nothing waits for %d "
                            "of the kernels or copies there; make the given stream wait for every "
                            "other that the call uses",
                            unjoined);
    }
    return verdict_skip(live->face.verdict, "it was only captured");
}
