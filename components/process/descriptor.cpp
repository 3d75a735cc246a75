#include "components/process/descriptor.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "core/diagnostic.h"

namespace retick {

Descriptor::Descriptor(int result, std::string_view action) : number_(result) {
    if (result < 0) {
        throw Error(fmt::format("cannot {}: {}", action, std::generic_category().message(errno)));
    }
}

void Descriptor::close() noexcept {
    if (number_ >= 0) {
        ::close(std::exchange(number_, -1));
    }
}

Pipe Pipe::open() {
    std::array<int, 2> ends{-1, -1};
    pipe2(ends.data(), O_CLOEXEC);
    return {Descriptor(ends[0], "open a pipe"), Descriptor(ends[1])};
}

}  // namespace retick
