#include "cli/html/page.h"

#include <fmt/format.h>

#include "core/diagnostic.h"

namespace retick {
namespace {

const std::string_view kStyle =
#include "cli/html/embedded/page.css.inc"
    ;

const std::string_view kFrame =
#include "cli/html/embedded/page.html.inc"
    ;

}  // namespace

std::string htmlText(std::string_view text) {
    std::string markup;
    for (const char c : printable(text)) {
        const bool isMarkup = c == '<' || c == '>' || c == '&' || c == '"' || c == '\'';
        markup += isMarkup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
    }
    return markup;
}

std::string htmlPage(std::string_view title, std::string_view body) {
    return fmt::format(fmt::runtime(kFrame), fmt::arg("title", htmlText(title)),
                       fmt::arg("style", kStyle), fmt::arg("body", body));
}

}  // namespace retick
