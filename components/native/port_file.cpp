// One line for each port: "NAME" INPUT BASE VARIABLE WIDTH SIGNED RANGED LOW HIGH RANK LENGTH...
#include "components/native/port_file.h"

#include <iomanip>
#include <sstream>

#include "components/native/compiler.h"

namespace retick {

void savePorts(const Builder& builder, const std::vector<Port>& inputs,
               const std::vector<Port>& outputs) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    for (const std::vector<Port>* side : {&inputs, &outputs}) {
        for (const Port& port : *side) {
            const Type& type = port.type;
            const Range range = port.range.value_or(Range{});
            text << std::quoted(port.name) << ' ' << (side == &inputs) << ' '
                 << static_cast<int>(type.base) << ' ' << type.isVariable << ' ' << type.width
                 << ' ' << type.isSigned << ' ' << port.range.has_value() << ' '
                 << range.low.asInteger() << ' ' << range.high.asInteger() << ' '
                 << type.shape.size();
            for (const std::uint32_t length : type.shape) {
                text << ' ' << length;
            }
            text << '\n';
        }
    }
    builder.write("ports", text.view());
}

NativeProgram programOf(const Build& build, const LinkContext& context) {
    NativeProgram program{.command = workerCommand(build, context), .build = build};
    std::istringstream text(build.read("ports"));
    text.imbue(std::locale::classic());
    for (Port port; text >> std::quoted(port.name); port = {}) {
        Type& type = port.type;
        bool isInput = false;
        bool hasRange = false;
        int base = 0;
        std::int64_t low = 0;
        std::int64_t high = 0;
        std::size_t rank = 0;
        text >> isInput >> base >> type.isVariable >> type.width >> type.isSigned >> hasRange >>
            low >> high >> rank;
        type.base = static_cast<Base>(base);
        type.shape.resize(rank);
        for (std::uint32_t& length : type.shape) {
            text >> length;
        }
        if (hasRange) {
            port.range = Range{Value::integer(low), Value::integer(high)};
        }
        (isInput ? program.inputs : program.outputs).push_back(port);
    }
    return program;
}

}  // namespace retick
