// A small model and short ways to check it, for tests of the commands.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

namespace retick::test {

/// B follows A, and M is N + 1.
inline constexpr const char* kEcho = R"(synchronous program Echo (1)
input signal A;
input signal N : integer;
output signal B;
output signal M : integer;
state (top) { if (A) { emit(B); }; if (N) { emit(M(?N + 1)); }; pause(); trans(top); }
)";
inline constexpr const char* kGoodTrace = "! reset;\nA\n% Output: B\n;\nN(1)\n% Output: M(2)\n;\n";
/// Diverges in M at tick 1.
inline constexpr const char* kBadTrace = "! reset;\nA\n% Output: B\n;\nN(1)\n% Output: M(3)\n;\n";

inline void writePair(const Sandbox& box, const std::string& stem,
                      const std::string& trace = kGoodTrace) {
    box.write(stem + ".s", kEcho);
    box.write(stem + ".eso", trace);
}

/// `rules` and `keys` are more members of the validate link and of the schedule, each behind a
/// comma.
inline std::string scheduleText(std::string_view rules = "", std::string_view keys = "") {
    return fmt::format(
        R"({{"chain": [{{"use": "replay"}}, {{"use": "s"}}, {{"use": "validate"{}}}]{}}})", rules,
        keys);
}

/// Runs a command, and checks its exit code and a part of what it prints.
inline Run expect(const Sandbox& box, std::string_view command, int status,
                  const std::string& text = "") {
    Run run = box.run(command);
    INFO("$ " << command << "\n" << run.all());
    CHECK(run.status == status);
    CHECK_THAT(run.all(), contains(text));
    return run;
}

/// The JSON result of `retick check ARGUMENTS`.
inline nlohmann::json resultOf(const Sandbox& box, std::string_view arguments = "") {
    const Run run = box.run(fmt::format("retick check --json - {}", arguments));
    INFO(run.all());
    return nlohmann::json::parse(run.out);
}

/// "FILE:VERDICT" for each case, with blanks between. FILE is the trace file, or else the model.
inline std::string verdictsOf(const Sandbox& box, std::string_view arguments = "") {
    const nlohmann::json result = resultOf(box, arguments);
    std::string text;
    for (const nlohmann::json& one : result.at("cases")) {
        const nlohmann::json& name = !one["trace_file"].is_null() ? one["trace_file"]
                                     : !one["model"].is_null()    ? one["model"]
                                                                  : one["schedule"];
        text += fmt::format("{}{}:{}", text.empty() ? "" : " ", name.get<std::string>(),
                            one["verdict"].get<std::string>());
    }
    return text;
}

}  // namespace retick::test
