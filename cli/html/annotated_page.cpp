#include "cli/html/annotated_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/html/page.h"
#include "traces/files.h"

namespace retick {
namespace {

/// The lines of a text, with blanks for its tabs.
std::vector<std::string> split(std::string_view text) {
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find('\n', at), text.size());
        std::string& line = lines.emplace_back();
        for (const char c : text.substr(at, end - at)) {
            line += c == '\t'   ? std::string(4 - line.size() % 4, ' ')
                    : c == '\r' ? ""
                                : std::string(1, c);
        }
        at = end + 1;
    }
    return lines;
}

/// Empty for a file that cannot be read as text.
std::vector<std::string> linesOf(const std::string& path) {
    try {
        const std::string text = readSource(path).text;
        return split(text.find('\0') == std::string::npos ? text : "");
    } catch (const Error&) {
        return {};
    }
}

std::string noteMarkup(const LineNote& note, std::string_view prefix = {}) {
    if (note.text.empty()) {
        return {};
    }
    const std::size_t end = note.text.find('\n');
    std::string code;
    for (const std::string& line :
         split(end == std::string::npos ? "" : note.text.substr(end + 1))) {
        code += fmt::format("<code>{}</code>", htmlText(line));
    }
    return fmt::format(R"(<span class="note {}">{}{}{}</span>)", note.isGood ? "good" : "bad",
                       prefix, htmlText(note.text.substr(0, end)), code);
}

std::string fileMarkup(const AnnotatedFile& file) {
    const std::vector<std::string> lines = linesOf(file.path);
    std::map<std::size_t, std::vector<const LineNote*>> byLine;
    std::string body;
    for (const LineNote& note : file.notes) {
        if (note.line > 0 && note.line <= lines.size()) {
            byLine[note.line - 1].push_back(&note);
        } else {
            body += noteMarkup(note, note.line > 0 ? fmt::format("line {}: ", note.line) : "");
        }
    }
    body += lines.empty() ? "" : R"(<ol class="source" tabindex="0">)";
    for (std::size_t line = 0; line < lines.size(); ++line) {
        const std::vector<const LineNote*>& notes = byLine[line];
        const char* mark = notes.empty()                                   ? ""
                           : std::ranges::all_of(notes, &LineNote::isGood) ? R"( class="reached")"
                                                                           : R"( class="missed")";
        body += fmt::format("<li{}>{}", mark, htmlText(lines[line]));
        for (const LineNote* note : notes) {
            body += noteMarkup(*note);
        }
        body += "</li>\n";
    }
    body += lines.empty() ? "" : "</ol>";
    return fmt::format(
        R"(<details class="case"{}><summary class="head"><span class="title"><b>{}</b> <span>{}</span></span></summary><div class="body">{}</div></details>)"
        "\n",
        std::ranges::all_of(file.notes, &LineNote::isGood) ? "" : " open", htmlText(file.path),
        htmlText(file.summary), body);
}

}  // namespace

std::string annotatedPage(const std::string& title, const std::vector<Figure>& figures,
                          const std::vector<AnnotatedFile>& files) {
    std::string body =
        fmt::format("<header><h1>{}</h1></header>\n<dl class=\"figures\">", htmlText(title));
    for (const Figure& figure : figures) {
        body += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", htmlText(figure.label),
                            htmlText(figure.value));
    }
    body += "</dl>\n<main id=\"cases\">";
    for (const AnnotatedFile& file : files) {
        body += fileMarkup(file);
    }
    return htmlPage(title, body + "</main>\n");
}

}  // namespace retick
