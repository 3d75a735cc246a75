#include "schedules/quality/interface.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <unordered_set>

#include "schedules/quality/recorded_inputs.h"
#include "traces/files.h"
#include "traces/literal.h"

namespace retick::quality {
namespace {

constexpr std::size_t kMostHints = 100;
constexpr std::size_t kLongestHint = 40;

void addHint(std::vector<Value>& hints, const Value& value) {
    if (value.kind() > Kind::Pure && hints.size() < kMostHints &&
        std::find(hints.begin(), hints.end(), value) == hints.end()) {
        hints.push_back(value);
    }
}

/// As Esterel, C, Verilog or Python spell one. Absent if it is none.
Value numberIn(std::string word) {
    std::erase(word, '_');
    if (const std::size_t mark = word.find('\'');
        mark != std::string::npos && mark + 2 < word.size()) {
        const int letter = std::tolower(static_cast<unsigned char>(word[mark + 1]));
        const int base = letter == 'h' ? 16 : letter == 'b' ? 2 : letter == 'o' ? 8 : 10;
        return Value::fromDigits(word.substr(mark + 2), base).value_or(Value());
    }
    word.erase(word.find_last_not_of(word.starts_with("0x") ? "uUlL" : "uUlLfF") + 1);
    return scanLiteral(word).value;
}

/// No parser is needed: a wrong hint is just one more value to try.
void findHints(std::string_view text, std::vector<Value>& hints) {
    const auto isInWord = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '\'';
    };
    for (std::size_t at = 0; at < text.size() && hints.size() < kMostHints;) {
        const std::string_view rest = text.substr(at, kLongestHint);
        std::size_t length = std::find_if_not(rest.begin(), rest.end(), isInWord) - rest.begin();
        if (std::isdigit(static_cast<unsigned char>(rest[0])) != 0) {
            const Value number = numberIn(std::string(rest.substr(0, length)));
            addHint(hints, number);
            if (at > 0 && text[at - 1] == '-' &&
                (isInteger(number.kind()) || isReal(number.kind()))) {
                addHint(hints, isReal(number.kind()) ? Value::real(-number.asReal())
                                                     : difference(Value::integer(0), number));
            }
        } else if (const std::size_t end = rest.find_first_of("\"\n", 1);
                   rest[0] == '"' && end != std::string_view::npos) {
            addHint(hints, Value::string(std::string(rest.substr(1, end - 1))));
            length = end + 1;
        }
        at += std::max<std::size_t>(length, 1);
    }
}

Base baseOf(Kind kind) {
    if (kind == Kind::Pure || kind == Kind::Bool) {
        return Base::Pure;
    }
    return isInteger(kind)        ? Base::Integer
           : isReal(kind)         ? Base::Real
           : kind == Kind::String ? Base::String
                                  : Base::Untyped;
}

std::uint64_t wordsOf(const Column* column) {
    if (column == nullptr) {
        return 0;
    }
    std::uint64_t words = 1 + (column->type().width - 1) / 64;
    for (const std::uint32_t length : column->type().shape) {
        words *= length;
    }
    return words;
}

void learnFrom(const TraceBuffer& trace, std::unordered_set<std::string>& declared,
               Interface& interface) {
    for (Tick tick = 0; tick < trace.size(); ++tick) {
        for (const TraceBuffer::Cell& cell : trace.cells(tick)) {
            const TraceBuffer::Name& name = trace.names()[cell.name];
            if (name.side != Side::Input) {
                continue;
            }
            addHint(interface.hints, trace.value(cell));
            if (interface.isOpen && declared.insert(name.text).second) {
                interface.inputs.push_back({name.text, Type::signal(baseOf(cell.kind))});
            }
        }
    }
    // A simulator that declares nothing shows its width only when it runs.
    interface.tickWords = std::max<std::uint64_t>(interface.tickWords, trace.names().size());
}

}  // namespace

Interface Interface::of(const Subject& subject, const Frame& frame) {
    constexpr std::uintmax_t kLargestText = 4 << 20;
    Interface interface { .relations = frame.relations, .isOpen = frame.hasOpenInputs };
    std::unordered_map<std::string_view, Range> ranges;
    for (const Port& stated : subject.model->schedule().signals->inputs) {
        if (stated.range) {
            ranges.emplace(stated.name, *stated.range);
        }
    }
    for (const Signal& signal : frame.signals()) {
        interface.tickWords += wordsOf(signal.input) + wordsOf(signal.observed);
        if (signal.input == nullptr || signal.isWired) {
            continue;
        }
        Port& port = interface.inputs.emplace_back(signal.inputPort);
        if (const auto stated = ranges.find(signal.name); stated != ranges.end()) {
            port.range = stated->second;
        }
    }
    std::vector<std::filesystem::path> files = subject.model->entry().sources({});
    files.insert(files.begin(), subject.model->entry().path);
    for (const std::filesystem::path& file : files) {
        if (std::error_code fault;
            std::filesystem::file_size(file, fault) <= kLargestText && !fault) {
            if (const SourceText source = readSource(file);
                std::count(source.text.begin(), source.text.end(), '\0') == 0) {
                findHints(source.text, interface.hints);
            }
        }
    }
    return interface;
}

void Interface::learn(const Subject& subject) {
    std::unordered_set<std::string> declared;
    for (const Port& port : inputs) {
        declared.insert(port.name);
    }
    for (const TraceFile& file : subject.model->entry().traceFiles) {
        for (RecordedInputs traces(subject, file.path); traces.nextTrace();) {
            while (traces.readOn()) {
                learnFrom(traces.part(), declared, *this);
            }
        }
    }
}

}  // namespace retick::quality
