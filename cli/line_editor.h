// Reads lines from the terminal, with editing, history and completion.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct editline;
struct history;

namespace retick {

class LineEditor {
public:
    /// Gives the words that the last one of a line may become.
    using Completer = std::function<std::vector<std::string>(std::string_view)>;

    explicit LineEditor(Completer completer);
    ~LineEditor();
    LineEditor(const LineEditor&) = delete;
    LineEditor& operator=(const LineEditor&) = delete;

    /// Nothing at the end of the input, and if a signal comes.
    std::optional<std::string> read(std::string prompt);
    void remember(const std::string& line);

private:
    static LineEditor& of(editline* editor);
    static char* promptOf(editline* editor);
    static unsigned char complete(editline* editor, int key);

    Completer completer_;
    std::string prompt_;
    struct history* history_;
    editline* editor_;
};

}  // namespace retick
