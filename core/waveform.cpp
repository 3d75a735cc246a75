#include "core/waveform.h"

#include <algorithm>
#include <unordered_set>

namespace retick {
namespace {

struct Candidate {
    const Signal* signal;
    bool isInput;
    int rank;
};

std::vector<Value> valuesOf(const Column* column, Row first, Row end) {
    std::vector<Value> values;
    for (Row row = first; row < end; ++row) {
        values.push_back(column != nullptr ? column->value(row) : Value());
    }
    return values;
}

bool changes(const Column* column, Row first, Row end) {
    for (Row row = first; column != nullptr && row < end; ++row) {
        if (column->type().isVariable ? column->value(row) != column->value(first)
                                      : column->present(row)) {
            return true;
        }
    }
    return false;
}

bool differs(const Signal& signal, Row row) {
    if (!signal.comparison || signal.expected == nullptr) {
        return false;
    }
    return signal.observed == nullptr
               ? !matches(signal.expected->value(row), {}, {}, *signal.comparison)
               : !matches(signal.expected->value(row), signal.observed->value(row),
                          signal.observed->type(), *signal.comparison);
}

Wave outputWave(const Signal& signal, Row first, Row end) {
    Wave wave{.name = signal.name, .values = valuesOf(signal.observed, first, end)};
    wave.isVariable = signal.observed != nullptr && signal.observed->type().isVariable;
    if (signal.comparison && signal.expected != nullptr) {
        wave.expected = valuesOf(signal.expected, first, end);
        for (Value& value : wave.expected) {
            if (value.kind() == Kind::Absent && signal.comparison->allowsExtra) {
                value = Value::any();
            } else if (value.kind() == Kind::Absent && wave.isVariable) {
                value = signal.observed->type().rest();
            }
        }
    }
    for (Row row = first; row < end; ++row) {
        wave.differs.push_back(differs(signal, row));
    }
    return wave;
}

}  // namespace

Waveform captureWaveform(const Frame& frame, Tick first, Tick end, std::size_t limit) {
    first = std::min(std::max(first, frame.firstTick()), end);
    const Row from = frame.rowOf(first);
    const Row to = frame.rowOf(end);
    const std::optional<Divergence>& divergence = frame.outcome.divergence;
    std::unordered_set<std::string_view> diverging;
    if (divergence) {
        for (const Difference& difference : divergence->signals) {
            diverging.insert(difference.name);
        }
    }

    std::vector<Candidate> candidates;
    for (const Signal& signal : frame.signals()) {
        if (signal.input != nullptr && !signal.isWired) {
            candidates.push_back({&signal, true, changes(signal.input, from, to) ? 1 : 3});
        }
        if (diverging.contains(signal.name)) {
            candidates.push_back({&signal, false, 0});
        } else if (signal.observed != nullptr && (!signal.isExtra || signal.expected != nullptr)) {
            const bool isLively =
                changes(signal.observed, from, to) || changes(signal.expected, from, to);
            candidates.push_back({&signal, false, isLively ? 2 : 4});
        }
    }
    // The order in which an open link meets its names depends on the traces that it ran before.
    if (frame.hasOpenInputs || frame.hasOpenOutputs) {
        std::erase_if(candidates, [](const Candidate& idle) { return idle.rank > 2; });
        std::stable_sort(
            candidates.begin(), candidates.end(),
            [](const Candidate& a, const Candidate& b) { return a.signal->name < b.signal->name; });
    }
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const Candidate& a, const Candidate& b) { return a.rank < b.rank; });
    candidates.resize(std::min(limit, candidates.size()));

    Waveform waveform{first, end - first};
    for (const auto& [signal, isInput, rank] : candidates) {
        Wave wave = isInput ? Wave{signal->name,
                                   true,
                                   signal->input->type().isVariable,
                                   valuesOf(signal->input, from, to),
                                   {},
                                   std::vector(to - from, false)}
                            : outputWave(*signal, from, to);
        // Up to the divergence the links have judged, also by rules that span ticks.
        for (Tick tick = first; divergence && tick <= divergence->tick && tick < end; ++tick) {
            wave.differs[tick - first] = tick == divergence->tick && rank == 0;
        }
        waveform.waves.push_back(std::move(wave));
    }
    return waveform;
}

}  // namespace retick
