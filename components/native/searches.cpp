#include "components/native/searches.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>

#include "components/native/manifest.h"
#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

/// The distribution's packages do not hide each other's files, and have too many to watch.
bool isDistributed(const fs::path& path) {
    return std::ranges::any_of(
        std::array{"/usr/include/", "/usr/lib/", "/usr/lib64/", "/usr/share/", "/usr/bin/"},
        [&](const char* folder) { return path.native().starts_with(folder); });
}

std::string contentOf(const fs::path& file) {
    std::ostringstream content;
    content << std::ifstream(file).rdbuf();
    return std::move(content).str();
}

/// The ways in which a search could have named the file: "c.h", "b/c.h", "a/b/c.h", and all that
/// follows a searched folder.
void addSpellings(const fs::path& file, const std::set<fs::path>& folders,
                  std::set<fs::path>& spellings) {
    fs::path spelling = file.filename();
    std::size_t parts = 1;
    for (fs::path rest = file.parent_path(); rest.has_filename(); rest = rest.parent_path()) {
        if (parts++ <= 3 || folders.contains(rest / "")) {
            spellings.insert(spelling);
        }
        spelling = rest.filename() / spelling;
    }
}

/// Whether the compiler looks for a header beside this text first.
bool includesByQuotes(std::string_view text) {
    constexpr std::string_view kWord = "include";
    for (std::size_t at = 1; (at = text.find(kWord, at)) != std::string_view::npos; ++at) {
        const std::size_t before = text.find_last_not_of(" \t", at - 1);
        const std::size_t name = text.find_first_not_of(" \t", at + kWord.size());
        if (before < at && text[before] == '#' && name < text.size() && text[name] != '<') {
            return true;
        }
    }
    return false;
}

/// No compiler lists what its assembler reads.
bool makesAssemblerRead(std::string_view text) {
    return std::ranges::any_of(
        std::array{".incbin", ".include \"", ".include \\\""},
        [&](const char* directive) { return text.find(directive) != std::string_view::npos; });
}

/// The headers that a text tests for with `__has_include`, which no compiler lists in its rule. An
/// empty name stands for an operand that comes from a macro.
std::vector<fs::path> headersTestedIn(std::string_view rest) {
    constexpr std::string_view kOperator = "__has_include";
    constexpr std::string_view kBlanks = " \t\r\n\\";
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

/// Those that the linker's options name, also within "-Wl," and "@FILE".
Paths libraryFolders(Builder& builder, std::vector<std::string> words) {
    std::set<std::string> read;
    Paths folders = foldersIn("LIBRARY_PATH");
    folders.emplace_back("/usr/local/lib");
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string word = words[index];
        if (word.starts_with('@') && read.insert(word).second) {
            std::ranges::move(optionsIn(builder, word.substr(1)), std::back_inserter(words));
        } else if (word.starts_with("-Wl,")) {
            std::istringstream parts(word);
            for (std::string part; std::getline(parts, part, ',');) {
                words.push_back(part);
            }
        } else if (word == "-L" && index + 1 < words.size()) {
            folders.emplace_back(words[index + 1]);
        } else if (word.starts_with("-L")) {
            folders.emplace_back(word.substr(2));
        }
    }
    return folders;
}

/// The file in which a compiler with these flags tells where it looks for headers.
fs::path searchReport(Builder& builder, std::vector<std::string> command, bool asCpp) {
    command.insert(command.end(), {"-w", "-E", "-Wp,-v", "-x", asCpp ? "c++" : "c", "/dev/null",
                                   "-o", builder.scratch() / "nothing"});
    // The list goes to standard error, of which a log keeps only the ends.
    command.insert(command.begin(), {"sh", "-c", R"(LC_ALL=C exec "$@" 2>&1)", "sh"});
    fs::path answer = builder.scratch() / hashOf(fmt::format("{}", fmt::join(command, "\n")));
    if (!fs::exists(answer)) {
        builder.write(answer, builder.run(command, "the compiler"));
    }
    return answer;
}

/// Its members stay files of their own, which no linker lists.
bool isThinArchive(const fs::path& file) {
    std::string start(7, '\0');
    std::ifstream(file).read(start.data(), std::ssize(start));
    return start == "!<thin>";
}

}  // namespace

