#include "components/reaction/store.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace retick::reaction {
namespace {

std::uint64_t wrapped(std::int64_t value) {
    return static_cast<std::uint64_t>(static_cast<std::int32_t>(value));
}

std::uint64_t bitsOf(double value) {
    return std::bit_cast<std::uint64_t>(value);
}

/// C leaves it open what a real out of range gives. This is what x86 does.
std::uint64_t truncated(double value) {
    constexpr std::int64_t kLowest = std::numeric_limits<std::int32_t>::min();
    const bool fits = value > kLowest - 1.0 && value < -static_cast<double>(kLowest);
    return wrapped(fits ? static_cast<std::int64_t>(value) : kLowest);
}

}  // namespace

Store::Store(const Plan& plan, std::unique_ptr<Host> host)
    : words(plan.words), texts(plan.texts), plan_(plan), host_(std::move(host)) {}

void Store::reset() {
    words = plan_.words;
    texts = plan_.texts;
}

Id Store::execute(const Instruction* code, Row row) {
    std::uint64_t* const word = words.data();
    const auto integer = [word](Register where) { return static_cast<std::int64_t>(word[where]); };
    const auto real = [word](Register where) { return std::bit_cast<double>(word[where]); };
    for (; code->opcode != Opcode::Return; ++code) {
        const auto [opcode, a, b, c] = *code;
        switch (opcode) {
            // clang-format off
            case Opcode::Move: word[a] = word[b]; break;
            case Opcode::MoveText: word[a] = word[b]; texts[a] = texts[b]; break;
            case Opcode::Load: word[a] = word[b + word[c]]; break;
            case Opcode::Store: word[a + word[c]] = word[b]; break;
            case Opcode::RequireWritten: if (word[a] == kUnwritten) { fail(*code); } break;
            case Opcode::RequireDivisor: if (word[a] == 0) { fail(*code); } break;
            case Opcode::RequireIndex: if (word[a] >= c) { fail(*code); } break;
            case Opcode::SkipIfFalse: code += word[a] == 0 ? b : 0; break;
            case Opcode::SkipIfTrue: code += word[a] != 0 ? b : 0; break;
            case Opcode::ExitIfEqual: if (word[a] == word[b]) { return c; } break;
            case Opcode::ExitIfNotEqual: if (word[a] != word[b]) { return c; } break;
            case Opcode::ExitIfLess: if (integer(a) < integer(b)) { return c; } break;
            case Opcode::ExitIfLessEqual: if (integer(a) <= integer(b)) { return c; } break;
            case Opcode::Call: call(plan_.callSites[b]); break;
            case Opcode::Count: ++counters[a]; break;
            case Opcode::Report: outputs[a]->words()[row] = word[b]; break;
            case Opcode::ReportText: outputs[a]->setString(row, texts[b]); break;

            case Opcode::Add: word[a] = wrapped(integer(b) + integer(c)); break;
            case Opcode::Subtract: word[a] = wrapped(integer(b) - integer(c)); break;
            case Opcode::Multiply: word[a] = wrapped(integer(b) * integer(c)); break;
            case Opcode::Divide: word[a] = wrapped(integer(b) / integer(c)); break;
            case Opcode::Modulo: word[a] = wrapped(integer(b) % integer(c)); break;
            case Opcode::Minimum: word[a] = std::min(integer(b), integer(c)); break;
            case Opcode::Maximum: word[a] = std::max(integer(b), integer(c)); break;
            case Opcode::BitAnd: word[a] = word[b] & word[c]; break;
            case Opcode::BitOr: word[a] = word[b] | word[c]; break;
            case Opcode::Equal: word[a] = word[b] == word[c]; break;
            case Opcode::NotEqual: word[a] = word[b] != word[c]; break;
            case Opcode::Less: word[a] = integer(b) < integer(c); break;
            case Opcode::LessEqual: word[a] = integer(b) <= integer(c); break;

            case Opcode::AddReal: word[a] = bitsOf(real(b) + real(c)); break;
            case Opcode::SubtractReal: word[a] = bitsOf(real(b) - real(c)); break;
            case Opcode::MultiplyReal: word[a] = bitsOf(real(b) * real(c)); break;
            case Opcode::DivideReal: word[a] = bitsOf(real(b) / real(c)); break;
            case Opcode::MinimumReal: word[a] = bitsOf(std::min(real(b), real(c))); break;
            case Opcode::MaximumReal: word[a] = bitsOf(std::max(real(b), real(c))); break;
            case Opcode::EqualReal: word[a] = real(b) == real(c); break;
            case Opcode::NotEqualReal: word[a] = real(b) != real(c); break;
            case Opcode::LessReal: word[a] = real(b) < real(c); break;
            case Opcode::LessEqualReal: word[a] = real(b) <= real(c); break;
            case Opcode::EqualText: word[a] = texts[b] == texts[c]; break;

            case Opcode::IntegerToReal: word[a] = bitsOf(static_cast<double>(integer(b))); break;
            case Opcode::RealToInteger: word[a] = truncated(real(b)); break;
            case Opcode::RoundToFloat: word[a] = bitsOf(static_cast<float>(real(b))); break;
            default: __builtin_unreachable();
                // clang-format on
        }
    }
    return kNone;
}

