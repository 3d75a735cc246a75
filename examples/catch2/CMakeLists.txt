cmake_minimum_required(VERSION 3.22)
project(debouncer LANGUAGES CXX)

find_package(retick REQUIRED)
find_package(Catch2 REQUIRED)

add_executable(debouncer_test debouncer_test.cpp)
target_link_libraries(debouncer_test PRIVATE retick::retick Catch2::Catch2WithMain)

enable_testing()
add_test(NAME debouncer COMMAND debouncer_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# A test for each model of another folder.
retick_add_tests(../python)
