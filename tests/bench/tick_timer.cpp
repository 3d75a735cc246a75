// Checks the first trace of a file against a built-in model, and prints the CPU seconds that the
// simulator link took: without reading and comparing, but with its ports and all of its warming up.
//
//     tick_timer MODEL TRACE LINK
#include <sys/resource.h>

#include <ctime>
#include <iostream>

#include "components/links/replay.h"
#include "components/links/validate.h"
#include "components/simulator.h"
#include "core/scheduler.h"

namespace {

using namespace retick;

double cpuSeconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// What the children that have ended took.
double childSeconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

class Timed : public Component {
public:
    Timed(std::unique_ptr<Component> inner, double& seconds)
        : inner_(std::move(inner)), seconds_(seconds) {}

    void connect(Wiring& wiring) override { inner_->connect(wiring); }
    void reset() override { inner_->reset(); }
    void advance(Rows& rows) override {
        const double start = cpuSeconds();
        inner_->advance(rows);
        seconds_ += cpuSeconds() - start;
    }
    void finish() override { inner_->finish(); }
    void stop() noexcept override { inner_->stop(); }

private:
    std::unique_ptr<Component> inner_;
    double& seconds_;
};

Outcome check(const Model& model, const std::string& trace, double& seconds) {
    const auto replay = std::make_shared<Replay>(std::vector<TraceSource>{{trace}});
    Scheduler scheduler({{"replay", replay},
                         {"model", std::make_shared<Timed>(model.start(), seconds)},
                         {"validate", std::make_shared<Validate>()}});
    replay->nextTrace();
    return scheduler.run();
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 4 || simulatorFor(arguments[1]) == nullptr) {
        throw Error("usage: tick_timer MODEL TRACE LINK");
    }
    const auto folder = [] { return std::filesystem::current_path(); };
    const std::shared_ptr<Model> model =
        simulatorFor(arguments[1])
            ->load(Settings::parse({"LINK", arguments[3]}), {arguments[1], folder(), folder});
    double seconds = -childSeconds();
    const Outcome outcome = check(*model, arguments[2], seconds);
    if (outcome.error || outcome.divergence) {
        throw outcome.error ? Error(*outcome.error) : Error("the trace fails");
    }
    std::cout << outcome.ticks << " " << seconds + childSeconds() << "\n";
} catch (...) {
    std::cerr << currentDiagnostic().render();
    return 1;
}
