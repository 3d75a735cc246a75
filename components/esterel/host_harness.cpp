// Writes the calls of host code, by the conventions of Esterel v5's C interface. Esterel names are
// valid in C, so they need no quoting.
#include "components/esterel/host_harness.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "components/native/compiler.h"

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
           fmt::format(R"(static void retick_copy_{0}({0}* retick_to, {0} retick_from) {{
    const int retick_is_array = !__builtin_types_compatible_p(__typeof__(retick_from), {0});
    memset(retick_to, 0, sizeof({0}));
    if (retick_assign_{0}_exists) {{
        retick_assign_{0}(retick_to, retick_from);
    }} else {{
        memcpy(retick_to, retick_is_array ? *(void**)&retick_from : &retick_from, sizeof({0}));
    }}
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

/// Declares `retick_SLOT` and fills it.
std::string receive(const HostType& type, std::size_t slot, bool isReference) {
    if (type.type == DataType::String && isReference) {
        return fmt::format(
            "    char retick_{0}[STRLEN + retick_size({0})];\n"
            "    retick_get_bytes({0}, retick_{0}, sizeof retick_{0});\n",
            slot);
    }
    if (type.type != DataType::Opaque) {
        return fmt::format("    {1} retick_{0} = retick_get_{1}({0});\n", slot, type.name);
    }
    std::string code =
        fmt::format("    {1} retick_{0};\n    retick_get_bytes({0}, &retick_{0}, sizeof({1}));\n",
                    slot, type.name);
    if (isReference) {
        code += fmt::format(
            "    if (retick_size({0}) != 0) {{\n"
            "        {1} retick_shared;\n"
            "        retick_get_bytes({0}, &retick_shared, sizeof({1}));\n"
            "        retick_copy_{1}(&retick_{0}, retick_shared);\n    }}\n",
            slot, type.name);
    }
    return code;
}

std::string reply(const HostType& type, std::size_t slot, const std::string& value) {
    if (type.type != DataType::Opaque) {
        return fmt::format("    retick_set_{}({}, ({}));\n", type.name, slot, value);
    }
    return fmt::format(
        "    {1} retick_reply_{0};\n    retick_copy_{1}(&retick_reply_{0}, ({2}));\n"
        "    retick_set_bytes({0}, &retick_reply_{0}, sizeof({1}));\n",
        slot, type.name, value);
}

std::string require(const HostRoutine& routine, std::string_view alias, const std::string& type) {
    return fmt::format(
        "    if (!retick_{0}_{1}_exists) {{\n"
        "        retick_fail(\"a trace holds values of type '{1}' as text, so the host "
        "code must define '{2}'\");\n    }}\n",
        alias, type, routine.name);
}

std::string readText(const HostRoutine& routine) {
    const HostType& type = *routine.result;
    return require(routine, "read", type.name) +
           fmt::format(R"(    if (retick_check_{0}_exists && !retick_check_{0}(retick_0)) {{
        retick_fail("'_check_{0}' refuses \"%s\" as a value of type '{0}'", retick_0);
    }}
    {0} retick_value;
    memset(&retick_value, 0, sizeof({0}));
    retick_read_{0}(&retick_value, retick_0);
)",
                       type.name) +
           reply(type, 0, "retick_value");
}

std::string invocation(const HostRoutine& routine) {
    std::vector<std::string> arguments;
    arguments.reserve(routine.references.size() + routine.parameters.size());
    for (const HostType& type : routine.references) {
        arguments.push_back(
            fmt::format("{}retick_{}", type.type == DataType::String ? "" : "&", arguments.size()));
    }
    while (arguments.size() < routine.references.size() + routine.parameters.size()) {
        arguments.push_back(fmt::format("retick_{}", arguments.size()));
    }
    return fmt::format("{}({})", routine.name, fmt::join(arguments, ", "));
}

std::string body(const HostRoutine& routine) {
    std::string code;
    std::size_t slot = 0;
    for (const HostType& type : routine.references) {
        code += receive(type, slot++, true);
    }
    for (const HostType& type : routine.parameters) {
        code += receive(type, slot++, false);
    }
    switch (routine.form) {
        case Form::Constant:
            return reply(*routine.result, 0, routine.name) +
                   fmt::format("    retick_set_boolean(1, __builtin_constant_p(({})));\n",
                               routine.name);
        case Form::Function:
            return code + reply(*routine.result, 0, invocation(routine));
        case Form::FromText:
            return code + readText(routine);
        case Form::ToText: {
            const std::string& type = routine.parameters.front().name;
            return code + require(routine, "write", type) +
                   reply(*routine.result, 0, fmt::format("retick_write_{}(retick_0)", type));
        }
        default:
            code += fmt::format("    {};\n", invocation(routine));
            for (slot = 0; slot < routine.references.size(); ++slot) {
                code += reply(routine.references[slot], slot, fmt::format("retick_{}", slot));
            }
            return code;
    }
}

}  // namespace

std::string hostHarness(const std::vector<HostRoutine>& routines,
                        const std::filesystem::path& header, bool hasSources) {
    std::set<std::string> copiedTypes;
    std::string functions;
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
        const std::string name = fmt::format("retick_call_{}_{}", index, routine.name);
        functions += fmt::format("\n{}static void {}(void) {{\n{}}}\n",
                                 declaration(routine, hasSources), name, body(routine));
        cases += fmt::format("    case {}: {}(); break;\n", index, name);
    }
    std::string code =
        fmt::format("{}{}\n{}\n", kInterface, kPrelude, header.empty() ? "" : includeLine(header));
    for (const std::string& type : copiedTypes) {
        code += typeSupport(type);
    }
    return fmt::format(
        "{}{}\nstatic void retick_dispatch(unsigned retick_routine) {{\n"
        "    switch (retick_routine) {{\n{}    }}\n}}\n",
        code, functions, cases);
}

}  // namespace retick::esterel