Value Store::read(Operand operand) const {
    if (words[operand.where] == kUnwritten) {
        return {};
    }
    return isText(operand.type) ? Value::string(texts[operand.where])
                                : Value(kindOf(operand.type), words[operand.where]);
}

Value Store::readArray(Operand first, std::span<const std::uint32_t> shape) const {
    if (shape.empty()) {
        return read(first);
    }
    const std::uint32_t stride =
        std::accumulate(shape.begin() + 1, shape.end(), std::uint32_t{1}, std::multiplies<>());
    std::vector<Value> elements;
    elements.reserve(shape[0]);
    for (std::uint32_t index = 0; index < shape[0]; ++index) {
        elements.push_back(readArray({first.where + index * stride, first.type}, shape.subspan(1)));
    }
    return Value::array(elements);
}

void Store::write(Register where, const Value& value) {
    words[where] = value.word();
    if (value.kind() == Kind::String) {
        texts[where] = value.bytes();
    }
}

/// A fault gets the place of the call.
void Store::call(const CallSite& site) {
    try {
        host_->call(site, words.data(), texts.data());
    } catch (const Error& error) {
        Diagnostic diagnostic = error.diagnostic();
        if (diagnostic.place.line != 0) {
            throw;
        }
        const Diagnostic place = plan_.program.at(site.span, {});
        diagnostic.file = place.file;
        diagnostic.place = place.place;
        diagnostic.excerpt = place.excerpt;
        diagnostic.length = place.length;
        throw Error(std::move(diagnostic));
    }
}

void Store::fail(const Instruction& check) const {
    const Program& program = plan_.program;
    const Expression& blamed = program.expressions[check.b];
    if (check.opcode == Opcode::RequireDivisor) {
        throw Error(program.at(blamed.span, "division by zero"));
    }
    if (check.opcode == Opcode::RequireIndex) {
        throw Error(program.at(
            blamed.span, fmt::format("the index is {}, but must be from 0 to {}",
                                     static_cast<std::int64_t>(words[check.a]), check.c - 1)));
    }
    const std::string what =
        blamed.op == Op::Variable
            ? fmt::format("variable '{}'", program.variables[blamed.target].name)
            : fmt::format("the {}value of '{}'", blamed.op == Op::Value ? "" : "previous ",
                          program.signals[blamed.target].name);
    Diagnostic diagnostic =
        program.at(blamed.span, fmt::format("{} is read before it is written", what));
    diagnostic.help = R"(give it an initial value, or set "unwritten": "zero" in the link)";
    throw Error(std::move(diagnostic));
}

}  // namespace retick::reaction
