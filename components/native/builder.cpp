// What a build may do while it is under way.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "components/native/build_cache.h"
#include "components/process/process.h"
#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

/// The ways in which an #include could have named the file: "c.h", "b/c.h" and "a/b/c.h".
std::vector<fs::path> spellingsOf(const fs::path& file) {
    std::vector<fs::path> spellings = {file.filename()};
    for (fs::path rest = file.parent_path(); spellings.size() < 3 && rest.has_filename();
         rest = rest.parent_path()) {
        spellings.push_back(rest.filename() / spellings.back());
    }
    return spellings;
}

/// The headers that a file tests for with `__has_include`, which no compiler lists in its rule. An
/// empty name stands for an operand that comes from a macro.
std::vector<fs::path> headersTestedIn(const fs::path& file) {
    constexpr std::string_view kOperator = "__has_include";
    constexpr std::string_view kBlanks = " \t\r\n\\";
    std::ostringstream content;
    content << std::ifstream(file).rdbuf();
    std::string_view rest = content.view();
    const auto skip = [&](std::size_t count) {
        rest.remove_prefix(std::min(rest.find_first_not_of(kBlanks, count), rest.size()));
    };
    std::vector<fs::path> names;
    for (std::size_t at = 0; (at = rest.find(kOperator)) != std::string_view::npos;) {
        skip(at + kOperator.size());
        skip(rest.starts_with("_next") ? 5 : 0);
        if (rest.starts_with('(')) {
            skip(1);
            const bool isLiteral = rest.starts_with('"') || rest.starts_with('<');
            names.emplace_back(isLiteral ? rest.substr(1, rest.find_first_of("\">\n", 1) - 1) : "");
        }
    }
    return names;
}

/// Where GCC and Clang look without being told by a flag.
std::vector<fs::path> defaultIncludeFolders() {
    std::vector<fs::path> folders = {"/usr/local/include", "/usr/include"};
    for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
        const char* value = std::getenv(variable);
        std::istringstream list(value != nullptr ? value : "");
        for (std::string each; std::getline(list, each, ':');) {
            folders.emplace_back(each);
        }
    }
    return folders;
}

/// Leads with the tool's first error, as GCC, Clang, the linker or Verilator word it.
Diagnostic withFirstError(Diagnostic diagnostic) {
    std::istringstream lines(diagnostic.log);
    for (std::string line; std::getline(lines, line);) {
        const bool isVerilators = line.starts_with("%Error");
        const std::size_t mark = std::min({line.find(": error: "), line.find(": fatal error: "),
                                           line.find(": undefined reference")});
        if (!isVerilators && mark == std::string::npos) {
            continue;
        }
        const std::size_t begin = isVerilators ? std::min(line.find(": "), line.size() - 2) + 2 : 0;
        std::string message = line.substr(isVerilators ? begin : mark + 2);
        const std::size_t colon = line.find(':', begin);
        std::istringstream rest(line.substr(std::min(colon, line.size())));
        Place place;
        char sign = 0;
        if (rest >> sign >> place.line >> sign && sign == ':' && rest >> place.column >> sign) {
            diagnostic.file = displayPath(line.substr(begin, colon - begin));
            diagnostic.place = place;
            std::getline(rest >> std::ws, message);
        }
        const std::size_t severity = message.find("error: ");
        message.erase(0, severity <= 6 ? severity + 7 : 0);
        diagnostic.message = fmt::format("{} ({})", message, diagnostic.message);
        break;
    }
    return diagnostic;
}

}  // namespace

Builder::Builder(fs::path folder, const LinkContext& context)
    : folder_(std::move(folder)), context_(context) {
    fs::create_directory(scratch());
}

fs::path Builder::write(const fs::path& name, std::string_view content) const {
    fs::path path = folder_ / name;
    std::ofstream file(path, std::ios::binary);
    if (!file.write(content.data(), static_cast<std::streamsize>(content.size())).flush()) {
        throw systemError("write", path);
    }
    return path;
}

