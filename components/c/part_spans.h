// Where the nodes of Clang's tree stand in the source, as far as macros let that be told.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "components/c/clang_tree.h"
#include "components/mutants.h"

namespace retick::c {

/// A node, and whether text can go before it and behind it: not where a macro brings in more.
struct Part {
    const ClangNode* node;
    bool hasOwnBegin = true;
    bool hasOwnEnd = true;

    std::size_t size() const { return node->children.size(); }
    const ClangNode* operator->() const { return node; }
    Part operator[](std::size_t index) const;
};

/// By absolute path.
using Sources = std::map<std::string, std::shared_ptr<const SourceText>>;

class PartSpans {
public:
    /// The tree's relative paths start at `folder`.
    PartSpans(const ClangTree& tree, const Sources& sources, const std::filesystem::path& folder);

    /// Nothing unless text can go around it, within one of the sources.
    std::optional<SourceSpan> of(const Part& part) const;
    /// Where the operator stands, if nothing else is between the operands.
    std::optional<SourceSpan> ofOperator(const Part& binary) const;

private:
    struct File {
        /// Null if it is none of the sources.
        std::shared_ptr<const SourceText> source;
        /// Clang counts a byte order mark.
        std::size_t skipped = 0;
    };

    std::vector<File> files_;
};

}  // namespace retick::c
