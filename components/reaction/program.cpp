#include "components/reaction/program.h"

namespace retick::reaction {

Diagnostic Program::at(Span span, std::string message) const {
    if (span.empty()) {
        return {.message = std::move(message), .file = sources.empty() ? name : sources[0]->file};
    }
    return sources[span.file]->at(span.offset, span.length, std::move(message));
}

std::string_view Program::text(Span span) const {
    return span.empty()
               ? std::string_view()
               : std::string_view(sources[span.file]->text).substr(span.offset, span.length);
}

}  // namespace retick::reaction
