// The result of `mutate` as JSON, and back.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "schedules/check/merge.h"
#include "schedules/quality/mutate.h"
#include "schedules/results/json_dump.h"
#include "traces/files.h"

namespace retick::quality {
namespace {

using Json = nlohmann::ordered_json;

Json toJson(const MutantResult& mutant) {
    Json json{{"number", mutant.number},
              {"model", mutant.model},
              {"file", mutant.file},
              {"line", mutant.place.line},
              {"column", mutant.place.column},
              {"change", mutant.change},
              {"status", kStatusNames.at(static_cast<std::size_t>(mutant.status))},
              {"reached", mutant.isReached},
              {"offset", mutant.offset},
              {"length", mutant.length},
              {"replacement", mutant.replacement},
              {"before", mutant.before},
              {"after", mutant.after}};
    if (!mutant.implementation.empty()) {
        json["implementation"] = mutant.implementation;
    }
    if (!mutant.traceFile.empty()) {
        json.update(
            {{"trace_file", mutant.traceFile}, {"trace", mutant.trace}, {"tick", mutant.tick}});
    }
    if (!mutant.message.empty()) {
        json["message"] = mutant.message;
    }
    return json;
}

MutantResult mutantFrom(const Json& json) {
    const auto* status =
        std::find(kStatusNames.begin(), kStatusNames.end(), json.at("status").get<std::string>());
    if (status == kStatusNames.end()) {
        throw Error("a mutant has an unknown status");
    }
    return {json.at("number"),
            json.at("model"),
            json.value("implementation", ""),
            json.at("file"),
            {json.at("line"), json.at("column")},
            json.at("offset"),
            json.at("length"),
            json.at("replacement"),
            json.at("change"),
            json.at("before"),
            json.at("after"),
            static_cast<Status>(status - kStatusNames.begin()),
            json.at("reached"),
            json.value("trace_file", ""),
            json.value("trace", std::size_t{0}),
            json.value("tick", Tick{0}),
            json.value("message", "")};
}

Mutation mutationFrom(const Json& json) {
    Mutation mutation{.closedModels = json.at("not_mutated"), .error = json.value("error", "")};
    for (const Json& mutant : json.at("mutants")) {
        mutation.mutants.push_back(mutantFrom(mutant));
    }
    if (json.at("version") != 1 || json.at("summary").at("mutants") != mutation.mutants.size()) {
        throw Error("its summary does not agree with its mutants");
    }
    if (json.contains("min_score")) {
        mutation.minScore = json["min_score"].get<double>();
    }
    if (json.contains("shard")) {
        const Json& shard = json["shard"];
        mutation.shard = {
            Shard::parse(fmt::format("{}/{}", shard.at("index").dump(), shard.at("count").dump())),
            shard.at("suite")};
    }
    return mutation;
}

}  // namespace

std::string mutationJson(const Mutation& mutation) {
    Json json{
        {"version", 1}, {"command", "mutate"}, {"summary", {{"mutants", mutation.mutants.size()}}}};
    for (std::size_t status = 0; status < kStatusNames.size(); ++status) {
        json["summary"][kStatusNames[status]] = mutation.count(static_cast<Status>(status));
    }
    const std::optional<double> score = mutation.score();
    json["summary"]["score"] = score ? Json(*score) : Json();
    json["not_mutated"] = mutation.closedModels;
    if (mutation.minScore) {
        json["min_score"] = *mutation.minScore;
    }
    if (!mutation.error.empty()) {
        json["error"] = mutation.error;
    }
    if (mutation.shard) {
        json["shard"] = {{"index", mutation.shard->shard.index},
                         {"count", mutation.shard->shard.count},
                         {"suite", mutation.shard->suite}};
    }
    std::string text = dump(json);
    text.pop_back();
    text += ",\n\"mutants\":[";
    for (const MutantResult& mutant : mutation.mutants) {
        text.append(&mutant == mutation.mutants.data() ? "\n" : ",\n").append(dump(toJson(mutant)));
    }
    return text + "]}\n";
}

bool isMutationResult(const std::string& file) {
    // A pipe can be read only once.
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
        return false;
    }
    std::string head(128, ' ');
    std::ifstream(file).read(head.data(), static_cast<std::streamsize>(head.size()));
    std::erase_if(head, [](char letter) { return letter <= ' '; });
    return head.find(R"("command":"mutate")") != std::string::npos;
}

Mutation readMutation(const std::string& file) {
    constexpr int kMaxDepth = 10;
    const SourceText source = readSource(file, std::size_t{4} << 30);
    try {
        return mutationFrom(Json::parse(source.text, [](int depth, Json::parse_event_t, Json&) {
            if (depth > kMaxDepth) {
                throw Error("it is nested too deeply");
            }
            return true;
        }));
    } catch (const Json::parse_error& error) {
        throw Error(source.at(error.byte - 1, 1, "the result is cut off or damaged here"));
    } catch (const std::exception&) {
        throw Error({.message = "this is no whole result of 'retick mutate': " +
                                currentDiagnostic().message,
                     .file = file});
    }
}

Mutation mergeMutations(std::vector<std::pair<std::string, Mutation>> parts) {
    std::vector<ShardFile> files;
    Mutation whole;
    for (auto& [file, part] : parts) {
        files.push_back({file, part.shard});
        std::move(part.mutants.begin(), part.mutants.end(), std::back_inserter(whole.mutants));
        whole.closedModels = part.closedModels;
        whole.minScore = std::max(whole.minScore, part.minScore);
        if (!part.error.empty()) {
            whole.error = fmt::format("{}: {}", file, part.error);
        }
    }
    requireAllShards(files);
    std::sort(whole.mutants.begin(), whole.mutants.end(),
              [](const MutantResult& a, const MutantResult& b) { return a.number < b.number; });
    for (std::size_t number = 0; number < whole.mutants.size() && whole.error.empty(); ++number) {
        if (whole.mutants[number].number != number) {
            throw Error("the shards do not agree on which mutants there are",
                        "all shards need the same version of retick and of each compiler");
        }
    }
    whole.requireScore();
    return whole;
}

}  // namespace retick::quality
