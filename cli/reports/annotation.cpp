#include "cli/reports/annotation.h"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "schedules/results/failure_text.h"

namespace retick {
namespace {

std::string escape(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char c : text) {
        escaped += special.find(c) == std::string_view::npos ? std::string(1, c)
                                                             : fmt::format("%{:02X}", c);
    }
    return escaped;
}

std::string property(std::string_view text) {
    return escape(printable(text), "%\r\n:,");
}

/// GitHub takes paths from the repository's root, whatever folder the step runs in.
std::string inWorkspace(const std::string& file) {
    const char* root = std::getenv("GITHUB_WORKSPACE");
    return root == nullptr || file.empty() ? file
                                           : std::filesystem::absolute(file)
                                                 .lexically_normal()
                                                 .lexically_proximate(root)
                                                 .string();
}

}  // namespace

bool isInGithubActions() {
    const char* value = std::getenv("GITHUB_ACTIONS");
    return value != nullptr && std::string_view(value) == "true";
}

std::string githubAnnotation(const CaseResult& result) {
    Diagnostic where;
    if (result.fault) {
        where = result.fault->error
                    ? *result.fault->error
                    : differenceDiagnostic(result, result.fault->divergence->signals.at(0));
    }
    const std::string place =
        where.place.line == 0
            ? ""
            : fmt::format(",line={},col={}", where.place.line, std::max(1U, where.place.column));
    return fmt::format("::error file={}{},title={}::{}\n",
                       property(inWorkspace(where.file.empty() ? result.name() : where.file)),
                       place, property("retick: " + result.name()),
                       escape(printable(result.message), "%\r\n"));
}

}  // namespace retick
