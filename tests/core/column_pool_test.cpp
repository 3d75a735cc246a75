#include "core/column_pool.h"

#include <functional>
#include <random>

#include "tests/support/catch.h"

namespace retick {
namespace {

using Numbers = std::vector<std::uint32_t>;

Numbers listed(AwakeList& list) {
    const std::span<const std::uint32_t> items = list.items();
    return {items.begin(), items.end()};
}

}  // namespace

TEST_CASE("Each way to set a cell wakes its column", "[core]") {
    Column source(Type(), 1);
    source.setString(0, "text");
    const std::vector<std::function<void(Column&)>> ways{
        [](Column& column) { column.setPresent(1); },
        [](Column& column) { column.setBool(1, false); },
        [](Column& column) { column.setInteger(1, 0); },
        [](Column& column) { column.setUnsigned(1, 0); },
        [](Column& column) { column.setReal(1, 0); },
        [](Column& column) { column.setFloat(1, 0); },
        [](Column& column) { column.setString(1, ""); },
        [](Column& column) { column.set(1, Value::any()); },
        [](Column& column) { column.kinds()[1] = Kind::Pure; },
        [&](Column& column) { column.copy(1, source, 0); }};
    ColumnPool pool(4);
    AwakeList list;
    for (std::size_t way = 0; way < ways.size(); ++way) {
        list.add(&pool.add({}));
    }
    for (std::uint32_t way = 0; way < ways.size(); ++way) {
        CHECK(listed(list).empty());
        ways[way](pool[way]);
        CHECK(listed(list) == Numbers{way});
        CHECK(pool[(way + 1) % ways.size()].kind(1) == Kind::Absent);
        pool.recycle(1, 1, 4);
        CHECK(listed(list) == Numbers{way});
        pool.recycle(1, 1, 4);
    }
}

TEST_CASE("An item is always listed if its columns cannot tell when they wake", "[core]") {
    ColumnPool pool(1);
    ColumnPool other(1);
    const Column alone(Type(), 1);
    AwakeList list;
    list.add(&pool.add({}));
    list.add(&pool.add(Type::variable(Base::Bool)));
    list.add(&pool[0]);
    list.add(&other.add({}));
    list.add(&pool.add({}), &alone);
    list.add(nullptr, &pool.add({}));
    list.addAlways();
    CHECK(listed(list) == Numbers{1, 2, 3, 4, 6});
}

TEST_CASE("A pool keeps the cells of a moving window, and lists just their columns", "[core]") {
    constexpr std::size_t kColumns = 200;
    std::mt19937 random(7);
    ColumnPool pool(4);
    AwakeList list;
    std::vector<std::vector<Value>> cells(kColumns, std::vector<Value>(pool.rows()));
    for (std::size_t column = 0; column < kColumns; ++column) {
        list.add(&pool.add({}));
    }
    for (int round = 0; round < 60; ++round) {
        for (std::size_t count = random() % 40; count > 0; --count) {
            const std::size_t column = random() % kColumns;
            const Row row = random() % pool.rows();
            cells[column][row] =
                count % 2 == 0 ? Value::integer(round) : Value::string(std::to_string(round));
            pool[column].set(row, cells[column][row]);
        }
        const Row first = random() % pool.rows();
        const std::size_t kept = random() % (pool.rows() - first + 1);
        pool.recycle(first, kept, pool.rows() + (round % 8 == 0 ? 1 : 0));
        Numbers holding;
        std::size_t wrong = 0;
        for (std::uint32_t column = 0; column < kColumns; ++column) {
            std::vector<Value> moved(pool.rows());
            std::copy_n(&cells[column][first], kept, moved.begin());
            for (Row row = 0; row < moved.size(); ++row) {
                wrong += pool[column].value(row) != moved[row] ? 1 : 0;
            }
            if (moved != std::vector<Value>(pool.rows())) {
                holding.push_back(column);
            }
            cells[column] = moved;
        }
        REQUIRE(wrong == 0);
        REQUIRE(listed(list) == holding);
    }
}

}  // namespace retick
