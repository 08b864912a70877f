#include "runner/worker/benchmark_shim.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <vector>

namespace {

class collector : public benchmark::BenchmarkReporter {
  public:
    std::vector<double> seconds;

    bool ReportContext(const Context & /*context*/) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                seconds.push_back(run.real_accumulated_time);
            }
        }
    }
};

} // namespace

bool benchmark_run_batch(benchmark_sampler *sample, void *context, int count, double *seconds) {
    bool failed = false;
    auto body = [&](benchmark::State &state) {
        while (state.KeepRunning()) {
            double taken = 1;
            failed = failed || !sample(context, &taken);
            state.SetIterationTime(taken);
        }
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
    benchmark::RegisterBenchmark("case", body)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(count)
        ->ReportAggregatesOnly(false);
    collector reported;
    benchmark::RunSpecifiedBenchmarks(&reported, "all");
    benchmark::ClearRegisteredBenchmarks();
    if (failed || reported.seconds.size() != static_cast<size_t>(count)) {
        return false;
    }
    std::copy(reported.seconds.begin(), reported.seconds.end(), seconds);
    return true;
}
