/* The CUDA device's methods that find out how a target uses streams. */
#include "runner/device/cuda_driver.cuh"

#include <algorithm>
#include <vector>

namespace {

/* Streams are numbered in the order of their making, so a gap shows one that is not ours. A driver
 * that numbered them otherwise would only cause captures that were not needed. */
bool has_other_streams(device *self) {
    cuda_device *gpu = cuda_of(self);
    cudaStream_t probe = nullptr;
    unsigned long long number = 0;
    if (!gpu->other_streams && succeeded(self->error, cudaStreamCreate(&probe))) {
        succeeded(self->error, cudaStreamGetId(probe, &number));
        succeeded(self->error, cudaStreamDestroy(probe));
        gpu->other_streams = number != gpu->last_stream + 1;
        gpu->last_stream = number;
    }
    return gpu->other_streams;
}

bool begin_capture(device *self) {
    return succeeded(self->error,
                     cudaStreamBeginCapture(stream_of(self), cudaStreamCaptureModeRelaxed));
}

/* Later toolkits declare these with more arguments than CUDA 12.0's have. */
using node_lister = CUresult(CUgraphNode, CUgraphNode *, size_t *);
using capture_reader = CUresult(CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *,
                                const CUgraphNode **, size_t *);

/* Adds to `nodes` all that they wait for. */
bool add_ancestors(device *self, std::vector<CUgraphNode> &nodes) {
    for (size_t i = 0; i < nodes.size(); i++) {
        size_t count = 0;
        if (!call_driver<node_lister>(self, "cuGraphNodeGetDependencies", nodes[i], nullptr,
                                      &count)) {
            return false;
        }
        std::vector<CUgraphNode> parents(count);
        if (count > 0 && !call_driver<node_lister>(self, "cuGraphNodeGetDependencies", nodes[i],
                                                   parents.data(), &count)) {
            return false;
        }
        for (CUgraphNode parent : parents) {
            if (std::find(nodes.begin(), nodes.end(), parent) == nodes.end()) {
                nodes.push_back(parent);
            }
        }
    }
    return true;
}

/* The driver would also refuse a stream that only frees memory, which harms no result. */
bool count_unjoined(device *self, int *unjoined) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    CUgraph graph = nullptr;
    const CUgraphNode *last = nullptr;
    size_t last_count = 0;
    size_t count = 0;
    if (!call_driver<capture_reader>(self, "cuStreamGetCaptureInfo", stream_of(self), &status,
                                     nullptr, &graph, &last, &last_count) ||
        status != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
        return false;
    }
    std::vector<CUgraphNode> joined(last, last + last_count);
    if (!add_ancestors(self, joined) || !DRIVER(cuGraphGetNodes, graph, nullptr, &count)) {
        return false;
    }
    std::vector<CUgraphNode> all(count);
    bool read = count == 0 || DRIVER(cuGraphGetNodes, graph, all.data(), &count);
    *unjoined = 0;
    for (CUgraphNode node : all) {
        CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
        read = read && DRIVER(cuGraphNodeGetType, node, &type);
        *unjoined += (type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_MEMCPY ||
                      type == CU_GRAPH_NODE_TYPE_MEMSET) &&
                     std::find(joined.begin(), joined.end(), node) == joined.end();
    }
    return read;
}

bool end_capture(device *self, int *unjoined) {
    bool counted = count_unjoined(self, unjoined);
    cudaGraph_t graph = nullptr;
    if (succeeded(self->error, cudaStreamEndCapture(stream_of(self), &graph))) {
        succeeded(self->error, cudaGraphDestroy(graph));
    }
    return counted;
}

} // namespace

bool note_earlier_streams(device *self) {
    CUdevice handle = 0;
    unsigned flags = 0;
    int active = 0;
    bool asked = DRIVER(cuDeviceGet, &handle, self->index) &&
                 DRIVER(cuDevicePrimaryCtxGetState, handle, &flags, &active);
    cuda_of(self)->other_streams = active != 0;
    return asked;
}

void add_capture_methods(device *self) {
    self->has_other_streams = has_other_streams;
    self->begin_capture = begin_capture;
    self->end_capture = end_capture;
}
