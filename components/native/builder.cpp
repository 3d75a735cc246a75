#include "components/native/builder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "components/process/process.h"
#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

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
    // As in "sh mycc", "@flags" and "-specs=own". What a tool writes lies in the build's folder,
    // but for a linker's map.
    for (const std::string& word : command) {
        if (word.starts_with("-Wl,-Map") && word.find(',', 9) == std::string::npos) {
            continue;
        }
        for (const std::string& name : {word, word.substr(word.find_last_of("@=,") + 1)}) {
            if (std::error_code error; fs::is_regular_file(context_.folder / name, error)) {
                dependOn(name);
            }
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
    if (!owns(path)) {
        dependencies_.insert(std::move(path));
    }
}

fs::path findProgram(const std::string& name, const fs::path& folder) {
    const auto isProgram = [](const fs::path& file) {
        std::error_code error;
        return access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file, error);
    };
    if (name.find('/') != std::string::npos) {
        return isProgram(folder / name) ? folder / name : fs::path();
    }
    const std::vector<fs::path> usual = {"/bin", "/usr/bin"};
    for (const fs::path& each : std::getenv("PATH") != nullptr ? foldersIn("PATH") : usual) {
        if (fs::path file = folder / each / name; isProgram(file)) {
            return file;
        }
    }
    return {};
}

std::vector<fs::path> foldersIn(const char* variable) {
    const char* value = std::getenv(variable);
    std::istringstream list(value != nullptr ? value : "");
    std::vector<fs::path> folders;
    for (std::string each; std::getline(list, each, ':');) {
        folders.emplace_back(each);
    }
    return folders;
}

}  // namespace retick
