#include "components/c/c_type.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <mutex>

#include "components/process/on_demand.h"
#include "core/diagnostic.h"

namespace retick::c {
namespace {

RETICK_ON_DEMAND(dwarf_attr_integrate);
RETICK_ON_DEMAND(dwarf_bytesize);
RETICK_ON_DEMAND(dwarf_child);
RETICK_ON_DEMAND(dwarf_diename);
RETICK_ON_DEMAND(dwarf_formref_die);
RETICK_ON_DEMAND(dwarf_formudata);
RETICK_ON_DEMAND(dwarf_hasattr);
RETICK_ON_DEMAND(dwarf_peel_type);
RETICK_ON_DEMAND(dwarf_siblingof);
RETICK_ON_DEMAND(dwarf_tag);
RETICK_ON_DEMAND(dwfl_begin);
RETICK_ON_DEMAND(dwfl_end);
RETICK_ON_DEMAND(dwfl_errmsg);
RETICK_ON_DEMAND(dwfl_module_nextcu);
RETICK_ON_DEMAND(dwfl_offline_section_address);
RETICK_ON_DEMAND(dwfl_report_end);
RETICK_ON_DEMAND(dwfl_report_offline);

using Form = CType::Form;

/// What code generators call a truth value that they keep in an integer.
constexpr std::string_view kTruthNames[] = {"bool", "boolean",  "_boolean",  "BOOL",
                                            "Bool", "kcg_bool", "boolean_T", "bool_t"};

CType typeOf(Dwarf_Die type);

std::string nameOf(Dwarf_Die& entry) {
    const char* name = dwarf_diename(&entry);
    return name != nullptr ? name : "";
}

std::optional<Dwarf_Word> numberOf(Dwarf_Die& entry, unsigned attribute) {
    Dwarf_Attribute found;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr_integrate(&entry, attribute, &found), &number) == 0
               ? std::optional(number)
               : std::nullopt;
}

/// Nothing for void.
std::optional<Dwarf_Die> referenceOf(Dwarf_Die& entry) {
    Dwarf_Attribute found;
    Dwarf_Die type;
    return dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &found), &type) != nullptr
               ? std::optional(type)
               : std::nullopt;
}

CType referencedType(Dwarf_Die& entry) {
    const std::optional<Dwarf_Die> type = referenceOf(entry);
    return type ? typeOf(*type) : CType{.name = "void"};
}

std::vector<Dwarf_Die> childrenOf(Dwarf_Die& parent, int tag) {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child;
    for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == tag) {
            children.push_back(child);
        }
    }
    return children;
}

CType baseType(Dwarf_Die& entry) {
    CType type{.name = nameOf(entry), .size = static_cast<unsigned>(dwarf_bytesize(&entry)) * 8};
    switch (numberOf(entry, DW_AT_encoding).value_or(0)) {
        case DW_ATE_boolean:
            type.form = Form::Bool;
            break;
        case DW_ATE_signed:
        case DW_ATE_signed_char:
            type.isSigned = true;
            [[fallthrough]];
        case DW_ATE_unsigned:
        case DW_ATE_unsigned_char:
        case DW_ATE_UTF:
            type.form = Form::Integer;
            break;
        case DW_ATE_float:
            type.form = type.size == 32 ? Form::Float : type.size == 64 ? Form::Real : Form::Other;
            break;
        default:
            break;
    }
    return type;
}

CType enumerationType(Dwarf_Die& entry) {
    CType type{.form = Form::Enumeration,
               .name = "enum",
               .size = static_cast<unsigned>(dwarf_bytesize(&entry)) * 8,
               .isSigned = !referenceOf(entry) || referencedType(entry).isSigned};
    std::vector<std::int64_t> values;
    for (Dwarf_Die& enumerator : childrenOf(entry, DW_TAG_enumerator)) {
        values.push_back(numberOf(enumerator, DW_AT_const_value).value_or(0));
    }
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    if (!values.empty() && (type.isSigned || *low >= 0)) {
        type.range = Range{Value::integer(*low), Value::integer(*high)};
    }
    return type;
}

CType arrayType(Dwarf_Die& entry) {
    CType type = referencedType(entry);
    std::vector<Dwarf_Die> dimensions = childrenOf(entry, DW_TAG_subrange_type);
    std::reverse(dimensions.begin(), dimensions.end());
    for (Dwarf_Die& dimension : dimensions) {
        const std::optional<Dwarf_Word> last = numberOf(dimension, DW_AT_upper_bound);
        const Dwarf_Word length = numberOf(dimension, DW_AT_count).value_or(last ? *last + 1 : 0);
        if (length == 0 || length > UINT32_MAX) {
            return {.name = "an array of no known length"};
        }
        const Form form = type.name == "char" ? Form::TextArray : Form::Array;
        type = {.form = form, .size = static_cast<std::uint32_t>(length), .parts = {type}};
    }
    return type;
}

bool isPublic(Dwarf_Die& part, Dwarf_Die& whole) {
    const bool isClass = dwarf_tag(&whole) == DW_TAG_class_type;
    return numberOf(part, DW_AT_accessibility)
               .value_or(isClass ? DW_ACCESS_private : DW_ACCESS_public) == DW_ACCESS_public;
}

