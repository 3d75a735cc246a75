#include "cli/line_editor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <histedit.h>

#include <algorithm>
#include <clocale>

#include "components/process/on_demand.h"

namespace retick {
namespace {

RETICK_ON_DEMAND(el_end);
RETICK_ON_DEMAND(el_get);
RETICK_ON_DEMAND(el_gets);
RETICK_ON_DEMAND(el_init);
RETICK_ON_DEMAND(el_insertstr);
RETICK_ON_DEMAND(el_line);
RETICK_ON_DEMAND(el_set);
RETICK_ON_DEMAND(el_source);
RETICK_ON_DEMAND(history);
RETICK_ON_DEMAND(history_end);
RETICK_ON_DEMAND(history_init);

}  // namespace

LineEditor::LineEditor(Completer completer)
    : completer_(std::move(completer)), history_(history_init()) {
    constexpr int kLinesRemembered = 1000;
    // Without it, libedit drops every character that is not ASCII.
    std::setlocale(LC_CTYPE, "");
    // On standard error, the prompt also shows while the output is piped into a log.
    editor_ = el_init("retick", stdin, stderr, stderr);
    HistEvent event{};
    history(history_, &event, H_SETSIZE, kLinesRemembered);
    history(history_, &event, H_SETUNIQUE, 1);
    el_set(editor_, EL_CLIENTDATA, this);
    el_set(editor_, EL_EDITOR, "emacs");
    el_set(editor_, EL_SIGNAL, 1);
    el_set(editor_, EL_PROMPT, &promptOf);
    el_set(editor_, EL_HIST, history.get(), history_);
    el_set(editor_, EL_ADDFN, "complete", "Complete a word", &complete);
    el_set(editor_, EL_BIND, "^I", "complete", nullptr);
    el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    el_set(editor_, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
    el_source(editor_, nullptr);
}

LineEditor::~LineEditor() {
    el_end(editor_);
    history_end(history_);
}

LineEditor& LineEditor::of(editline* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<LineEditor*>(self);
}

char* LineEditor::promptOf(editline* editor) {
    return of(editor).prompt_.data();
}

unsigned char LineEditor::complete(editline* editor, int /*key*/) {
    const LineInfo* info = el_line(editor);
    const std::string line(info->buffer, info->cursor);
    const std::vector<std::string> words = of(editor).completer_(line);
    if (words.empty()) {
        return CC_ERROR;
    }
    // The words are sorted, so all share what the first and the last do.
    const std::string shared(words[0].begin(), std::ranges::mismatch(words[0], words.back()).in1);
    const std::size_t typed = line.size() - (line.find_last_of(" \t(!") + 1);
    if (shared.size() > typed) {
        el_insertstr(editor, shared.c_str() + typed);
    } else if (words.size() > 1) {
        fmt::print(stderr, "\n{}\n", fmt::join(words, "  "));
        return CC_REDISPLAY;
    }
    // A signal's name may go on with its value.
    if (words.size() == 1 && typed == line.size()) {
        el_insertstr(editor, " ");
    }
    return CC_REFRESH;
}

std::optional<std::string> LineEditor::read(std::string prompt) {
    prompt_ = std::move(prompt);
    int count = 0;
    const char* line = el_gets(editor_, &count);
    if (line == nullptr || count <= 0) {
        return std::nullopt;
    }
    const std::string_view text = line;
    return std::string(text.substr(0, text.find('\n')));
}

void LineEditor::remember(const std::string& line) {
    HistEvent event{};
    history(history_, &event, H_ENTER, line.c_str());
}

}  // namespace retick
