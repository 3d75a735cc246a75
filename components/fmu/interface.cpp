#include "components/fmu/interface.h"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <set>
#include <unordered_map>

#include "components/native/record_layout.h"

namespace retick::fmu {
namespace {

constexpr std::uint64_t kMaxElements = 1U << 20;
constexpr std::size_t kMaxDimensions = 16;

std::size_t elementCount(const Type& type) {
    std::size_t count = 1;
    for (const std::uint32_t length : type.shape) {
        count *= length;
    }
    return count;
}

void addElements(const Value& value, Assignment& assignment) {
    if (value.kind() == Kind::Array) {
        for (const Value& element : value.elements()) {
            addElements(element, assignment);
        }
    } else if (value.kind() == Kind::String) {
        assignment.elements.push_back(value.bytes());
    } else {
        static_assert(std::endian::native == std::endian::little);
        const std::uint64_t word =
            value.kind() == Kind::Float
                ? std::bit_cast<std::uint32_t>(static_cast<float>(value.asReal()))
                : value.word();
        assignment.elements.emplace_back(reinterpret_cast<const char*>(&word),
                                         traitsOf(assignment.scalar).size);
    }
}

/// The variables, with the values that the schedule gives some of them.
class Variables {
public:
    explicit Variables(const Description& description) : all_(description.variables) {
        for (const Variable& variable : all_) {
            byName_[variable.name] = &variable;
        }
    }

    /// Structural parameters come first, since they size the arrays.
    std::vector<Assignment> assign(const Settings& parameters) {
        std::vector<Assignment> assignments;
        for (const bool isStructural : {true, false}) {
            for (const Settings& setting : parameters.members()) {
                const Variable& variable = find(setting.key(), setting, &Settings::keyDiagnostic);
                if ((variable.causality == Causality::StructuralParameter) != isStructural) {
                    continue;
                }
                const Value& value = given_[&variable] = valueFor(variable, setting);
                if (variable.causality != Causality::Input) {
                    assignments.push_back(
                        {variable.name, variable.scalar, variable.reference, isStructural});
                    addElements(value, assignments.back());
                }
            }
        }
        return assignments;
    }

    /// `pointAt` tells whether the name is the setting's key or its value.
    const Variable& find(const std::string& name, const Settings& setting,
                         decltype(&Settings::diagnostic) pointAt) const {
        if (const auto found = byName_.find(name); found != byName_.end()) {
            return *found->second;
        }
        std::vector<std::string> names;
        names.reserve(all_.size());
        for (const Variable& variable : all_) {
            names.push_back(variable.name);
        }
        throw Error((setting.*pointAt)(fmt::format("the FMU has no variable '{}'", name),
                                       suggest(name, names)));
    }

    Type shapedType(const Variable& variable) const {
        Type type = typeOf(variable.scalar);
        std::uint64_t elements = 1;
        for (const Dimension& dimension : variable.dimensions) {
            const std::uint64_t length =
                dimension.variable ? startOf(all_[*dimension.variable]).word() : dimension.length;
            if (length > kMaxElements / elements || type.shape.size() == kMaxDimensions) {
                throw Error(fmt::format("the array '{}' has more than {} elements or {} dimensions",
                                        variable.name, kMaxElements, kMaxDimensions));
            }
            elements *= std::max<std::uint64_t>(length, 1);
            type.shape.push_back(length);
        }
        return type;
    }

    /// Absent if it has none, or one for an array of another size.
    Value startOf(const Variable& variable) const {
        if (const auto found = given_.find(&variable); found != given_.end()) {
            return found->second;
        }
        const Type type = shapedType(variable);
        std::vector<Value> elements = variable.start;
        if (elements.size() == 1) {
            if (type.shape.empty()) {
                return elements[0];
            }
            elements.resize(elementCount(type), variable.start[0]);
        }
        return type.fit(Value::array(elements)).value_or(Value());
    }

private:
    Value valueFor(const Variable& variable, const Settings& setting) const {
        if (!variable.isSettable) {
            throw Error(setting.keyDiagnostic(fmt::format(
                "'{}' cannot be set: the FMU calculates it, or it is a constant", variable.name)));
        }
        const Type type = shapedType(variable);
        const std::optional<Value> value = type.fit(setting.value());
        if (!value || !value->present()) {
            setting.fail(fmt::format("'{}' is {}", variable.name, type.describe()));
        }
        return *value;
    }

    const std::vector<Variable>& all_;
    std::unordered_map<std::string_view, const Variable*> byName_;
    std::map<const Variable*, Value> given_;
};

std::set<const Variable*> listed(const Variables& variables, const Settings& list,
                                 bool (*fits)(const Variable&), std::string_view otherwise) {
    std::set<const Variable*> found;
    for (const Settings& item : list.isText() ? std::vector{list} : list.items()) {
        const Variable& variable = variables.find(item.text(), item, &Settings::diagnostic);
        if (!fits(variable)) {
            item.fail(fmt::format("'{}' {}", variable.name, otherwise));
        }
        found.insert(&variable);
    }
    return found;
}

void place(Record& record, const std::vector<Port>& ports) {
    const RecordLayout layout(ports);
    record.size = layout.size;
    for (std::size_t index = 0; index < ports.size(); ++index) {
        record.members[index].offset = layout.slots[index].offset;
        record.members[index].count = layout.slots[index].elements;
    }
}

}  // namespace

Interface::Interface(const Description& description, const Settings& link) {
    Variables variables(description);
    plan.assignments = variables.assign(link["parameters"]);
    const std::set<const Variable*> tuned = listed(
        variables, link["tunable"], [](const Variable& variable) { return variable.isTunable; },
        "is no tunable parameter");
    const std::set<const Variable*> inner = listed(
        variables, link["inner"],
        [](const Variable& variable) { return variable.causality != Causality::Input; },
        "is an input");
    std::vector<const Variable*> driven;
    for (const Variable& variable : description.variables) {
        const bool isInput = variable.causality == Causality::Input || tuned.contains(&variable);
        const bool isOutput = variable.causality == Causality::Output || inner.contains(&variable);
        if (!isInput && !isOutput) {
            continue;
        }
        const Port port{.name = variable.name,
                        .type = variables.shapedType(variable),
                        .range = variable.range,
                        .isContinuous = variable.isContinuous};
        if (elementCount(port.type) == 0) {
            continue;
        }
        if (isInput) {
            inputs.push_back(port);
            driven.push_back(&variable);
            plan.inputs.members.push_back({variable.scalar, variable.reference});
        }
        if (isOutput) {
            outputs.push_back(port);
            plan.outputs.members.push_back({variable.scalar, variable.reference});
        }
    }
    // This bounds the size of all ports, so it comes before any start value is spread out.
    place(plan.inputs, inputs);
    place(plan.outputs, outputs);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        inputs[index].start = variables.startOf(*driven[index]);
    }
    plan.version = description.version;
    plan.identifier = description.identifier;
    plan.token = description.token;
    plan.tolerance = description.tolerance.value_or(0);
    plan.samplesAfter = link["sample"].choice({"before", "after"}) == "after";
}

}  // namespace retick::fmu