void dependOnFound(Builder& builder, const Paths& files, const Paths& searched,
                   const std::vector<std::string>& extensions) {
    const fs::path& base = builder.context().folder;
    std::set<fs::path> folders;
    for (const fs::path& folder : searched) {
        folders.insert(base / folder / "");
    }
    std::set<fs::path> spellings;
    for (const fs::path& name : files) {
        const fs::path file = base / name;
        if (builder.owns(file)) {
            continue;
        }
        // The name was misread or the file is gone, so no later run may trust this build.
        if (!fs::exists(file)) {
            builder.doNotKeep();
        }
        builder.dependOn(file);
        addSpellings(file, folders, spellings);
        for (const std::string& extension : extensions) {
            spellings.insert(file.stem() += extension);
        }
    }
    std::erase_if(folders, isDistributed);
    for (const fs::path& folder : folders) {
        for (const fs::path& spelling : spellings) {
            // The first part that is missing stands for all that could come below it.
            fs::path candidate = folder;
            std::error_code error;
            if (std::any_of(spelling.begin(), spelling.end(), [&](const fs::path& part) {
                    return !fs::exists(candidate /= part, error);
                })) {
                builder.dependOn(candidate);
            }
        }
    }
}

void dependOnHeaders(Builder& builder, const Paths& files, const Paths& searched) {
    Paths folders = searched;
    for (const fs::path& name : files) {
        const fs::path file = builder.context().folder / name;
        const std::string text = contentOf(file);
        bool isOpaque = makesAssemblerRead(text);
        for (const fs::path& header : headersTestedIn(text)) {
            isOpaque = isOpaque || header.empty();
            if (!header.empty()) {
                builder.dependOn(file.parent_path() / header);
                for (const fs::path& folder : searched) {
                    builder.dependOn(folder / header);
                }
            }
        }
        // The system's headers have such wrappers, and must not switch the cache off.
        if (isOpaque && !isDistributed(file)) {
            builder.doNotKeep();
        }
        if (includesByQuotes(text)) {
            folders.push_back(file.parent_path());
        }
    }
    dependOnFound(builder, files, folders);
}

/// The linker lists one file on each line, and does not escape blanks.
void dependOnLibraries(Builder& builder, const fs::path& rule,
                       const std::vector<std::string>& command) {
    std::istringstream lines(readSource(rule).text);
    std::string line;
    std::getline(lines, line);
    Paths libraries;
    while (std::getline(lines, line)) {
        if (line.ends_with(':')) {
            const fs::path file = line.substr(0, line.size() - 1);
            builder.dependOn(file);
            if (isThinArchive(builder.context().folder / file)) {
                builder.doNotKeep();
            }
            if (file.extension() == ".a" || file.extension() == ".so") {
                libraries.push_back(file);
            }
        }
    }
    dependOnFound(builder, libraries, libraryFolders(builder, command), {".a", ".so"});
}

/// GCC and Clang put a blank before each folder of the list, and quote those that do not exist.
Paths headerFolders(Builder& builder, const std::vector<std::string>& command, bool asCpp) {
    constexpr std::string_view kMissing = "ignoring nonexistent directory \"";
    std::ifstream lines(searchReport(builder, command, asCpp));
    const bool looksHereFirst = std::ranges::any_of(command, [](const std::string& flag) {
        return flag.starts_with("-include") || flag.starts_with("-imacros");
    });
    Paths folders = looksHereFirst ? Paths{"."} : Paths();
    bool isInList = false;
    for (std::string line; std::getline(lines, line);) {
        if (line == "End of search list.") {
            return folders;
        }
        if (line.starts_with(kMissing)) {
            folders.emplace_back(line.substr(kMissing.size(), line.size() - kMissing.size() - 1));
        } else if (isInList && line.starts_with(' ')) {
            folders.emplace_back(line.substr(1));
        }
        isInList = isInList || line.ends_with("search starts here:");
    }
    builder.doNotKeep();
    return folders;
}

std::vector<std::string> ruleFlags(Builder& builder, const std::vector<std::string>& command,
                                   bool asCpp, const fs::path& rule) {
    std::vector<std::string> flags{"-MD", "-MT", "object", "-MF", rule};
    // GCC would follow the links to a system header, so a changed link would go unseen.
    const std::string report = contentOf(searchReport(builder, command, asCpp));
    if (report.find("End of search list.") != std::string::npos &&
        report.find("clang -cc1") == std::string::npos) {
        flags.emplace_back("-fno-canonical-system-headers");
    }
    return flags;
}

Paths prerequisitesOf(std::string_view rule) {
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

std::vector<std::string> optionsIn(Builder& builder, const fs::path& file) {
    builder.dependOn(file);
    std::ifstream text(builder.context().folder / file);
    std::vector<std::string> words;
    for (std::string word; text >> std::quoted(word);) {
        words.push_back(word);
    }
    return words;
}

}  // namespace retick
