#include "cli/model_guess.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include "schedules/results/json_text.h"
#include "traces/files.h"
#include "traces/trace_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

/// How likely an extension is that of the models, by what it says alone.
enum class Likeness : std::uint8_t { Companion, Kieler, Unknown, Program, Simulated };

Likeness likenessOf(const std::string& extension) {
    static const std::set<std::string> kCompanions{
        ".properties", ".md",  ".txt", ".rst", ".html", ".pdf", ".png", ".jpg", ".jpeg",
        ".gif",        ".svg", ".dot", ".log", ".bak",  ".h",   ".hpp", ".o"};
    if (simulatorFor("m" + extension) != nullptr) {
        return Likeness::Simulated;
    }
    if (extension == ".py" || extension == ".c" || extension == ".cpp") {
        return Likeness::Program;
    }
    if (extension == ".sctx" || extension == ".lus") {
        return Likeness::Kieler;
    }
    return kCompanions.contains(extension) ? Likeness::Companion : Likeness::Unknown;
}

struct Candidates {
    std::vector<fs::path> traced;
    std::vector<fs::path> all;
};

/// The files that look like models, by their extension.
std::map<std::string, Candidates> findCandidates(const fs::path& folder) {
    std::map<std::string, Candidates> found;
    std::set<fs::path> traced;
    std::vector<fs::path> others;
    for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied),
         end;
         at != end; ++at) {
        const fs::path& path = at->path();
        if (path.filename().string().starts_with('.')) {
            at.disable_recursion_pending();
        } else if (!traceExtension(path.filename().string()).empty()) {
            traced.insert(fs::path(path).replace_extension());
        } else if (std::error_code ignored; path.has_extension() && at->is_regular_file(ignored)) {
            others.push_back(path);
        }
    }
    std::sort(others.begin(), others.end());
    std::set<fs::path> runnable;
    for (const fs::path& path : others) {
        if (likenessOf(path.extension()) >= Likeness::Program) {
            runnable.insert(fs::path(path).replace_extension());
        }
    }
    for (const fs::path& path : others) {
        const fs::path stem = fs::path(path).replace_extension();
        const Likeness likeness = likenessOf(path.extension());
        const bool isBesideModel = likeness != Likeness::Kieler && runnable.contains(stem);
        if (likeness >= Likeness::Program || (traced.contains(stem) && !isBesideModel)) {
            Candidates& candidates = found[path.extension()];
            candidates.all.push_back(path);
            if (traced.contains(stem)) {
                candidates.traced.push_back(path);
            }
        }
    }
    return found;
}

/// What retick can run comes first, unless the user has a command for the rest.
std::string likeliest(const std::map<std::string, Candidates>& found, bool hasCommand) {
    const auto rank = [&](const auto& each) {
        const Likeness likeness = likenessOf(each.first);
        const bool mayRun = likeness >= (hasCommand ? Likeness::Kieler : Likeness::Unknown);
        return std::tuple(mayRun, likeness != Likeness::Companion, each.second.traced.size(),
                          likeness == Likeness::Simulated, each.second.all.size());
    };
    return std::max_element(found.begin(), found.end(),
                            [&](const auto& a, const auto& b) { return rank(a) < rank(b); })
        ->first;
}

/// The style of the `c` link, by the names that each generator gives. Empty if none has them.
std::string_view styleOf(const Candidates& files) {
    for (const fs::path& file : files.traced.empty() ? files.all : files.traced) {
        std::string code = fs::file_size(file) > kMaxSourceSize ? "" : readSource(file).text;
        std::erase_if(code, [](unsigned char letter) { return std::isspace(letter); });
        const auto has = [&](const char* text) { return code.find(text) != std::string::npos; };
        if (!has("TickData") && has("_reset(") && has("_O_")) {
            return "esterel";
        }
        if (has("TickData") || (has("tick(") && has("reset("))) {
            return "kieler";
        }
    }
    return {};
}

void guessC(const Candidates& files, ModelGuess& guess) {
    if (const std::string_view style = styleOf(files); !style.empty()) {
        guess.link = fmt::format(R"({{"use": "c", "style": "{}"}})", style);
        return;
    }
    guess.link = R"json({"use": "c",
     "state": "YourInputs in; YourOutputs out;",
     "reset": "your_reset()",
     "step": "your_step(&in, &out)",
     "inputs": "in",
     "outputs": "out"})json";
    guess.notes.emplace_back(
        "this is not C from KIELER or Esterel, so put your own types and calls into the c link");
}

void guessExec(const std::string& extension, std::vector<std::string> command, ModelGuess& guess) {
    if (command.empty()) {
        command = {extension == ".py" ? "python3" : "your-simulator", "{model}"};
        if (extension != ".py") {
            guess.notes.push_back(
                fmt::format("put the command that runs a {} file into the exec link", extension));
        }
    }
    guess.link = fmt::format(R"({{"use": "exec", "command": {}}})", jsonText(command));
}

}  // namespace

ModelGuess guessModels(const fs::path& folder, const RunOptions& run) {
    std::map<std::string, Candidates> found = findCandidates(folder);
    const std::string extension = !run.extension.empty() ? run.extension
                                  : found.empty()        ? ".s"
                                                         : likeliest(found, !run.command.empty());
    ModelGuess guess{{extension}};
    if (found.empty() && run.extension.empty()) {
        guess.notes.emplace_back(R"(there is no model here yet, so "models" is a guess)");
    }
    if (const SimulatorKind* kind = simulatorFor("m" + extension);
        kind != nullptr && run.command.empty()) {
        guess.link = fmt::format(R"({{"use": "{}"}})", kind->name);
        for (const auto& [other, files] : found) {
            const SimulatorKind* more = simulatorFor("m" + other);
            if (more != nullptr && run.extension.empty()) {
                guess.extensions.insert(other);
                guess.link = more == kind ? guess.link : R"({"use": "auto"})";
            }
        }
    } else if (run.command.empty() && (extension == ".c" || extension == ".cpp")) {
        guessC(found[extension], guess);
    } else {
        guessExec(extension, run.command, guess);
    }
    return guess;
}

}  // namespace retick
