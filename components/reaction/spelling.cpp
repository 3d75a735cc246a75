#include "components/reaction/spelling.h"

#include <cctype>

namespace retick::reaction {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

bool isWordLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool wouldJoin(char left, char right) {
    return (isWordLetter(left) && isWordLetter(right)) || (left == '-' && right == '-');
}

std::size_t endOf(Span span) {
    return std::size_t{span.offset} + span.length;
}

/// Takes a whole word, and the blanks before it, off the end of `text`.
bool dropLastWord(std::string_view& text, std::string_view word) {
    if (text.size() <= word.size() || !text.ends_with(word) ||
        isWordLetter(text[text.size() - word.size() - 1])) {
        return false;
    }
    text.remove_suffix(word.size());
    text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
    return true;
}

}  // namespace

std::string_view Spelling::between(std::uint32_t file, std::size_t from, std::size_t to) const {
    return std::string_view(program_.sources[file]->text).substr(from, to - from);
}

TextChange Spelling::apart(Span span, std::string replacement) const {
    const std::string& text = program_.sources[span.file]->text;
    if (span.offset > 0 && wouldJoin(text[span.offset - 1], replacement.front())) {
        replacement.insert(0, 1, ' ');
    }
    if (endOf(span) < text.size() && wouldJoin(replacement.back(), text[endOf(span)])) {
        replacement += ' ';
    }
    return {span, std::move(replacement)};
}

Span Spelling::spanOf(Id expression) const {
    const Expression& whole = program_.expressions[expression];
    return whole.op == Op::Convert && whole.span.empty() ? spanOf(whole.operands[0]) : whole.span;
}

TextChange Spelling::forcedTest(Id test, bool isOnSignals, bool value) const {
    if (isOnSignals) {
        return apart(spanOf(test), value ? "tick" : "[not tick]");
    }
    return apart(spanOf(test), value ? "true" : "false");
}

TextChange Spelling::onlyOperand(const Expression& binary, std::size_t kept) const {
    const Span whole = binary.span;
    std::string text(between(whole.file, whole.offset, spanOf(binary.operands[0]).offset));
    text += program_.text(spanOf(binary.operands[kept]));
    text += between(whole.file, endOf(spanOf(binary.operands[1])), endOf(whole));
    return apart(whole, std::move(text));
}

TextChange Spelling::comparison(const Expression& comparison, Op changed) const {
    const std::string_view written = program_.text(comparison.token);
    const bool isLikeC = written == "==" || written == "!=";
    switch (changed) {
        case Op::Equal:
            return {comparison.token, isLikeC ? "==" : "="};
        case Op::NotEqual:
            return {comparison.token, isLikeC ? "!=" : "<>"};
        case Op::Less:
            return {comparison.token, "<"};
        case Op::LessEqual:
            return {comparison.token, "<="};
        case Op::Greater:
            return {comparison.token, ">"};
        default:
            return {comparison.token, ">="};
    }
}

TextChange Spelling::constant(const Expression& constant, const Value& changed) const {
    return apart(constant.token, literal(changed) + (changed.kind() == Kind::Float ? "f" : ""));
}

TextChange Spelling::noEmission(const Statement& emit) const {
    if (isEsterel()) {
        return apart(emit.span,
                     program_.text(emit.span).starts_with("sustain") ? "halt" : "nothing");
    }
    // S has no empty instruction, so the semicolon has to go as well.
    const std::string& text = program_.sources[emit.span.file]->text;
    const std::size_t next = text.find_first_not_of(kBlanks, endOf(emit.span));
    if (next == std::string::npos || text[next] != ';') {
        return {emit.span, "if (false) {}"};
    }
    return {
        {emit.span.file, emit.span.offset, static_cast<std::uint32_t>(next + 1 - emit.span.offset)},
        ""};
}

TextChange Spelling::otherStrength(const Statement& abort) const {
    if (!abort.isWeak) {
        return {abort.token, "weak abort"};
    }
    // A closing `end weak abort` has to change with it.
    std::string_view rest = between(abort.span.file, endOf(abort.token), endOf(abort.span));
    dropLastWord(rest, "abort");
    if (dropLastWord(rest, "weak")) {
        return {abort.span, "abort" + std::string(rest) + " abort"};
    }
    return {abort.token, "abort"};
}

TextChange Spelling::otherImmediacy(const Delay& delay) const {
    const std::string test(program_.text(spanOf(delay.test)));
    return apart(delay.span, delay.isImmediate ? test : "immediate " + test);
}

}  // namespace retick::reaction
