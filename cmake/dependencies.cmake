# The libraries that retick is built on. scripts/packages names their Debian packages.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
# Debian's CMake file for libzip needs programs that its package does not depend on.
pkg_check_modules(retick_system REQUIRED IMPORTED_TARGET gmp libdw libxxhash libzip libzstd)
pkg_check_modules(retick_terminal REQUIRED IMPORTED_TARGET libedit)

target_link_libraries(retick_library PRIVATE
  Threads::Threads Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog FastFloat::fast_float
  pugixml::pugixml simdjson::simdjson PkgConfig::retick_system ${CMAKE_DL_LIBS})

set(retick_program_libraries
  CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog pugixml::pugixml
  PkgConfig::retick_terminal)
