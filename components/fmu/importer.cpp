//     reset     instantiate; configure, if structural parameters are given; set start values
//     tick 0    enter initialisation; set inputs; exit initialisation; get outputs
//     tick k    step to k; get outputs; set inputs       or, sampling after: set; step; get
//     finish    terminate; free
//
// So no get follows a set without a step between them, as the standard demands, and no step is
// taken beyond the last tick.
#include "components/fmu/importer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "components/fmu/batch.h"
#include "core/diagnostic.h"

namespace retick::fmu {
namespace {

class Importer {
public:
    explicit Importer(Plan plan)
        : plan_(std::move(plan)),
          instance_(plan_),
          inputs_(Batch::of(plan_.inputs, plan_.version)),
          outputs_(Batch::of(plan_.outputs, plan_.version)) {
        if (std::ranges::any_of(plan_.assignments, &Assignment::isStructural)) {
            instance_.enterConfiguration();
            assign(true);
            instance_.exitConfiguration();
        }
        assign(false);
    }

    void run(const RetickCall& call) {
        for (std::size_t at = 0; at < call.count && retick_reply_is_full() == 0; ++at) {
            tick(call.in + at * plan_.inputs.size, call.out + at * plan_.outputs.size);
            *call.done = at + 1;
        }
    }

    void finish() {
        if (tick_ > 0) {
            instance_.terminate();
        }
        instance_.free();
    }

private:
    void assign(bool isStructural) {
        for (const Assignment& assignment : plan_.assignments) {
            try {
                if (assignment.isStructural == isStructural) {
                    Batch::assign(instance_, assignment, plan_.version);
                }
            } catch (const Error& error) {
                throw Error(fmt::format("cannot set '{}': {}", assignment.name,
                                        error.diagnostic().message));
            }
        }
    }

    void setInputs(const unsigned char* record) {
        if (!instance_.hasEnded()) {
            for (Batch& batch : inputs_) {
                batch.set(instance_, record);
            }
        }
    }

    void tick(const unsigned char* in, unsigned char* out) {
        if (tick_ == 0) {
            instance_.enterInitialization();
            setInputs(in);
            instance_.exitInitialization();
        } else {
            if (plan_.samplesAfter) {
                setInputs(in);
            }
            // A product, since a sum of steps would drift.
            instance_.step(static_cast<double>(tick_ - 1) * plan_.step);
        }
        for (Batch& batch : outputs_) {
            batch.get(instance_, out);
        }
        if (!plan_.samplesAfter) {
            setInputs(in);
        }
        ++tick_;
    }

    Plan plan_;
    Instance instance_;
    std::vector<Batch> inputs_;
    std::vector<Batch> outputs_;
    std::uint64_t tick_ = 0;
};

/// A process runs one trace, and never destroys its importer.
Importer* importer = nullptr;
/// False while the FMU runs, since it may call `exit` itself, and once it has been freed.
bool awaitsFinish = false;

/// A trace that diverges gets no finish, but the FMU may hold a licence or a file.
void finishAtExit() {
    try {
        if (std::exchange(awaitsFinish, false)) {
            importer->finish();
        }
    } catch (const Error&) {
        // The trace has its verdict already.
        return;
    }
}

}  // namespace

void handleCall(const RetickCall* call) {
    awaitsFinish = false;
    if (call->operation == RETICK_RESET) {
        importer =
            new Importer(Plan::decode({reinterpret_cast<const char*>(call->in), call->count}));
        std::atexit(finishAtExit);
    } else if (call->operation == RETICK_TICKS) {
        importer->run(*call);
    } else {
        importer->finish();
        return;
    }
    awaitsFinish = true;
}

}  // namespace retick::fmu
