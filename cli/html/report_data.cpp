#include "cli/html/report_data.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "schedules/results/failure_text.h"
#include "schedules/results/json_dump.h"
#include "traces/files.h"

namespace retick {
namespace {

using Json = nlohmann::json;

/// Shared out evenly among the faults, and among their models.
constexpr std::size_t kWaveformBytes = 2'000'000;
constexpr std::size_t kSourceBytes = 1'000'000;
constexpr std::size_t kLogBytes = 400'000;
constexpr std::size_t kLongestValue = 120;
constexpr std::size_t kLongestMessage = 600;
constexpr std::size_t kMostDifferences = 20;

std::string cut(const std::string& text, std::size_t size) {
    return text.size() <= size ? text : text.substr(0, size) + "…";
}

std::string cellText(const Value& value) {
    return value.kind() == Kind::Pure ? "+" : cut(printable(literal(value)), kLongestValue);
}

Json waveJson(const Wave& wave, std::size_t first, std::size_t end) {
    Json values = Json::array();
    Json expected = Json::object();
    Json differs = Json::array();
    for (std::size_t index = first; index < end; ++index) {
        values.push_back(cellText(wave.values[index]));
        if (!wave.expected.empty() && wave.expected[index] != wave.values[index]) {
            expected[std::to_string(index - first)] = cellText(wave.expected[index]);
        }
        if (wave.differs[index]) {
            differs.push_back(index - first);
        }
    }
    return {{"name", printable(wave.name)},
            {"input", wave.isInput},
            {"values", std::move(values)},
            {"expected", wave.expected.empty() ? Json() : std::move(expected)},
            {"differs", std::move(differs)}};
}

/// Drops the ticks furthest from `tick` until it fits.
Json waveformJson(const Waveform& waveform, Tick tick, std::size_t budget) {
    const std::size_t at = std::min<Tick>(tick - waveform.first, waveform.ticks - 1);
    for (std::size_t reach = waveform.ticks;; reach /= 2) {
        const std::size_t first = at - std::min(at, reach);
        const std::size_t end = std::min(waveform.ticks, at + 1 + reach / 2);
        Json json{
            {"first", waveform.first + first}, {"ticks", end - first}, {"waves", Json::array()}};
        for (const Wave& wave : waveform.waves) {
            json["waves"].push_back(waveJson(wave, first, end));
        }
        if (reach == 0 || dump(json).size() <= budget) {
            return json;
        }
    }
}

/// `sharers` is the number of faults that share the budgets.
Json faultJson(const CaseResult& result, std::size_t sharers) {
    const Fault& fault = *result.fault;
    Json json{{"hints", Json::array()}, {"lines", Json::array()}};
    for (const std::string& hint : fault.hints) {
        json["hints"].push_back(printable(hint));
    }
    if (fault.error) {
        json["log"] = cut(fault.error->render(), kLogBytes / sharers);
        json["sourceLine"] = fault.error->file == result.model ? fault.error->place.line : 0;
        return json;
    }
    const std::vector<Difference>& signals = fault.divergence->signals;
    for (std::size_t index = 0; index < std::min(signals.size(), kMostDifferences); ++index) {
        json["lines"].push_back(
            cut(differenceDiagnostic(result, signals[index]).headline(), kLongestMessage));
    }
    if (signals.size() > kMostDifferences) {
        json["lines"].push_back("and " + counted(signals.size() - kMostDifferences, "more signal"));
    }
    json["log"] = cut(quoteLog(fault.log), kLogBytes / sharers);
    json["tick"] = fault.divergence->tick;
    if (fault.waveform.ticks > 0) {
        json["waveform"] =
            waveformJson(fault.waveform, fault.divergence->tick, kWaveformBytes / sharers);
    }
    return json;
}

/// Null for a file that is gone, as it may be where shards are merged, and for one that is no text.
Json sourceJson(const std::string& model, std::size_t budget) {
    try {
        const std::string text =
            std::filesystem::is_regular_file(model) ? readSource(model).text : "";
        if (text.empty() || text.find('\0') != std::string::npos) {
            return {};
        }
        const bool isCut = text.size() > budget;
        return {{"text", text.substr(0, budget)}, {"isCut", isCut}};
    } catch (const std::exception&) {
        return {};
    }
}

}  // namespace

std::string reportData(const std::vector<CaseResult>& cases) {
    const auto isFull = [](const CaseResult& result) {
        return result.fault && (result.fault->divergence || result.fault->error);
    };
    const std::size_t fullCount = std::ranges::count_if(cases, isFull);
    Json data{{"names", Json::array()}, {"cases", Json::array()}, {"sources", Json::object()}};
    std::map<std::string, std::size_t> numbers;
    const auto numberOf = [&](const std::string& name) {
        const auto [entry, isNew] = numbers.try_emplace(name, numbers.size());
        if (isNew) {
            data["names"].push_back(printable(name));
        }
        return entry->second;
    };

    std::set<std::string> models;
    for (const CaseResult& result : cases) {
        Json row{nameOf(result.verdict),
                 numberOf(result.name()),
                 numberOf(result.implementation),
                 numberOf(result.traceFile),
                 result.trace ? Json(*result.trace) : Json(),
                 result.ticks,
                 cut(printable(result.message), kLongestMessage),
                 result.fault ? printable(result.fault->debugCommand) : ""};
        if (isFull(result)) {
            row.push_back(faultJson(result, fullCount));
            models.insert(result.model);
        }
        data["cases"].push_back(std::move(row));
    }
    for (const std::string& model : models) {
        data["sources"][std::to_string(numberOf(model))] =
            sourceJson(model, kSourceBytes / models.size());
    }

    std::string text;
    for (const char c : dump(data)) {
        c == '<' ? text.append("\\u003c") : text.append(1, c);
    }
    return text;
}

}  // namespace retick