std::string Builder::run(const std::vector<std::string>& command, std::string_view subject) {
    if (const fs::path tool = findProgram(command.at(0), context_.folder); !tool.empty()) {
        dependOn(tool);
    }
    // Such as the script in "sh mycc". What a tool writes lies in the build's own folder.
    for (const std::string& word : command) {
        if (std::error_code error; fs::is_regular_file(context_.folder / word, error)) {
            dependOn(word);
        }
    }
    Finished finished = runCommand({.arguments = command,
                                    .folder = context_.folder,
                                    .environment = {"TMPDIR=" + scratch().native()},
                                    .keepsOutput = true},
                                   context_.timeouts.build, *context_.abort);
    if (finished.log.empty()) {
        finished.log = finished.output.substr(0, 4096);
    }
    for (const std::string& own : {scratch().native() + '/', folder_.native() + '/'}) {
        for (std::size_t at = 0; (at = finished.log.find(own, at)) != std::string::npos;) {
            finished.log.erase(at, own.size());
        }
    }
    try {
        finished.require(subject);
    } catch (const Error& error) {
        throw Error(withFirstError(error.diagnostic()));
    }
    return std::move(finished.output);
}

void Builder::dependOn(const fs::path& file) {
    fs::path path = context_.folder / file;
    if (!path.native().starts_with(folder_.native())) {
        dependencies_.insert(std::move(path));
    }
}

void Builder::dependOnRule(const fs::path& rule, const std::vector<fs::path>& searched) {
    dependOnFound(prerequisitesOf(readSource(rule).text), searched);
}

void Builder::dependOnFound(const std::vector<fs::path>& files,
                            const std::vector<fs::path>& searched) {
    std::set<fs::path> folders;
    std::set<fs::path> spellings;
    for (const fs::path& folder : searched) {
        folders.insert(context_.folder / folder);
    }
    std::vector<fs::path> everywhere = defaultIncludeFolders();
    everywhere.insert(everywhere.end(), searched.begin(), searched.end());
    for (const fs::path& name : files) {
        const fs::path file = context_.folder / name;
        if (!fs::exists(file)) {
            // The name was misread or the file is gone, so no later run may trust this build.
            isKept_ = false;
        }
        dependOn(file);
        for (const fs::path& header : headersTestedIn(file)) {
            if (header.empty()) {
                // The system's headers have such wrappers, and must not switch the cache off.
                isKept_ = isKept_ && file.native().starts_with("/usr/");
                continue;
            }
            dependOn(file.parent_path() / header);
            for (const fs::path& folder : everywhere) {
                dependOn(folder / header);
            }
        }
        if (file.native().starts_with(folder_.native())) {
            continue;
        }
        const std::vector<fs::path> own = spellingsOf(file);
        spellings.insert(own.begin(), own.end());
        if (file.native().starts_with((context_.folder / "").native())) {
            folders.insert(file.parent_path());
        }
    }
    for (const fs::path& folder : folders) {
        for (const fs::path& spelling : spellings) {
            // The first part that is missing stands for all that could come below it.
            fs::path candidate = folder;
            std::error_code error;
            if (std::any_of(spelling.begin(), spelling.end(), [&](const fs::path& part) {
                    return !fs::exists(candidate /= part, error);
                })) {
                dependOn(candidate);
            }
        }
    }
}

std::vector<fs::path> prerequisitesOf(std::string_view rule) {
    std::vector<std::string> names(1);
    for (std::size_t at = std::min(rule.find(": "), rule.size()) + 1;
         at < rule.size() && rule[at] != '\n'; ++at) {
        const std::string_view pair = rule.substr(at, 2);
        if (pair == "\\ " || pair == "\\\t" || pair == "\\#" || pair == "$$") {
            names.back() += rule[++at];
        } else if (pair == "\\\n" || rule[at] == ' ') {
            at += pair == "\\\n" ? 1 : 0;
            names.emplace_back();
        } else {
            names.back() += rule[at];
        }
    }
    std::erase(names, "");
    return {names.begin(), names.end()};
}

fs::path findProgram(const std::string& name, const fs::path& folder) {
    const auto isProgram = [](const fs::path& file) {
        std::error_code error;
        return access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file, error);
    };
    if (name.find('/') != std::string::npos) {
        return isProgram(folder / name) ? folder / name : fs::path();
    }
    const char* variable = std::getenv("PATH");
    std::istringstream folders(variable != nullptr ? variable : "/bin:/usr/bin");
    for (std::string each; std::getline(folders, each, ':');) {
        if (fs::path file = folder / each / name; isProgram(file)) {
            return file;
        }
    }
    return {};
}

}  // namespace retick
