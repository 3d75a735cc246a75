#include "components/c/clang_tree.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "components/native/searches.h"
#include "traces/files.h"

namespace retick::c {
namespace fs = std::filesystem;
namespace {

/// Each level of the tree is two of JSON.
constexpr std::size_t kMaxDepth = 4096;

/// Clang names a location's file only if it is not that of the location before, so each has to be
/// read, in order.
class TreeReader {
public:
    explicit TreeReader(std::vector<fs::path>& files) : files_(files) {}

    ClangNode read(simdjson::dom::object object) {
        ClangNode node;
        for (const auto [key, value] : object) {
            if (value.is_string()) {
                readText(key, value, node);
            } else if (value.is_bool() && bool(value)) {
                node.flags.emplace_back(key);
            } else if (key == "loc") {
                readEdge(value);
            } else if (key == "range") {
                node.begin = readEdge(value["begin"]);
                node.end = readEdge(value["end"]);
            } else if (key == "type" && value.is_object()) {
                const auto plain = value["desugaredQualType"];
                node.type = std::string_view(plain.is_string() ? plain : value["qualType"]);
            } else if (key == "referencedDecl") {
                node.referenced = std::string_view(value["kind"]);
            } else if (key == "inner" || key == "array_filler") {
                for (const simdjson::dom::element child : simdjson::dom::array(value)) {
                    node.children.push_back(read(child));
                }
            }
        }
        return node;
    }

private:
    static void readText(std::string_view key, std::string_view text, ClangNode& node) {
        if (key == "kind") {
            node.kind = text;
        } else if (key == "opcode") {
            node.opcode = text;
        } else if (key == "value") {
            node.value = text;
        } else if (key == "storageClass") {
            node.storageClass = text;
        }
    }

    Edge readEdge(simdjson::dom::object location) {
        if (location["spellingLoc"].is_object()) {
            const Edge spelled = readEdge(location["spellingLoc"]);
            Edge edge = readEdge(location["expansionLoc"]);
            edge.isInMacro = true;
            edge.spelling = spelled.offset;
            return edge;
        }
        if (location["file"].is_string()) {
            const std::string_view name = location["file"];
            const auto [known, isNew] = numbers_.emplace(name, files_.size());
            if (isNew) {
                files_.emplace_back(name);
            }
            file_ = known->second;
        }
        if (!location["offset"].is_number()) {
            return {};
        }
        return {file_, static_cast<std::uint32_t>(std::uint64_t(location["offset"])),
                static_cast<std::uint32_t>(std::uint64_t(location["tokLen"]))};
    }

    std::vector<fs::path>& files_;
    std::map<std::string, int> numbers_;
    int file_ = -1;
};

std::vector<std::string> clangCommand(const Compiler& compiler, const fs::path& unit) {
    std::vector<std::string> command = {"clang", "-Wno-everything", "-O2"};
    bool takesNext = false;
    for (const std::string& flag : compiler.flags) {
        bool isKept = std::exchange(takesNext, false);
        for (const std::string_view option :
             {"-I", "-D", "-U", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"}) {
            isKept = isKept || flag.starts_with(option);
            takesNext = takesNext || flag == option;
        }
        if (isKept || flag.starts_with("-O") ||
            (flag.starts_with("-std=") && (flag.find("++") != std::string::npos) == isCpp(unit))) {
            command.push_back(flag);
        }
    }
    if (isCpp(unit)) {
        // As GCC does. An older Clang would take C++14.
        command.insert(command.begin() + 1, "-std=gnu++17");
    }
    return command;
}

/// The tree of the C++ library takes hundreds of megabytes, but is not printed once precompiled.
std::string libraryIncludes(const std::vector<fs::path>& files, const LinkContext& context) {
    std::set<std::string> names;
    for (const fs::path& file : files) {
        std::istringstream lines(readSource(context.folder / file).text);
        for (std::string line; std::getline(lines, line);) {
            const std::size_t open = line.find('<');
            const std::size_t close = line.find_first_of(">./", open);
            if (line.starts_with("#include") && close != std::string::npos && line[close] == '>') {
                names.insert(line.substr(open, close + 1 - open));
            }
        }
    }
    std::string text;
    for (const std::string& name : names) {
        text += fmt::format("#if __has_include({0})\n#include {0}\n#endif\n", name);
    }
    return text;
}

}  // namespace

bool ClangNode::has(std::string_view flag) const {
    return std::find(flags.begin(), flags.end(), flag) != flags.end();
}

ClangTree parseWithClang(Builder& builder, const Compiler& compiler, const fs::path& unit) {
    if (findProgram("clang", builder.context().folder).empty()) {
        throw Error("looking into C or C++ needs Clang's parser, and 'clang' is not installed",
                    "install it (on Debian: apt install clang); the model keeps its own compiler");
    }
    std::vector<std::string> command = clangCommand(compiler, unit);
    const auto run = [&](std::vector<std::string> more) {
        more.insert(more.begin(), command.begin(), command.end());
        return builder.run(more, "Clang");
    };
    ClangTree tree;
    tree.ownFiles = prerequisitesOf(run({"-MM", "-MT", "unit", unit}));
    if (isCpp(unit)) {
        const fs::path library = builder.scratch() / "library.pch";
        run({builder.write("scratch/library.hpp",
                           libraryIncludes(tree.ownFiles, builder.context())),
             "-o", library});
        command.insert(command.end(), {"-include-pch", library});
    }
    const std::string text = run({"-fsyntax-only", "-Xclang", "-ast-dump=json", unit});
    try {
        simdjson::dom::parser parser;
        if (const simdjson::error_code error = parser.allocate(text.size(), kMaxDepth)) {
            throw simdjson::simdjson_error(error);
        }
        tree.root = TreeReader(tree.files).read(parser.parse(text));
    } catch (const simdjson::simdjson_error& error) {
        throw Error(fmt::format("cannot read Clang's tree of the model: {}", error.what()));
    }
    return tree;
}

}  // namespace retick::c
