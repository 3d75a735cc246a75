// Prints each case that did not pass as it comes, and the summary.
#include <fmt/format.h>

#include <condition_variable>
#include <map>
#include <thread>

#include "cli/reports/annotation.h"
#include "cli/reports/reports.h"
#include "cli/terminal.h"

namespace retick {
namespace {

class ConsoleReporter : public Reporter {
public:
    explicit ConsoleReporter(std::FILE* stream) : stream_(stream) {
        // One long trace sends no event for a long time.
        if (isTerminal(stderr)) {
            ticker_ = std::jthread([this](const std::stop_token& stop) {
                std::unique_lock lock(mutex_);
                std::condition_variable_any idle;
                while (!idle.wait_for(lock, stop, std::chrono::milliseconds(250),
                                      [&] { return stop.stop_requested(); })) {
                    showProgress();
                }
            });
        }
    }

    void onProgress(std::size_t done, std::size_t total) override {
        const std::lock_guard lock(mutex_);
        done_ = done;
        total_ = total;
        showProgress();
    }

    void onCase(const CaseResult& result) override {
        if (!result.implementation.empty()) {
            byImplementation_[result.implementation].add(result);
        }
        if (result.verdict == Verdict::Pass) {
            return;
        }
        if (result.wasNotRun()) {
            stopReason_ = result.message;
            return;
        }
        std::string text = result.verdict == Verdict::Skip ? skipText(result)
                                                           : failureText(result, palette_) + "\n";
        if (result.isBad() && isInGithubActions()) {
            text += githubAnnotation(result);
        }
        const std::lock_guard lock(mutex_);
        bad_ += result.isBad() ? 1 : 0;
        progress_.clear();
        print(text, stream_);
    }

    void onEnd(const Summary& summary) override {
        ticker_ = {};
        progress_.clear();
        std::string text =
            stopReason_.empty() ? "" : "the remaining cases were " + stopReason_ + "\n";
        for (const auto& [name, own] : byImplementation_) {
            text += fmt::format("{}: {}\n", printable(name), verdictsText(own, palette_));
        }
        print(text + summaryText(summary, palette_), stream_);
        if (!summary.error.empty()) {
            print(Diagnostic{summary.error}.render(), stderr);
        }
    }

private:
    std::string skipText(const CaseResult& result) const {
        return fmt::format("{}  {}{}: {}\n", palette_.notable("SKIP"),
                           printable(result.traceFile.empty() ? result.name() : result.traceFile),
                           result.trace ? fmt::format("  trace {}", *result.trace) : "",
                           printable(result.message));
    }

    void showProgress() {
        if (total_ > 0 && progress_.isDue()) {
            const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(
                std::chrono::steady_clock::now() - start_);
            progress_.show(fmt::format("{} of {} done{}, {} s", done_, total_,
                                       bad_ > 0 ? fmt::format(", {} not passed", bad_) : "",
                                       seconds.count()));
        }
    }

    std::FILE* stream_;
    Palette palette_ = paletteFor(stream_);
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::map<std::string, Summary> byImplementation_;
    std::string stopReason_;

    std::mutex mutex_;
    ProgressLine progress_;
    std::size_t done_ = 0;
    std::size_t total_ = 0;
    std::size_t bad_ = 0;
    std::jthread ticker_;
};

}  // namespace

std::unique_ptr<Reporter> consoleReporter(std::FILE* stream) {
    return std::make_unique<ConsoleReporter>(stream);
}

}  // namespace retick
