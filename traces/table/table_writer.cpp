// The spool is a run of records. One starts with a 32-bit count of cells, or with kNewTrace and a
// comment. A cell is a byte with its kind and the size of its word, then the word without its
// leading zero bytes. Comments and other bytes follow their 32-bit size.
#include "traces/table/table_writer.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <filesystem>

#include "traces/files.h"
#include "traces/table/text_cursor.h"

namespace retick {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kBlockSize = std::size_t{256} << 10;
constexpr std::uint32_t kNewTrace = UINT32_MAX;
constexpr std::size_t kMaxCellSize = 1 + sizeof(std::uint64_t);

char* putCount(char* out, std::size_t count) {
    const auto word = static_cast<std::uint32_t>(count);
    std::memcpy(out, &word, sizeof word);
    return out + sizeof word;
}

char* putBytes(char* out, std::string_view bytes) {
    return std::copy(bytes.begin(), bytes.end(), putCount(out, bytes.size()));
}

std::uint32_t takeCount(const char*& next) {
    std::uint32_t count = 0;
    std::memcpy(&count, next, sizeof count);
    next += sizeof count;
    return count;
}

std::string_view takeBytes(const char*& next) {
    const std::uint32_t size = takeCount(next);
    next += size;
    return {next - size, size};
}

Cell takeCell(const char*& next) {
    static constexpr std::uint64_t kLowBytes[] = {
        0,    0xff, 0xffff, 0xffffff, 0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
        ~0ULL};
    const auto tag = static_cast<unsigned char>(*next++);
    Cell cell{static_cast<Kind>(tag >> 4)};
    if (hasBytes(cell.kind)) {
        cell.bytes = takeBytes(next);
    } else {
        std::memcpy(&cell.word, next, sizeof cell.word);
        cell.word &= kLowBytes[tag & 15];
        next += tag & 15;
    }
    return cell;
}

Error spoolError() {
    return systemError("keep ticks in a temporary file in", std::filesystem::temp_directory_path());
}

std::FILE* openNamelessFile() {
    std::string path = std::filesystem::temp_directory_path() / "retick-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    std::FILE* file = descriptor < 0 ? nullptr : fdopen(descriptor, "w+");
    if (file == nullptr) {
        throw spoolError();
    }
    unlink(path.c_str());
    return file;
}

}  // namespace

TableWriter::TableWriter(ByteSink& sink, const Layout& layout) : sink_(sink), layout_(layout) {}

/// Leaves room for a whole word behind the last cell, which `takeCell` loads.
char* TableWriter::reserve(std::size_t size) {
    const std::size_t needed = used_ + size + kMaxCellSize;
    if (needed > block_.size()) {
        block_.resize(std::max(needed, 2 * block_.size()));
    }
    return block_.data() + used_;
}

void TableWriter::beginTrace(std::string_view comment) {
    if (used_ >= kBlockSize) {
        spill();
    }
    char* out = reserve(2 * sizeof(std::uint32_t) + comment.size());
    used_ = putBytes(putCount(out, kNewTrace), comment) - block_.data();
}

void TableWriter::writeTick(Row row) {
    if (used_ >= kBlockSize) {
        spill();
    }
    const std::size_t count = layout_.fields.size();
    if (surveys_.size() < count) {
        surveys_.resize(count,
                        {.kinds = hasTicks_ ? 1U << static_cast<unsigned>(Kind::Absent) : 0});
    }
    hasTicks_ = true;
    char* out = putCount(reserve(sizeof(std::uint32_t) + count * kMaxCellSize), count);
    Survey* survey = surveys_.data();
    for (const Field& field : layout_.fields) {
        // Values are often as good as random, so no branch depends on them.
        const Kind kind = field.column->kind(row);
        const std::uint64_t word = field.column->word(row) & -std::uint64_t{hasWord(kind)};
        survey->kinds |= 1U << static_cast<unsigned>(kind);
        if (hasBytes(kind)) {
            out = spoolBytes(out, *field.column, row, *survey++);
            continue;
        }
        const std::uint64_t integer = word & -std::uint64_t{kind == Kind::Int};
        survey->magnitudes |= integer ^ -(integer >> 63);
        survey->hasNegative |= (integer >> 63) != 0;
        ++survey;
        const unsigned size = (static_cast<unsigned>(std::bit_width(word | 1)) + 7) / 8;
        *out = static_cast<char>(static_cast<unsigned>(kind) << 4 | size);
        std::memcpy(out + 1, &word, sizeof word);
        out += 1 + size;
    }
    used_ = out - block_.data();
}

