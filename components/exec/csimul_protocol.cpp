// Esterel's command-line simulator, as built with `esterel -simul`.
//
//     request = item* ";"            answer = anything "--- Output:" item*
//     item    = NAME [ "(" value ")" ]
//
// A string doubles its quotes and has no escapes. Each request comes back behind a prompt. One that
// is refused gets no answer, only "*** Error" on standard error.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "components/exec/protocol.h"
#include "traces/literal.h"

namespace retick {
namespace {

constexpr std::string_view kAnswerMark = "--- Output:";

bool isWordByte(char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_';
}

std::size_t wordSize(std::string_view text) {
    return std::find_if_not(text.begin(), text.end(), isWordByte) - text.begin();
}

bool isEcho(std::string_view line) {
    return line.ends_with(';') && line.substr(wordSize(line)).starts_with("> ");
}

/// The size of the string that `text` starts with, or 0 if it has no end.
std::size_t readString(std::string_view text, std::string& content) {
    content.clear();
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at] == '"') {
            ++at;
            if (!text.substr(at).starts_with('"')) {
                return at;
            }
        }
        content += text[at];
    }
    return 0;
}

class CsimulProtocol : public Protocol {
public:
    CsimulProtocol(Child& child, ChildPorts& ports) : child_(child), ports_(ports) {
        child.watchLogFor("*** Error");
    }

    void writeRequest(Row row, ByteSink& sink) override {
        bool isFirst = true;
        for (const Input& input : ports_.inputs()) {
            if (input.column->present(row)) {
                sink.write(std::exchange(isFirst, false) ? "" : " ");
                writeItem(input, row, sink);
            }
        }
        sink.write(";\n");
    }

    void readAnswer(Row row) override {
        for (bool wasEchoed = false;;) {
            const std::string_view line = child_.readLine();
            if (isEcho(line)) {
                if (std::exchange(wasEchoed, true)) {
                    throw child_.fault("refused the tick: " + printable(child_.refusal()));
                }
            } else if (const std::size_t mark = line.find(kAnswerMark);
                       mark != std::string_view::npos) {
                if (mark > 0) {
                    child_.log(line.substr(0, mark));
                }
                readItems(line, mark + kAnswerMark.size(), row);
                return;
            } else {
                child_.log(line);
            }
        }
    }

    bool isAnswer(std::string_view line) const override {
        return line.find(kAnswerMark) != std::string_view::npos;
    }

private:
    static void writeItem(const Input& input, Row row, ByteSink& sink) {
        const Column& column = *input.column;
        const Kind kind = column.kind(row);
        const bool isString = kind == Kind::String;
        // Anything else could be taken for a command, or for the end of the tick.
        if (wordSize(input.name) != input.name.size() || kind == Kind::Array ||
            (isString && column.bytes(row).find_first_of("\r\n") != std::string_view::npos)) {
            throw Error(fmt::format("the csimul protocol cannot carry {}",
                                    describe(input.name, column.value(row))));
        }
        sink.write(input.name);
        if (kind == Kind::Pure) {
            return;
        }
        sink.put('(');
        if (isString) {
            sink.put('"');
            for (const char byte : column.bytes(row)) {
                sink.write(byte == '"' ? "\"\"" : std::string_view(&byte, 1));
            }
            sink.put('"');
        } else {
            writeLiteral(sink, column, row);
        }
        sink.put(')');
    }

    void readItems(std::string_view line, std::size_t start, Row row) {
        for (std::string_view rest = trimBlanks(line.substr(start)); !rest.empty();) {
            const std::string_view name = rest.substr(0, wordSize(rest));
            Column* column = name.empty() ? nullptr : &ports_.output(name);
            const std::size_t valueSize = column == nullptr || column->present(row)
                                              ? std::string_view::npos
                                              : readValue(rest.substr(name.size()), *column, row);
            if (valueSize == std::string_view::npos) {
                throw child_.fault("wrote an answer that cannot be read", line,
                                   rest.data() - line.data());
            }
            rest = trimBlanks(rest.substr(name.size() + valueSize));
        }
    }

    /// Tells the size of the parentheses that `text` starts with, 0 for none, or `npos` on a fault.
    std::size_t readValue(std::string_view text, Column& column, Row row) {
        if (!text.starts_with('(')) {
            column.setPresent(row);
            return 0;
        }
        text.remove_prefix(1);
        const bool isString = text.starts_with('"');
        const std::size_t size = isString ? readString(text, string_) : text.find(')');
        if (size == 0 || size >= text.size() || text[size] != ')') {
            return std::string_view::npos;
        }
        const std::string_view value = text.substr(0, size);
        if (isString) {
            column.setString(row, string_);
        } else if (value == "true" || value == "false") {
            column.setBool(row, value == "true");
        } else if (!parseNumber(value, column, row)) {
            column.setString(row, value);
        }
        return size + 2;
    }

    Child& child_;
    ChildPorts& ports_;
    std::string string_;
};

std::unique_ptr<Protocol> open(Child& child, ChildPorts& ports) {
    return std::make_unique<CsimulProtocol>(child, ports);
}

}  // namespace

const ProtocolKind kCsimulProtocol{"csimul", open};

}  // namespace retick
