// Writes the calls of host code, by the conventions of Esterel v5's C interface. Esterel names are
// valid in C, so they need no quoting. Compiling this is most of the time from an edit to the
// verdict, so all calls are cases of one function, and leave what they can to retick.
#include "components/esterel/host_harness.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "components/native/c_text.h"

namespace retick::esterel {
namespace {

using reaction::DataType;
using Form = HostRoutine::Form;

const std::string_view kInterface =
#include "components/esterel/embedded/retick_host.h.inc"
    ;
const std::string_view kPrelude =
#include "components/esterel/embedded/host_prelude.c.inc"
    ;

/// Gives a macro or a function that the header may lack the name `alias`, and defines ALIAS_exists.
std::string optionalFunction(std::string_view result, std::string_view name,
                             std::string_view parameters, std::string_view alias) {
    return fmt::format(R"(#ifdef {1}
#define {3}(...) {1}(__VA_ARGS__)
#define {3}_exists 1
#else
static {0} {3}({2}) __attribute__((weakref("{1}")));
#define {3}_exists ({3} != 0)
#endif
)",
                       result, name, parameters, alias);
}

/// A value that retick holds is never changed: whatever C gives or may change is first copied into
/// fresh memory, by the type's assignment function if it has one.
std::string typeSupport(const std::string& type) {
    return optionalFunction("void", "_" + type, fmt::format("{0}*, {0}", type),
                            "retick_assign_" + type) +
           fmt::format(R"(static void* retick_copy_{0}({0}* retick_to, {0} retick_from) {{
    if (retick_assign_{0}_exists) {{
        retick_assign_{0}(retick_to, retick_from);
    }} else {{
        const int retick_is_array = !__builtin_types_compatible_p(__typeof__(retick_from), {0});
        memcpy(retick_to, retick_is_array ? *(void**)&retick_from : &retick_from, sizeof({0}));
    }}
    return retick_to;
}}
)",
                       type);
}

/// The header turns a declaration off with the same macros as under Esterel v5.
std::string guarded(std::string_view kind, const std::string& name,
                    const std::string& declaration) {
    return fmt::format(
        "#if !defined _NO_EXTERN_DEFINITIONS && !defined _NO_{0}_DEFINITIONS && "
        "!defined _{1}_DEFINED && !defined {1}\nextern {2};\n#endif\n",
        kind, name, declaration);
}

std::string prototype(const HostRoutine& routine) {
    std::vector<std::string> types;
    types.reserve(routine.references.size() + routine.parameters.size());
    for (const HostType& type : routine.references) {
        types.push_back(type.type == DataType::String ? type.name : type.name + "*");
    }
    for (const HostType& type : routine.parameters) {
        types.push_back(type.name);
    }
    if (types.empty()) {
        types.emplace_back("void");
    }
    return fmt::format("{} {}({})", routine.result ? routine.result->name : "void", routine.name,
                       fmt::join(types, ", "));
}

std::string declaration(const HostRoutine& routine, bool hasSources) {
    switch (routine.form) {
        case Form::Constant:
            return hasSources ? guarded("CONSTANT", routine.name,
                                        routine.result->name + " " + routine.name)
                              : "";
        case Form::FromText: {
            const std::string& type = routine.result->name;
            return optionalFunction("void", routine.name, type + "*, char*",
                                    "retick_read_" + type) +
                   optionalFunction("int", "_check_" + type, "char*", "retick_check_" + type);
        }
        case Form::ToText: {
            const std::string& type = routine.parameters.front().name;
            return optionalFunction("char*", routine.name, type, "retick_write_" + type);
        }
        default:
            return guarded(routine.result ? "FUNCTION" : "PROCEDURE", routine.name,
                           prototype(routine));
    }
}

std::string number(const HostType& type, std::size_t slot) {
    const bool isReal = type.type == DataType::Float || type.type == DataType::Double;
    return fmt::format("retick_host->retick_numbers[{}].retick_{}", slot,
                       isReal ? "real" : "integer");
}

/// Declares `retick_SLOT`, which is a pointer for a host type.
std::string receive(const HostType& type, std::size_t slot, bool isReference) {
    if (type.type == DataType::String) {
        return fmt::format(
            fmt::runtime(isReference ? "    char* retick_{0} = retick_host->retick_bytes({0}, "
                                       "STRLEN + retick_host->retick_size({0}));\n"
                                     : "    char* retick_{0} = retick_host->retick_text({0});\n"),
            slot);
    }
    if (type.type != DataType::Opaque) {
        return fmt::format("    {1} retick_{0} = ({1}){2};\n", slot, type.name, number(type, slot));
    }
    std::string code = fmt::format(
        "    {1}* retick_{0} = retick_host->retick_bytes({0}, sizeof({1}));\n", slot, type.name);
    if (isReference) {
        code += fmt::format(R"(    if (retick_host->retick_size({0}) != 0) {{
        retick_{0} = retick_copy_{1}(retick_host->retick_room(-1, sizeof({1})), *retick_{0});
    }}
)",
                            slot, type.name);
    }
    return code;
}