char* TableWriter::spoolBytes(char* out, const Column& column, Row row, Survey& survey) {
    const std::string_view bytes = column.bytes(row);
    if (column.kind(row) == Kind::Logic) {
        survey.shortestLogic = std::min(survey.shortestLogic, bytes.size());
        survey.longestLogic = std::max(survey.longestLogic, bytes.size());
    } else if (column.kind(row) == Kind::Wide) {
        const Value value = column.value(row);
        const bool isNegative = value.asReal() < 0;
        const Value magnitude = isNegative ? difference(Value::integer(-1), value) : value;
        survey.hasNegative |= isNegative;
        survey.wideBits = std::max(survey.wideBits, magnitude.digits(2).size());
    }
    used_ = out - block_.data();
    out = reserve(bytes.size() + surveys_.size() * kMaxCellSize);
    *out = static_cast<char>(static_cast<unsigned>(column.kind(row)) << 4);
    return putBytes(out + 1, bytes);
}

void TableWriter::spill() {
    if (!spilled_) {
        spilled_ = {openNamelessFile(), std::fclose};
    }
    if (std::fwrite(&used_, sizeof used_, 1, spilled_.get()) != 1 ||
        std::fwrite(block_.data(), 1, used_, spilled_.get()) != used_) {
        throw spoolError();
    }
    used_ = 0;
}

void TableWriter::finish() {
    surveys_.resize(layout_.fields.size(),
                    {.kinds = hasTicks_ ? 1U << static_cast<unsigned>(Kind::Absent) : 0});
    cells_.resize(surveys_.size());
    writeHead(surveys_);
    if (spilled_) {
        spill();
        if (std::fseek(spilled_.get(), 0, SEEK_SET) != 0) {
            throw spoolError();
        }
        for (std::size_t size = 0; std::fread(&size, sizeof size, 1, spilled_.get()) == 1 &&
                                   std::fread(block_.data(), 1, size, spilled_.get()) == size;) {
            replay(block_.data(), block_.data() + size);
        }
        if (std::ferror(spilled_.get()) != 0) {
            throw spoolError();
        }
    }
    replay(block_.data(), block_.data() + used_);
    if (tracesOpened_ > 0) {
        closeTrace();
    }
    writeTail();
}

void TableWriter::replay(const char* next, const char* end) {
    while (next != end) {
        const std::uint32_t count = takeCount(next);
        if (count == kNewTrace) {
            if (tracesOpened_ > 0) {
                closeTrace();
            }
            ++tracesOpened_;
            tick_ = 0;
            openTrace(takeBytes(next));
            continue;
        }
        for (Cell& cell : std::span(cells_).first(count)) {
            cell = takeCell(next);
        }
        writeRow(cells_);
        ++tick_;
    }
}

bool isPure(const Field& field, const Survey& survey) {
    const Base base = field.column->type().base;
    return base == Base::Pure || (base == Base::Untyped && survey.holdsAny(Kind::Pure) &&
                                  survey.holdsOnly(Kind::Absent, Kind::Any, Kind::Pure));
}

Error TableWriter::refusal(std::string_view format, const Field& field, const Cell& cell) const {
    return Error(fmt::format("{} cannot hold {} in trace {}, tick {}", format,
                             quoteForMessage(describe(field.name, cell.value())), trace(), tick_),
                 "ESO and VCD hold every value");
}

void writeComment(ByteSink& sink, std::string_view marker, std::string_view comment) {
    while (!comment.empty()) {
        const std::size_t size = std::min(comment.find_first_of("\r\n"), comment.size());
        sink.write(marker);
        sink.write(comment.substr(0, size));
        sink.put('\n');
        comment.remove_prefix(std::min(size + 1, comment.size()));
    }
}

}  // namespace retick
