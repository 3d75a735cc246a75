# The libraries that retick is built on. scripts/packages names their Debian packages.
include(cmake/linked_libraries.cmake)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
pkg_check_modules(retick_terminal REQUIRED IMPORTED_TARGET libedit)

# Users of the installed library do not need those that are only headers.
target_link_libraries(retick_library PRIVATE
  Threads::Threads spdlog::spdlog_header_only pugixml::pugixml simdjson::simdjson
  PkgConfig::retick_system ${CMAKE_DL_LIBS}
  $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:FastFloat::fast_float>
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

set(retick_program_libraries
  CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog_header_only pugixml::pugixml
  PkgConfig::retick_terminal)
