#include "components/reaction/ports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <numeric>
#include <unordered_map>

#include "components/reaction/bits.h"

namespace retick::reaction {
namespace {

/// A byte for each row of a batch. The loops over it are simple enough to be vectorised.
using Plane = std::array<std::uint8_t, Ports::kLongestBatch>;

/// Up to so many are quicker to load in each tick than to pick by their presence.
constexpr std::ptrdiff_t kFewValuedInputs = 24;

std::uint8_t maskOf(bool holds) {
    return holds ? 0xff : 0;
}

/// Gives each row with the index of its first word. The usual single word gets a loop of its own.
template <typename Visit>
void forEachRow(std::size_t count, std::size_t words, const Visit& visit) {
    if (words == 1) {
        for (std::size_t row = 0; row < count; ++row) {
            visit(row, row);
        }
        return;
    }
    for (std::size_t row = 0; row < count; ++row) {
        visit(row, row * words);
    }
}

Type typeOf(DataType type, bool isVariable) {
    switch (type) {
        case DataType::Pure:
            return Type::signal(Base::Pure);
        case DataType::Boolean:
            return {Base::Bool, isVariable};
        case DataType::Integer:
            return Type::integer(32, true, isVariable);
        case DataType::Float:
            return {Base::Float, isVariable};
        case DataType::Double:
            return {Base::Real, isVariable};
        default:
            return {Base::String, isVariable};
    }
}

void flatten(const Value& value, Register& next, Store& store) {
    if (value.kind() != Kind::Array) {
        store.write(next++, value);
        return;
    }
    for (const Value& element : value.elements()) {
        flatten(element, next, store);
    }
}

}  // namespace

Ports::Ports(const Plan& plan, Store& store)
    : plan_(plan),
      store_(store),
      inputWords_(plan.inputs.size() / 64 + 1),
      outputWords_(plan.outputs.size() / 64 + 1) {}

void Ports::connect(Wiring& wiring) {
    connectSignals(wiring);
    connectVariables(wiring);
    hasOtherInputs_ = !loads_.empty() || !arrayInputs_.empty();
    if (plan_.program.relations.empty()) {
        return;
    }
    std::unordered_map<std::string_view, Id> numbers;
    for (const Id signal : plan_.inputs) {
        numbers.emplace(plan_.program.signals[signal].name, plan_.signals[signal].input);
    }
    for (const Relation& relation : plan_.program.relations) {
        wiring.relate(relation);
        related_.emplace_back();
        for (const std::string& name : relation.names) {
            related_.back().push_back(numbers.at(name));
        }
    }
}

void Ports::connectSignals(Wiring& wiring) {
    const auto isValued = [this](Id id) {
        return plan_.program.signals[id].type != DataType::Pure;
    };
    const bool areFew =
        std::count_if(plan_.inputs.begin(), plan_.inputs.end(), isValued) <= kFewValuedInputs;
    loadedIfPresent_.resize(inputWords_);
    for (const Id id : plan_.inputs) {
        const Signal& signal = plan_.program.signals[id];
        const SignalPlan& planned = plan_.signals[id];
        const Column& column = wiring.reads({.name = signal.name,
                                             .type = typeOf(signal.type, false),
                                             .takesBareName = signal.neutral.present()});
        inputColumns_.push_back(&column);
        awakeInputs_.add(&column);
        const WordInput load{isText(signal.type) ? nullptr : &column, planned.value,
                             signal.neutral.word()};
        if (load.column != nullptr && !planned.keepsValue && !(isValued(id) && signal.isOutput)) {
            continue;
        }
        if (load.column != nullptr && areFew) {
            wordInputs_.push_back(load);
        } else {
            loads_.resize(planned.input + 1, load);
            loadedIfPresent_[planned.input / 64] |= bitOf(planned.input);
        }
    }
    for (const Id id : plan_.outputs) {
        const Signal& signal = plan_.program.signals[id];
        const DataType shown = signal.hidesValue ? DataType::Pure : signal.type;
        store_.outputs.push_back(&wiring.writes({signal.name, typeOf(shown, false)}));
        outputKinds_.push_back(kindOf(shown));
    }
}

void Ports::connectVariables(Wiring& wiring) {
    for (Id id = 0; id < plan_.variables.size(); ++id) {
        const Variable& variable = plan_.program.variables[id];
        if (!variable.isInput && !variable.isOutput) {
            continue;
        }
        Port port{variable.name, typeOf(variable.type, true)};
        port.type.shape = variable.shape;
        if (variable.isInput && variable.shape.empty()) {
            port.start = variable.initial;
            wordInputs_.push_back({&wiring.reads(port), plan_.variables[id], 0});
        } else if (variable.isInput) {
            arrayInputs_.push_back({&wiring.reads(port), id});
        }
        if (variable.isOutput) {
            outputVariables_.push_back({&wiring.writes(port), id});
        }
    }
}

Row Ports::open(Row first, Row end) {
    end = std::min(end, first + kLongestBatch);
    for (std::size_t relation = 0; relation < related_.size(); ++relation) {
        end = firstBreach(relation, first, end);
        if (end == first) {
            failRelation(relation, first);
        }
    }
    first_ = first;
    const std::size_t count = end - first;
    inputBits_.assign(count * inputWords_, 0);
    outputBits_.assign(count * outputWords_, 0);
    for (WordInput& input : wordInputs_) {
        input.kinds = input.column->kinds();
        input.words = input.column->words();
    }
    gatherInputBits(count);
    return end;
}

void Ports::gatherInputBits(std::size_t count) {
    const std::span<const std::uint32_t> awake = awakeInputs_.items();
    for (auto input = awake.begin(); input != awake.end();) {
        const std::size_t group = *input / 8 * 8;
        Plane plane;
        std::fill_n(plane.begin(), count, 0);
        for (; input != awake.end() && *input < group + 8; ++input) {
            const Kind* kinds = inputColumns_[*input]->kinds() + first_;
            const std::uint8_t bit = 1U << (*input % 8);
            for (std::size_t row = 0; row < count; ++row) {
                plane[row] |= maskOf(isPresent(kinds[row])) & bit;
            }
        }
        std::uint64_t* bits = &inputBits_[group / 64];
        forEachRow(count, inputWords_, [&](std::size_t row, std::size_t word) {
            bits[word] |= std::uint64_t{plane[row]} << (group % 64);
        });
    }
}

void Ports::close(Row end) {
    const std::size_t count = end - first_;
    const std::size_t words = outputWords_;
    emitted_.assign(words, 0);
    std::uint64_t* const emitted = emitted_.data();
    const std::uint64_t* const bits = outputBits_.data();
    if (words == 1) {
        *emitted = std::reduce(bits, bits + count, std::uint64_t{0}, std::bit_or<>());
    } else {
        for (const std::uint64_t* row = bits; row != bits + count * words; row += words) {
            std::transform(row, row + words, emitted, emitted, std::bit_or<>());
        }
    }
    for (std::size_t group = 0; group < outputKinds_.size(); group += 8) {
        std::uint8_t seen = emitted[group / 64] >> (group % 64);
        if (seen == 0) {
            continue;
        }
        Plane plane;
        forEachRow(count, words, [&](std::size_t row, std::size_t start) {
            plane[row] = bits[start + group / 64] >> (group % 64);
        });
        for (; seen != 0; seen &= seen - 1) {
            const std::size_t output = group + std::countr_zero(seen);
            const auto kind = static_cast<std::uint8_t>(outputKinds_[output]);
            const std::uint8_t bit = 1U << (output % 8);
            Kind* kinds = store_.outputs[output]->kinds() + first_;
            for (std::size_t row = 0; row < count; ++row) {
                kinds[row] = static_cast<Kind>(maskOf((plane[row] & bit) != 0) & kind);
            }
        }
    }
}

void Ports::loadOthers(Row row) {
    const std::uint64_t* const given = inputs(row);
    const std::uint64_t* const loaded = loadedIfPresent_.data();
    for (std::size_t word = 0, count = inputWords_; word < count; ++word) {
        for (std::uint64_t bits = given[word] & loaded[word]; bits != 0; bits &= bits - 1) {
            const std::size_t number = 64 * word + std::countr_zero(bits);
            if (const WordInput& load = loads_[number]; load.column == nullptr) {
                loadText(plan_.inputs[number], row);
            } else {
                store_.words[load.where] =
                    load.column->kind(row) == Kind::Pure ? load.bare : load.column->word(row);
            }
        }
    }
    for (const VariablePort<const Column>& input : arrayInputs_) {
        Register next = plan_.variables[input.variable];
        flatten(input.column->value(row), next, store_);
    }
}

void Ports::loadText(Id id, Row row) {
    const SignalPlan& signal = plan_.signals[id];
    store_.words[signal.value] = 0;
    store_.texts[signal.value] = inputColumns_[signal.input]->bytes(row);
    if (signal.parse != kNone) {
        store_.execute(&plan_.code[plan_.actions[signal.parse].first], row);
    }
}

void Ports::storeVariable(const VariablePort<Column>& output, Row row) {
    const Variable& variable = plan_.program.variables[output.variable];
    const Register first = plan_.variables[output.variable];
    if (variable.shape.empty()) {
        output.column->set(row, kindOf(variable.type), store_.words[first]);
    } else {
        output.column->set(row, store_.readArray({first, variable.type}, variable.shape));
    }
}

Row Ports::firstBreach(std::size_t relation, Row first, Row end) const {
    const std::vector<Id>& inputs = related_[relation];
    const bool isImplication = plan_.program.relations[relation].form == Relation::Form::Implies;
    const std::size_t count = end - first;
    Plane given;
    Plane isBroken;
    const Kind* kinds = inputColumns_[inputs[0]]->kinds() + first;
    for (std::size_t row = 0; row < count; ++row) {
        given[row] = maskOf(isPresent(kinds[row]));
        isBroken[row] = 0;
    }
    const std::uint8_t flip = maskOf(isImplication);
    for (const Id input : std::span(inputs).subspan(1)) {
        if (!isImplication && inputColumns_[input]->isIdle()) {
            continue;
        }
        kinds = inputColumns_[input]->kinds() + first;
        for (std::size_t row = 0; row < count; ++row) {
            const std::uint8_t present = maskOf(isPresent(kinds[row]));
            isBroken[row] |= given[row] & (present ^ flip);
            given[row] |= present;
        }
    }
    const auto* breach = static_cast<std::uint8_t*>(std::memchr(isBroken.data(), 0xff, count));
    return breach == nullptr ? end : first + (breach - isBroken.data());
}

void Ports::failRelation(std::size_t relation, Row row) const {
    const Relation& broken = plan_.program.relations[relation];
    std::vector<std::string> given;
    for (std::size_t index = 0; index < broken.names.size(); ++index) {
        if (inputColumns_[related_[relation][index]]->present(row)) {
            given.push_back(broken.names[index]);
        }
    }
    const std::string fault =
        broken.form == Relation::Form::Implies
            ? fmt::format("'{}' is present without '{}'", broken.names[0], broken.names[1])
            : fmt::format("'{}' are present together", fmt::join(given, "' and '"));
    throw Error(plan_.program.at(plan_.program.relationSpans[relation],
                                 "the inputs break a relation: " + fault));
}

}  // namespace retick::reaction
