// The syntax tree that Clang prints of a translation unit.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "components/native/compiler.h"

namespace retick::c {

/// The first or the last token of a node. For one that comes from a macro, `offset` and `length`
/// are those of the macro's name where it is used.
struct Edge {
    /// An index into `files`, or -1 for what is not written anywhere.
    int file = -1;
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
    bool isInMacro = false;
    /// Tells the tokens of one macro apart.
    std::uint32_t spelling = 0;

    bool operator==(const Edge&) const = default;
};

/// Kinds and flags have Clang's names. A part that was left out, as in `for (;;)`, has no kind.
struct ClangNode {
    std::string kind;
    /// Without its typedefs.
    std::string type;
    std::string opcode;
    std::string value;
    std::string storageClass;
    /// The kind of the declaration that a name stands for.
    std::string referenced;
    /// The attributes that are true, such as "hasElse".
    std::vector<std::string> flags;
    Edge begin;
    Edge end;
    std::vector<ClangNode> children;

    bool has(std::string_view flag) const;
};

struct ClangTree {
    ClangNode root;
    std::vector<std::filesystem::path> files;
    /// All that the unit is made of, apart from system headers.
    std::vector<std::filesystem::path> ownFiles;
};

/// Of the compiler's flags, Clang gets those that steer the preprocessor and the language.
ClangTree parseWithClang(Builder& builder, const Compiler& compiler,
                         const std::filesystem::path& unit);

}  // namespace retick::c