/// The value of what `receive` has declared.
std::string received(const HostType& type, std::size_t slot) {
    return fmt::format(fmt::runtime(type.type == DataType::Opaque ? "(*retick_{})" : "retick_{}"),
                       slot);
}

std::string reply(const HostType& type, std::size_t slot, const std::string& value) {
    if (type.type == DataType::String) {
        return fmt::format("    retick_host->retick_set_text({}, ({}));\n", slot, value);
    }
    if (type.type == DataType::Opaque) {
        return fmt::format(
            "    retick_copy_{1}(retick_host->retick_room({0}, sizeof({1})), ({2}));\n", slot,
            type.name, value);
    }
    return fmt::format("    {0} retick_reply_{1} = ({2});\n    {3} = retick_reply_{1}{4};\n",
                       type.name, slot, value, number(type, slot),
                       type.type == DataType::Boolean ? " != 0" : "");
}

std::string require(const HostRoutine& routine, std::string_view alias, const std::string& type) {
    return fmt::format(
        "    if (!retick_{0}_{1}_exists) {{\n"
        "        retick_host->retick_fail(\"a trace holds values of type '{1}' as text, so the "
        "host code must define '{2}'\");\n    }}\n",
        alias, type, routine.name);
}

std::string readText(const HostRoutine& routine) {
    const HostType& type = *routine.result;
    return require(routine, "read", type.name) +
           fmt::format(R"(    if (retick_check_{0}_exists && !retick_check_{0}(retick_0)) {{
        retick_host->retick_fail("'_check_{0}' refuses \"%s\" as a value of type '{0}'", retick_0);
    }}
    {0}* retick_value = retick_host->retick_room(-1, sizeof({0}));
    retick_read_{0}(retick_value, retick_0);
)",
                       type.name) +
           reply(type, 0, "*retick_value");
}

std::string body(const HostRoutine& routine) {
    std::string code;
    std::vector<std::string> arguments;
    for (const HostType& type : routine.references) {
        code += receive(type, arguments.size(), true);
        arguments.push_back((type.type == DataType::String ? "" : "&") +
                            received(type, arguments.size()));
    }
    for (const HostType& type : routine.parameters) {
        code += receive(type, arguments.size(), false);
        arguments.push_back(received(type, arguments.size()));
    }
    const std::string call = fmt::format("{}({})", routine.name, fmt::join(arguments, ", "));
    switch (routine.form) {
        case Form::Constant:
            return reply(*routine.result, 0, routine.name) +
                   fmt::format("    {} = __builtin_constant_p(({}));\n",
                               number({DataType::Boolean}, 1), routine.name);
        case Form::Function:
            return code + reply(*routine.result, 0, call);
        case Form::FromText:
            return code + readText(routine);
        case Form::ToText: {
            const std::string& type = routine.parameters.front().name;
            return code + require(routine, "write", type) +
                   reply(*routine.result, 0,
                         fmt::format("retick_write_{}({})", type, arguments[0]));
        }
        default:
            code += fmt::format("    {};\n", call);
            for (std::size_t slot = 0; slot < routine.references.size(); ++slot) {
                const HostType& type = routine.references[slot];
                code += reply(type, slot, received(type, slot));
            }
            return code;
    }
}

}  // namespace

std::string hostHarness(const std::vector<HostRoutine>& routines,
                        const std::filesystem::path& header, bool hasSources) {
    std::set<std::string> copiedTypes;
    std::string declarations;
    std::string cases;
    for (std::size_t index = 0; index < routines.size(); ++index) {
        const HostRoutine& routine = routines[index];
        if (!routine.needsC()) {
            continue;
        }
        for (const HostType& type :
             routine.result ? std::vector{*routine.result} : routine.references) {
            if (type.type == DataType::Opaque) {
                copiedTypes.insert(type.name);
            }
        }
        declarations += declaration(routine, hasSources);
        cases += fmt::format("case {}: {{\n{}    break;\n}}\n", index, body(routine));
    }
    std::string code =
        fmt::format("{}{}\n{}\n", kInterface, kPrelude, header.empty() ? "" : includeLine(header));
    for (const std::string& type : copiedTypes) {
        code += typeSupport(type);
    }
    return fmt::format(
        "{}{}\nvoid retick_call_host(unsigned retick_routine, const RetickHost* retick_host) {{\n"
        "switch (retick_routine) {{\n{}}}\n}}\n",
        code, declarations, cases);
}

}  // namespace retick::esterel
