// The keys outside "details" are the contract. "details" holds the rest of what reports show, with
// values as their ESO literals, so that nothing is lost on the way through `merge`.
#include "schedules/check/result_json.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "schedules/results/json_dump.h"
#include "traces/files.h"
#include "traces/literal.h"

namespace retick {
namespace {

using Json = nlohmann::ordered_json;

Json orNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

template <typename Number>
Json orNull(const std::optional<Number>& number) {
    return number ? Json(*number) : Json();
}

std::string textOf(const Json& json, const char* key) {
    return json.contains(key) && !json[key].is_null() ? json[key].get<std::string>() : "";
}

std::optional<std::uint64_t> numberOf(const Json& json, const char* key) {
    return json.contains(key) && !json[key].is_null()
               ? std::optional(json[key].get<std::uint64_t>())
               : std::nullopt;
}

/// What a JSON number cannot hold exactly is given as text.
Json plainValue(const Value& value) {
    if (value.kind() == Kind::String) {
        return value.bytes();
    }
    if (value.kind() == Kind::Array) {
        Json elements = Json::array();
        for (const Value& element : value.elements()) {
            elements.push_back(plainValue(element));
        }
        return elements;
    }
    return hasWord(value.kind()) && std::isfinite(value.asReal()) ? Json::parse(literal(value))
                                                                  : Json(literal(value));
}

Json signalValue(const Value& value) {
    Json json{{"present", value.present()}};
    if (value.kind() > Kind::Pure) {
        json["value"] = plainValue(value);
    }
    return json;
}

/// Absent is empty, and a bare name is "+".
Json exactValues(const std::vector<Value>& values) {
    Json json = Json::array();
    for (const Value& value : values) {
        json.push_back(value.kind() == Kind::Pure ? "+" : literal(value));
    }
    return json;
}

std::vector<Value> valuesFrom(const Json& json) {
    std::vector<Value> values;
    for (const Json& text : json) {
        values.push_back(text == "+" ? Value::pure() : scanLiteral(text.get<std::string>()).value);
    }
    return values;
}

Json toJson(const Diagnostic& error) {
    Json notes = Json::array();
    for (const Diagnostic& note : error.notes) {
        notes.push_back(toJson(note));
    }
    return {{"message", error.message},     {"file", error.file},       {"line", error.place.line},
            {"column", error.place.column}, {"excerpt", error.excerpt}, {"length", error.length},
            {"help", error.help},           {"log", error.log},         {"notes", notes}};
}

Diagnostic diagnosticFrom(const Json& json) {
    Diagnostic error{json.at("message"), json.at("file"),   {json.at("line"), json.at("column")},
                     json.at("excerpt"), json.at("length"), json.at("help"),
                     json.at("log")};
    for (const Json& note : json.at("notes")) {
        error.notes.push_back(diagnosticFrom(note));
    }
    return error;
}

Json toJson(const Waveform& waveform) {
    Json waves = Json::array();
    for (const Wave& wave : waveform.waves) {
        std::string differs;
        for (const bool mark : wave.differs) {
            differs += mark ? '1' : '0';
        }
        waves.push_back({{"name", wave.name},
                         {"input", wave.isInput},
                         {"variable", wave.isVariable},
                         {"values", exactValues(wave.values)},
                         {"expected", exactValues(wave.expected)},
                         {"differs", differs}});
    }
    return {{"first", waveform.first}, {"ticks", waveform.ticks}, {"waves", waves}};
}

Waveform waveformFrom(const Json& json) {
    Waveform waveform{json.at("first"), json.at("ticks")};
    for (const Json& stored : json.at("waves")) {
        Wave wave{stored.at("name"), stored.at("input"), stored.at("variable"),
                  valuesFrom(stored.at("values")), valuesFrom(stored.at("expected"))};
        for (const char mark : stored.at("differs").get<std::string>()) {
            wave.differs.push_back(mark == '1');
        }
        if (wave.values.size() != waveform.ticks || wave.differs.size() != waveform.ticks ||
            (!wave.expected.empty() && wave.expected.size() != waveform.ticks)) {
            throw Error("a waveform has the wrong length");
        }
        waveform.waves.push_back(std::move(wave));
    }
    return waveform;
}

void addFault(Json& json, const Fault& fault) {
    Json details{{"hints", fault.hints}, {"debug", fault.debugCommand}};
    if (fault.error) {
        json["error"] = toJson(*fault.error);
        json["error"]["tick"] = orNull(fault.errorTick);
    } else {
        const Divergence& divergence = *fault.divergence;
        Json signals = Json::array();
        for (const Difference& signal : divergence.signals) {
            signals.push_back({{"name", signal.name},
                               {"expected", signalValue(signal.expected)},
                               {"observed", signalValue(signal.observed)}});
            details["signals"].push_back(
                {{"values", exactValues({signal.expected, signal.observed})},
                 {"line", signal.place.line},
                 {"column", signal.place.column},
                 {"reason", signal.detail}});
        }
        const Place first = divergence.signals.at(0).place;
        json["divergence"] = {{"tick", divergence.tick},
                              {"line", first.line != 0 ? first.line : divergence.place.line},
                              {"signals", signals}};
        if (!divergence.time.empty()) {
            json["divergence"]["time"] = divergence.time;
        }
        details.update({{"line", divergence.place.line},
                        {"column", divergence.place.column},
                        {"log", fault.log},
                        {"waveform", toJson(fault.waveform)}});
    }
    json["details"] = std::move(details);
}

Fault faultFrom(const Json& json) {
    const Json& details = json.at("details");
    Fault fault{.hints = details.at("hints"), .debugCommand = details.at("debug")};
    if (json.contains("error")) {
        fault.error = diagnosticFrom(json["error"]);
        fault.errorTick = numberOf(json["error"], "tick");
        return fault;
    }
    const Json& stored = json.at("divergence");
    Divergence divergence{
        stored.at("tick"), {details.at("line"), details.at("column")}, {}, textOf(stored, "time")};
    for (const Json& signal : details.at("signals")) {
        const std::vector<Value> values = valuesFrom(signal.at("values"));
        divergence.signals.push_back({stored.at("signals").at(divergence.signals.size()).at("name"),
                                      values.at(0),
                                      values.at(1),
                                      {signal.at("line"), signal.at("column")},
                                      signal.at("reason")});
    }
    fault.divergence = std::move(divergence);
    fault.log = details.at("log");
    fault.waveform = waveformFrom(details.at("waveform"));
    return fault;
}

CaseResult caseFrom(const Json& json) {
    CaseResult result{textOf(json, "schedule"), textOf(json, "model"),
                      textOf(json, "implementation"), textOf(json, "trace_file"),
                      numberOf(json, "trace")};
    const auto* verdict = std::find_if(kVerdicts.begin(), kVerdicts.end(), [&](Verdict one) {
        return textOf(json, "verdict") == nameOf(one);
    });
    if (verdict == kVerdicts.end()) {
        throw Error("a case has no verdict");
    }
    result.verdict = *verdict;
    result.message = textOf(json, "message");
    result.ticks = json.at("ticks");
    result.valuesCompared = json.at("values");
    result.unknownsIgnored = numberOf(json, "unknowns_ignored").value_or(0);
    result.unchecked = json.value("unchecked", std::vector<std::string>());
    if (json.contains("details")) {
        result.fault = std::make_shared<Fault>(faultFrom(json));
    }
    return result;
}

void readHead(const Json& json, StoredResult& stored) {
    const Json& summary = json.at("summary");
    for (const CaseResult& result : stored.cases) {
        stored.summary.add(result);
    }
    for (const Verdict verdict : kVerdicts) {
        if (summary.at(std::string(nameOf(verdict))) != stored.summary.count(verdict)) {
            throw Error("its summary does not agree with its cases");
        }
    }
    stored.summary.untraced = summary.at("untraced");
    stored.summary.unowned = summary.value("unowned", std::size_t{0});
    stored.summary.error = textOf(json, "error");
    if (json.contains("shard")) {
        const Json& shard = json["shard"];
        stored.shard = {
            Shard::parse(fmt::format("{}/{}", shard.at("index").dump(), shard.at("count").dump())),
            shard.at("suite")};
        for (const Json& unused : shard.at("unused")) {
            UnusedSettings& settings =
                stored.summary.unused.emplace_back(UnusedSettings{unused.at("schedule"), {}});
            for (const Json& error : unused.at("errors")) {
                settings.errors.push_back(diagnosticFrom(error));
            }
        }
    }
}

}  // namespace

std::string caseJson(const CaseResult& result) {
    Json json = Json::object();
    json["schedule"] = orNull(result.schedule);
    json["model"] = orNull(result.model);
    if (!result.implementation.empty()) {
        json["implementation"] = result.implementation;
    }
    json["trace_file"] = orNull(result.traceFile);
    json["trace"] = orNull(result.trace);
    json["verdict"] = nameOf(result.verdict);
    json["ticks"] = result.ticks;
    json["values"] = result.valuesCompared;
    json["message"] = result.message;
    if (result.unknownsIgnored > 0) {
        json["unknowns_ignored"] = result.unknownsIgnored;
    }
    if (!result.unchecked.empty()) {
        json["unchecked"] = result.unchecked;
    }
    if (result.fault) {
        addFault(json, *result.fault);
    }
    return dump(json);
}

std::string resultHead(const Summary& summary, const std::optional<ShardStamp>& shard) {
    Json json{{"version", 1}, {"summary", {{"cases", summary.cases()}}}};
    for (const Verdict verdict : kVerdicts) {
        json["summary"][std::string(nameOf(verdict))] = summary.count(verdict);
    }
    json["summary"].update({{"ticks", summary.ticks},
                            {"values", summary.valuesCompared},
                            {"untraced", summary.untraced},
                            {"unowned", summary.unowned}});
    if (!summary.error.empty()) {
        json["error"] = summary.error;
    }
    if (shard) {
        Json unused = Json::array();
        for (const UnusedSettings& settings : summary.unused) {
            unused.push_back({{"schedule", settings.schedule}, {"errors", Json::array()}});
            for (const Diagnostic& error : settings.errors) {
                unused.back()["errors"].push_back(toJson(error));
            }
        }
        json["shard"] = {{"index", shard->shard.index},
                         {"count", shard->shard.count},
                         {"suite", shard->suite},
                         {"unused", unused}};
    }
    std::string head = dump(json);
    head.pop_back();
    return head + ",\n\"cases\":[";
}

StoredResult readResult(const std::string& file) {
    constexpr int kMaxDepth = 100;
    constexpr std::size_t kMaxSize = std::size_t{4} << 30;
    const SourceText source = readSource(file, kMaxSize);
    StoredResult stored{file};
    try {
        // Each case is taken as soon as it is complete, so the tree never holds more than one.
        bool isInCases = false;
        const Json json =
            Json::parse(source.text, [&](int depth, Json::parse_event_t event, Json& parsed) {
                if (depth > kMaxDepth) {
                    throw Error("it is nested too deeply");
                }
                if (depth == 1 && event == Json::parse_event_t::key) {
                    isInCases = parsed == "cases";
                } else if (depth == 2 && isInCases && event == Json::parse_event_t::object_end) {
                    stored.cases.push_back(caseFrom(parsed));
                    return false;
                }
                return true;
            });
        if (json.at("version") != 1 || !json.at("cases").is_array()) {
            throw Error("it is not of version 1");
        }
        readHead(json, stored);
    } catch (const Json::parse_error& error) {
        throw Error(source.at(error.byte - 1, 1, "the result is cut off or damaged here"));
    } catch (const std::exception&) {
        throw Error(
            {.message = "this is no whole result of 'retick check': " + currentDiagnostic().message,
             .file = file});
    }
    return stored;
}

}  // namespace retick
