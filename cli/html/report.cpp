// The reporter behind --html. The summary is plain markup, and a script draws the cases.
#include <fmt/format.h>

#include <algorithm>

#include "cli/html/page.h"
#include "cli/html/report_data.h"
#include "cli/reports/reports.h"
#include "schedules/results/failure_text.h"
#include "traces/atomic_file.h"

namespace retick {
namespace {

const std::string_view kBody =
#include "cli/html/embedded/report.html.inc"
    ;

const std::string_view kScript =
#include "cli/html/embedded/dom.js.inc"
#include "cli/html/embedded/lanes.js.inc"
#include "cli/html/embedded/report.js.inc"
#include "cli/html/embedded/waveform.js.inc"
    ;

std::string paragraphs(std::string_view lines) {
    std::string markup;
    while (!lines.empty()) {
        const std::size_t end = std::min(lines.find('\n'), lines.size() - 1) + 1;
        markup +=
            fmt::format("<p>{}</p>\n", htmlText(lines.substr(0, std::min(end, lines.find('\n')))));
        lines.remove_prefix(end);
    }
    return markup;
}

class HtmlReporter : public Reporter {
public:
    explicit HtmlReporter(const std::string& file) : file_(file) {}

    void onCase(const CaseResult& result) override {
        CaseResult& kept = cases_.emplace_back(result);
        kept.unchecked.clear();
        // Expected failures must not use up the room of those that turn the run red.
        std::size_t& faults = result.isBad() ? badFaults_ : expectedFaults_;
        if (result.fault && ++faults > (result.isBad() ? kMostFullFaults : kMostFullFaults / 3)) {
            kept.fault = std::make_shared<Fault>(Fault{.debugCommand = result.fault->debugCommand});
        }
    }

    void onEnd(const Summary& summary) override {
        const bool isGreen = summary.exitCode() == 0;
        const std::string_view outcome = isGreen                   ? "passed"
                                         : summary.exitCode() == 1 ? "failed"
                                                                   : "ended in an error";
        const std::string error =
            summary.error.empty()
                ? ""
                : fmt::format("<p class=\"bad\">error: {}</p>\n", htmlText(summary.error));
        const std::string body =
            fmt::format(fmt::runtime(kBody), fmt::arg("tone", isGreen ? "good" : "bad"),
                        fmt::arg("mark", isGreen ? "✓" : "✕"), fmt::arg("outcome", outcome),
                        fmt::arg("summary", paragraphs(summaryText(summary)) + error),
                        fmt::arg("plain", plainList()), fmt::arg("data", reportData(cases_)),
                        fmt::arg("script", kScript));
        file_.sink().write(htmlPage(fmt::format("retick: the run {}", outcome), body));
        file_.commit();
    }

private:
    /// For servers that show an artefact without its scripts.
    std::string plainList() const {
        constexpr std::size_t kMostLines = 100;
        constexpr std::size_t kLongestLine = 400;
        std::string markup;
        std::size_t lines = 0;
        for (const CaseResult& result : cases_) {
            if (result.isBad() && ++lines <= kMostLines) {
                markup += fmt::format("<li>{}: {}</li>\n", htmlText(result.name()),
                                      htmlText(result.message.substr(0, kLongestLine)));
            }
        }
        return markup;
    }

    AtomicFile file_;
    std::vector<CaseResult> cases_;
    std::size_t badFaults_ = 0;
    std::size_t expectedFaults_ = 0;
};

}  // namespace

std::unique_ptr<Reporter> htmlReporter(const std::string& file) {
    return std::make_unique<HtmlReporter>(file);
}

}  // namespace retick
