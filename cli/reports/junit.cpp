// One test suite, with the model as each case's class. An expected failure counts as skipped, as it
// does in pytest's reports.
#include <fmt/format.h>

#include <pugixml.hpp>

#include "cli/reports/reports.h"
#include "schedules/results/failure_text.h"
#include "traces/atomic_file.h"

namespace retick {
namespace {

/// XML can hold neither control characters nor U+FFFE and U+FFFF, even escaped.
std::string xmlText(std::string text) {
    for (std::size_t at = 0; (at = text.find("\xEF\xBF", at)) != std::string::npos; ++at) {
        if (text[at + 2] == '\xBE' || text[at + 2] == '\xBF') {
            text[at + 2] = '\xBD';
        }
    }
    return text;
}

void set(pugi::xml_node node, const char* name, const std::string& text) {
    node.append_attribute(name) = xmlText(printable(text)).c_str();
}

std::string caseName(const CaseResult& result) {
    std::string name = result.traceFile.empty() ? result.name() : result.traceFile;
    if (result.trace) {
        name += fmt::format(" trace {}", *result.trace);
    }
    return result.implementation.empty() ? name
                                         : fmt::format("{} [{}]", name, result.implementation);
}

class JunitReporter : public Reporter, private pugi::xml_writer {
public:
    explicit JunitReporter(const std::string& file) : file_(file) {}

    void onCase(const CaseResult& result) override {
        pugi::xml_node node = suite_.append_child("testcase");
        set(node, "classname", result.name());
        set(node, "name", caseName(result));
        set(node, "file", result.traceFile.empty() ? result.name() : result.traceFile);
        set(node, "time", fmt::format("{:.3f}", result.seconds));
        if (result.verdict == Verdict::Pass) {
            return;
        }
        pugi::xml_node fault = node.append_child(result.verdict == Verdict::Fail ? "failure"
                                                 : result.isBad()                ? "error"
                                                                                 : "skipped");
        set(fault, "message",
            (result.verdict == Verdict::Xfail ? "failed as expected: " : "") + result.message);
        if (result.isBad()) {
            set(fault, "type", std::string(nameOf(result.verdict)));
            fault.text() = xmlText(failureText(result)).c_str();
        }
    }

    void onEnd(const Summary& ended) override {
        Summary summary = ended;
        // A server that reads only this file must not show green either.
        if (!summary.error.empty()) {
            CaseResult whole{.model = "retick"};
            whole.setError({.message = summary.error});
            summary.add(whole);
            onCase(whole);
        }
        for (pugi::xml_node node : {suite_.parent(), suite_}) {
            set(node, "name", "retick");
            node.append_attribute("tests") = summary.cases();
            node.append_attribute("failures") = summary.count(Verdict::Fail);
            node.append_attribute("errors") = summary.count(Verdict::Error);
            set(node, "time", fmt::format("{:.3f}", summary.seconds));
        }
        suite_.append_attribute("skipped") =
            summary.count(Verdict::Skip) + summary.count(Verdict::Xfail);
        document_.save(*this, "  ", pugi::format_default, pugi::encoding_utf8);
        file_.commit();
    }

private:
    void write(const void* data, std::size_t size) override {
        file_.sink().write({static_cast<const char*>(data), size});
    }

    AtomicFile file_;
    pugi::xml_document document_;
    pugi::xml_node suite_ = document_.append_child("testsuites").append_child("testsuite");
};

}  // namespace

std::unique_ptr<Reporter> junitReporter(const std::string& file) {
    return std::make_unique<JunitReporter>(file);
}

}  // namespace retick