CType structureType(Dwarf_Die& entry) {
    CType type{.form = Form::Structure, .name = nameOf(entry)};
    if (type.name.starts_with("basic_string<char,")) {
        return {.form = Form::TextObject, .name = "std::string"};
    }
    for (const int tag : {DW_TAG_inheritance, DW_TAG_member}) {
        for (Dwarf_Die& member : childrenOf(entry, tag)) {
            if (!isPublic(member, entry) || dwarf_hasattr(&member, DW_AT_artificial) != 0 ||
                dwarf_hasattr(&member, DW_AT_declaration) != 0) {
                continue;
            }
            CType part = referencedType(member);
            part.member = nameOf(member);
            part.size = numberOf(member, DW_AT_bit_size).value_or(part.size);
            if (!part.member.empty()) {
                type.addMember(std::move(part));
                continue;
            }
            type.hasUnion = type.hasUnion || part.hasUnion;
            for (CType& inner : part.parts) {
                type.addMember(std::move(inner));
            }
        }
    }
    if (dwarf_tag(&entry) == DW_TAG_union_type && childrenOf(entry, DW_TAG_member).size() > 1) {
        type.hasUnion = true;
    }
    if (type.name.starts_with("array<") && type.parts.size() == 1) {
        CType array = type.parts[0];
        array.form = array.form == Form::TextArray ? Form::Array : array.form;
        return array;
    }
    return type;
}

CType pointerType(Dwarf_Die& entry) {
    std::optional<Dwarf_Die> target = referenceOf(entry);
    Dwarf_Die bare;
    if (target && dwarf_peel_type(&*target, &bare) == 0 && nameOf(bare) == "char") {
        return {.form = Form::TextPointer, .name = "char*"};
    }
    return {.name = "a pointer"};
}

CType functionType(Dwarf_Die& entry) {
    CType type{.form = Form::Function, .name = "a function", .parts = {referencedType(entry)}};
    for (Dwarf_Die& parameter : childrenOf(entry, DW_TAG_formal_parameter)) {
        type.parts.push_back(referencedType(parameter));
    }
    return type;
}

CType aliasType(Dwarf_Die& entry) {
    CType type = referencedType(entry);
    const std::string name = nameOf(entry);
    if (type.form == Form::Integer &&
        std::find(std::begin(kTruthNames), std::end(kTruthNames), name) != std::end(kTruthNames)) {
        type.form = Form::Bool;
    }
    // An array of a type that is only stored as char is no text.
    if (type.form != Form::Other && !name.empty()) {
        type.name = name;
    }
    return type;
}

CType typeOf(Dwarf_Die type) {
    switch (dwarf_tag(&type)) {
        case DW_TAG_base_type:
            return baseType(type);
        case DW_TAG_enumeration_type:
            return enumerationType(type);
        case DW_TAG_array_type:
            return arrayType(type);
        case DW_TAG_structure_type:
        case DW_TAG_class_type:
        case DW_TAG_union_type:
            return structureType(type);
        case DW_TAG_pointer_type:
            return pointerType(type);
        case DW_TAG_subroutine_type:
            return functionType(type);
        case DW_TAG_typedef:
        case DW_TAG_const_type:
        case DW_TAG_volatile_type:
        case DW_TAG_restrict_type:
        case DW_TAG_atomic_type:
            return aliasType(type);
        default:
            return {.name = "a reference"};
    }
}

}  // namespace

void CType::addMember(CType part) {
    indexOf.emplace(part.member, parts.size());
    parts.push_back(std::move(part));
}

const CType* CType::find(std::string_view memberName) const {
    const auto found = indexOf.find(memberName);
    return found != indexOf.end() ? &parts[found->second] : nullptr;
}

std::map<std::string, CType> variablesOf(const std::filesystem::path& object,
                                         std::string_view probePrefix) {
    // libdw makes no promise about threads.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    static const Dwfl_Callbacks kCallbacks = {
        .find_debuginfo = [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*,
                             const char*, GElf_Word, char**) { return -1; },
        .section_address = dwfl_offline_section_address};
    const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&kCallbacks), dwfl_end);
    Dwfl_Module* module = dwfl_report_offline(session.get(), "probe", object.c_str(), -1);
    dwfl_report_end(session.get(), nullptr, nullptr);
    Dwarf_Addr bias = 0;
    Dwarf_Die* unit = dwfl_module_nextcu(module, nullptr, &bias);
    if (unit == nullptr) {
        throw Error(
            fmt::format("cannot read the types that the compiler gave: {}", dwfl_errmsg(-1)));
    }
    std::map<std::string, CType> variables;
    for (Dwarf_Die& variable : childrenOf(*unit, DW_TAG_variable)) {
        const std::string name = nameOf(variable);
        std::optional<Dwarf_Die> type = referenceOf(variable);
        if (type && dwarf_hasattr(&variable, DW_AT_location) != 0) {
            variables[name] = name.starts_with(probePrefix) ? referencedType(*type) : typeOf(*type);
        }
    }
    return variables;
}

}  // namespace retick::c
