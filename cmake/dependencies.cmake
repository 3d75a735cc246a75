# The libraries that retick is built on. scripts/packages names their Debian packages.
include(cmake/linked_libraries.cmake)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)

# Users of the installed library do not need those that are only headers.
target_link_libraries(retick_library PRIVATE
  Threads::Threads spdlog::spdlog_header_only pugixml::pugixml simdjson::simdjson
  PkgConfig::retick_system ${CMAKE_DL_LIBS}
  $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:FastFloat::fast_float>
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

target_link_libraries(retick PRIVATE
  retick_library CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog_header_only
  pugixml::pugixml)

# Lets one source file of a target use a library through components/process/on_demand.h. Linked in,
# these three and the eight that they pull in would take half of a short run.
function(retick_load_on_demand target source module)
  pkg_check_modules(retick_${module} REQUIRED ${module})
  list(GET retick_${module}_LINK_LIBRARIES 0 file)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "retick needs ${module} as a shared library, but ${file} is none")
  endif()
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS
               RETICK_ON_DEMAND_LIBRARY="${CMAKE_MATCH_1}")
  set(retick_on_demand_libraries ${retick_on_demand_libraries} ${CMAKE_MATCH_1} PARENT_SCOPE)
  target_include_directories(${target} SYSTEM PRIVATE ${retick_${module}_INCLUDE_DIRS})
  # This puts a folder that is not the system's on the program's search path.
  target_link_directories(retick PRIVATE ${retick_${module}_LIBRARY_DIRS})
endfunction()
retick_load_on_demand(retick_library components/c/c_type.cpp libdw)
retick_load_on_demand(retick_library components/fmu/archive.cpp libzip)
retick_load_on_demand(retick cli/line_editor.cpp libedit)
