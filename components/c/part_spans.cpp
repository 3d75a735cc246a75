#include "components/c/part_spans.h"

#include <algorithm>

#include "components/native/instrumentation.h"

namespace retick::c {
namespace fs = std::filesystem;
namespace {

bool inOneMacro(const Edge& one, const Edge& other) {
    return one.isInMacro && other.isInMacro && one.file == other.file && one.offset == other.offset;
}

/// The end of the arguments that follow a macro's name, or nothing if that is hard to tell.
std::optional<std::size_t> endOfMacro(std::string_view text, std::size_t nameEnd) {
    std::size_t at = text.find_first_not_of(" \t\r\n", nameEnd);
    if (at == std::string_view::npos || text[at] != '(') {
        return nameEnd;
    }
    for (std::size_t depth = 0; at < text.size(); ++at) {
        const std::string_view pair = text.substr(at, 2);
        if (text[at] == '"' || text[at] == '\'' || pair == "//" || pair == "/*") {
            break;
        }
        depth += text[at] == '(' ? 1 : 0;
        if (text[at] == ')' && --depth == 0) {
            return at + 1;
        }
    }
    return std::nullopt;
}

}  // namespace

Part Part::operator[](std::size_t index) const {
    const ClangNode& child = node->children.at(index);
    const auto isOwn = [&](Edge ClangNode::*side, bool parentsIsOwn) {
        const Edge& edge = child.*side;
        if (!edge.isInMacro) {
            return true;
        }
        for (const std::size_t other : {index - 1, index + 1}) {
            if (other < size() && (inOneMacro(edge, node->children[other].begin) ||
                                   inOneMacro(edge, node->children[other].end))) {
                return false;
            }
        }
        return (edge != node->*side || parentsIsOwn) &&
               (child.begin == node->begin || !inOneMacro(edge, node->begin)) &&
               (child.end == node->end || !inOneMacro(edge, node->end));
    };
    return {&child, isOwn(&ClangNode::begin, hasOwnBegin), isOwn(&ClangNode::end, hasOwnEnd)};
}

PartSpans::PartSpans(const ClangTree& tree, const Sources& sources, const fs::path& folder)
    : files_(tree.files.size()) {
    for (std::size_t index = 0; index < files_.size(); ++index) {
        const fs::path file = (folder / tree.files[index]).lexically_normal();
        if (const auto found = sources.find(file); found != sources.end()) {
            files_[index] = {found->second, fs::file_size(file) - found->second->text.size()};
        }
    }
}

std::optional<SourceSpan> PartSpans::of(const Part& part) const {
    const Edge& begin = part->begin;
    const Edge& end = part->end;
    if (begin.file < 0 || end.file != begin.file || !files_[begin.file].source ||
        !part.hasOwnBegin || !part.hasOwnEnd || end.offset < begin.offset) {
        return std::nullopt;
    }
    const File& file = files_[begin.file];
    std::optional<std::size_t> last = end.offset + end.length - file.skipped;
    last = end.isInMacro ? endOfMacro(file.source->text, *last) : last;
    return last ? std::optional(spanOf(file.source, begin.offset - file.skipped, *last))
                : std::nullopt;
}

std::optional<SourceSpan> PartSpans::ofOperator(const Part& binary) const {
    const std::optional<SourceSpan> left = of(binary[0]);
    const std::optional<SourceSpan> right = of(binary[1]);
    if (!left || !right || left->source != right->source) {
        return std::nullopt;
    }
    const std::string& text = left->source->text;
    const std::string& sign = binary->opcode;
    const auto skipBlanks = [&](std::size_t at) {
        while ((at = text.find_first_not_of(" \t\r\n", at)) < right->offset) {
            if (text.compare(at, 2, "//") == 0) {
                at = text.find('\n', at);
            } else if (text.compare(at, 2, "/*") == 0) {
                at = std::min(text.find("*/", at + 2), text.size()) + 2;
            } else {
                break;
            }
        }
        return std::min(at, text.size());
    };
    const std::size_t at = skipBlanks(left->offset + left->length);
    return text.compare(at, sign.size(), sign) == 0 && skipBlanks(at + sign.size()) == right->offset
               ? std::optional(spanOf(left->source, at, at + sign.size()))
               : std::nullopt;
}

}  // namespace retick::c
