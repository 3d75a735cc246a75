#include "components/verilog/file_search.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace retick::verilog {
namespace fs = std::filesystem;
namespace {

/// The A and B of "+option+A+B".
std::vector<std::string> argumentsOf(const std::string& flag) {
    std::istringstream list(flag.substr(flag.find('+', 1) + 1));
    std::vector<std::string> arguments;
    for (std::string each; std::getline(list, each, '+');) {
        arguments.push_back(each);
    }
    return arguments;
}

struct Search {
    /// Paths in `flags` start at `base`.
    void read(const std::vector<std::string>& flags, const fs::path& base) {
        std::string_view option;
        for (const std::string& flag : flags) {
            // Verilator fills in environment variables.
            if (flag.find('$') != std::string::npos && !flag.starts_with("-D") &&
                !flag.starts_with("-G")) {
                builder.doNotKeep();
            }
            if (option == "-y" || flag.starts_with("-I")) {
                folders.push_back(base / flag.substr(option == "-y" ? 0 : 2));
            } else if (option == "-f" || option == "-F") {
                readFile(base / flag, option == "-F");
            } else if (flag.starts_with("+incdir+")) {
                for (const std::string& folder : argumentsOf(flag)) {
                    folders.push_back(base / folder);
                }
            } else if (flag.starts_with("+libext+")) {
                std::ranges::move(argumentsOf(flag), std::back_inserter(extensions));
            }
            option = std::string_view(flag).substr(flag.starts_with("--") ? 1 : 0);
            looksBesideFiles = looksBesideFiles || option == "-relative-includes";
        }
    }

    void readFile(const fs::path& file, bool isBase) {
        if (optionFiles.insert(file).second) {
            read(optionsIn(builder, file), isBase ? file.parent_path() : "");
        }
    }

    Builder& builder;
    Paths folders{"."};
    std::vector<std::string> extensions{".v", ".sv"};
    bool looksBesideFiles = false;
    std::set<fs::path> optionFiles{};
};

}  // namespace

void dependOnDesign(Builder& builder, const Paths& files, const std::vector<std::string>& flags) {
    Search search{builder};
    search.read(flags, {});
    if (search.looksBesideFiles) {
        for (const fs::path& file : files) {
            search.folders.push_back(file.parent_path());
        }
    }
    dependOnFound(builder, files, search.folders, search.extensions);
}

}  // namespace retick::verilog
