// The spool is a run of records, in which counts and sizes have 32 bits. One is kNewTrace and a
// comment behind its size. Any other is a run of ticks: the number of fields and of ticks, the
// bytes of long values behind their size, and for each field that may hold something its number,
// its kinds, the size of a word, and its words.
#include "traces/table/table_writer.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <filesystem>
#include <functional>
#include <numeric>

#include "traces/files.h"
#include "traces/format.h"
#include "traces/table/text_cursor.h"

namespace retick {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kBlockSize = std::size_t{256} << 10;
constexpr std::uint32_t kNewTrace = UINT32_MAX;
/// A run is packed while it still lies in the processor's cache. The odd length keeps its fields
/// out of each other's cache lines.
constexpr std::size_t kMaxRunLength = 127;
constexpr std::size_t kMaxRunCells = std::size_t{1} << 16;
constexpr std::uint32_t kAbsentOnly = 1U << static_cast<unsigned>(Kind::Absent);
constexpr std::array<char, kMaxRunLength + sizeof(std::uint64_t)> kNothing{};
constexpr Cells::Strip kEmptyStrip{kNothing.data(), kNothing.data(), 0, 0};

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

/// Also clears the words that mean nothing. Values are often as good as random, so no branch
/// depends on one. Tells the bytes that the longest word has.
std::size_t surveyRun(std::span<const Kind> kinds, std::uint64_t* words, Survey& survey) {
    const bool isUniform = std::memcmp(kinds.data(), kinds.data() + 1, kinds.size() - 1) == 0;
    std::uint32_t seen = 0;
    for (const Kind kind : kinds.first(isUniform ? 1 : kinds.size())) {
        seen |= 1U << static_cast<unsigned>(kind);
    }
    survey.kinds |= seen;
    survey.ticks += kinds.size();
    if (seen < 1U << static_cast<unsigned>(Kind::Bool)) {
        return 0;
    }
    std::uint64_t all =
        isUniform ? std::reduce(words, words + kinds.size(), std::uint64_t{0}, std::bit_or<>()) : 0;
    std::uint64_t magnitudes = kinds[0] == Kind::Int ? all : 0;
    std::uint64_t integers = 0;
    // A variable that is never negative needs no second look.
    if (!isUniform || (magnitudes >> 63) != 0) {
        magnitudes = 0;
        for (const Kind kind : kinds) {
            *words &= -std::uint64_t{kind >= Kind::Bool};
            const std::uint64_t integer = *words & -std::uint64_t{kind == Kind::Int};
            magnitudes |= integer ^ -(integer >> 63);
            integers |= integer;
            all |= *words++;
        }
    }
    survey.magnitudes |= magnitudes;
    survey.hasNegative |= (integers >> 63) != 0;
    return (static_cast<std::size_t>(std::bit_width(all)) + 7) / 8;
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

/// Leaves room for a whole word behind the last cell, since words are moved whole.
char* TableWriter::reserve(std::size_t size) {
    const std::size_t needed = used_ + size + sizeof(std::uint64_t);
    if (needed > block_.size()) {
        block_.resize(std::max(needed, 2 * block_.size()));
    }
    return block_.data() + used_;
}

void TableWriter::beginTrace(std::string_view comment) {
    packRun();
    char* out = reserve(2 * sizeof(std::uint32_t) + comment.size());
    used_ = putBytes(putCount(out, kNewTrace), comment) - block_.data();
}

void TableWriter::takeFields() {
    packRun();
    const std::size_t count = layout_.fields.size();
    for (const Field& field : std::span(layout_.fields).subspan(surveys_.size())) {
        awake_.add(field.column);
    }
    surveys_.resize(count);
    isMember_.resize(count);
    runLength_ = std::clamp<std::size_t>(kMaxRunCells / (count + 1), 1, kMaxRunLength);
    kinds_.resize(count * runLength_);
    words_.resize(count * runLength_);
}

void TableWriter::writeTick(Row row) {
    if (surveys_.size() < layout_.fields.size()) {
        takeFields();
    }
    ++ticksTaken_;
    Kind* const kinds = kinds_.data();
    std::uint64_t* const words = words_.data();
    const std::size_t stride = runLength_;
    const std::size_t offset = rows_;
    const Field* const fields = layout_.fields.data();
    const std::uint8_t* const isMember = isMember_.data();
    for (const std::uint32_t field : awake_.items()) {
        if (isMember[field] == 0) [[unlikely]] {
            joinRun(field);
        }
        const Column& column = *fields[field].column;
        const std::size_t at = field * stride + offset;
        const Kind kind = kinds[at] = column.kind(row);
        words[at] = hasBytes(kind) ? keepBytes(column, row, surveys_[field]) : column.word(row);
    }
    if (++rows_ == runLength_ || heap_.size() >= kBlockSize) {
        packRun();
    }
}

void TableWriter::joinRun(std::uint32_t field) {
    members_.push_back(field);
    isMember_[field] = 1;
    std::fill_n(&kinds_[field * runLength_], runLength_, Kind::Absent);
}

std::uint64_t TableWriter::keepBytes(const Column& column, Row row, Survey& survey) {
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
    const std::uint64_t word = std::uint64_t{heap_.size()} << 32 | bytes.size();
    heap_ += bytes;
    requireWritableTick(heap_.size() - std::min(heap_.size(), kBlockSize));
    return word;
}

void TableWriter::packRun() {
    if (used_ >= kBlockSize) {
        spill();
    }
    if (rows_ == 0) {
        return;
    }
    char* out = reserve(3 * sizeof(std::uint32_t) + heap_.size() +
                        members_.size() *
                            (sizeof(std::uint32_t) + 1 + rows_ * (1 + sizeof(std::uint64_t))));
    out = putBytes(putCount(putCount(out, members_.size()), rows_), heap_);
    if (!std::is_sorted(members_.begin(), members_.end())) {
        std::sort(members_.begin(), members_.end());
    }
    for (const std::uint32_t field : members_) {
        isMember_[field] = 0;
        out = putCount(out, field);
        const std::span kinds(&kinds_[field * runLength_], rows_);
        const std::span words(&words_[field * runLength_], rows_);
        const std::size_t wordSize = surveyRun(kinds, words.data(), surveys_[field]);
        std::memcpy(out, kinds.data(), kinds.size());
        out += kinds.size();
        *out++ = static_cast<char>(wordSize);
        for (const std::uint64_t& word : words.first(wordSize > 0 ? words.size() : 0)) {
            std::memcpy(out, &word, sizeof word);
            out += wordSize;
        }
    }
    used_ = out - block_.data();
    heap_.clear();
    members_.clear();
    rows_ = 0;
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
    takeFields();
    for (Survey& survey : surveys_) {
        survey.kinds |= survey.ticks < ticksTaken_ ? kAbsentOnly : 0;
    }
    strips_.resize(surveys_.size(), kEmptyStrip);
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
        const std::size_t rows = takeCount(next);
        const char* const heap = takeBytes(next).data();
        next = takeStrips(next, count, rows);
        narrowTo(changing_);
        for (Row row = 0; row < rows; ++row, ++tick_) {
            writeRow({strips_, heap, row});
        }
    }
}

const char* TableWriter::takeStrips(const char* next, std::size_t count, std::size_t rows) {
    std::swap(members_, lastMembers_);
    for (const std::uint32_t field : lastMembers_) {
        strips_[field] = kEmptyStrip;
    }
    members_.resize(count);
    for (std::uint32_t& field : members_) {
        field = takeCount(next);
        const auto wordSize = static_cast<unsigned char>(next[rows]);
        strips_[field] = {next, next + rows + 1, wordSize,
                          wordSize == 0 ? 0 : ~std::uint64_t{0} >> (64 - 8 * wordSize)};
        next = strips_[field].words + rows * wordSize;
    }
    changing_.resize(tick_ == 0 ? strips_.size() : 0);
    if (tick_ == 0) {
        std::iota(changing_.begin(), changing_.end(), 0);
    } else {
        std::set_union(members_.begin(), members_.end(), lastMembers_.begin(), lastMembers_.end(),
                       std::back_inserter(changing_));
    }
    return next;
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
