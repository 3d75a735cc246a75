find_package(Catch2 REQUIRED)
# Debian's CMake file for libzip needs programs that its package does not depend on.
pkg_check_modules(retick_zip REQUIRED IMPORTED_TARGET libzip)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/(.*/)?data/")
add_executable(retick_tests ${test_sources})
retick_build_options(retick_tests)
retick_precompile(retick_tests <nlohmann/json.hpp>
  "$<IF:$<VERSION_LESS:${Catch2_VERSION},3>,<catch2/catch.hpp$<ANGLE-R>,<catch2/catch_all.hpp$<ANGLE-R>>")
# Tests spend their time in the library, so optimising them would only slow the build.
target_compile_options(retick_tests PRIVATE -O0)
target_compile_definitions(retick_tests PRIVATE RETICK_CATCH2=${Catch2_VERSION_MAJOR})
set_source_files_properties(support/paths.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "RETICK_SOURCE=\"${PROJECT_SOURCE_DIR}\";RETICK_BUILD=\"${PROJECT_BINARY_DIR}\"")
target_link_libraries(retick_tests PRIVATE retick_library Catch2::Catch2WithMain
  nlohmann_json::nlohmann_json spdlog::spdlog_header_only pugixml::pugixml PkgConfig::retick_zip)
add_dependencies(retick_tests retick)

include(Catch)
catch_discover_tests(retick_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: " TIMEOUT 900)

file(GLOB extra_targets CONFIGURE_DEPENDS */targets.cmake)
foreach(file IN LISTS extra_targets)
  include(${file})
endforeach()
