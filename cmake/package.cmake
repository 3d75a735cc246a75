# What users get: the public headers, the CMake package, the manual page, completion, and CPack.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/retick_add_tests.cmake)

# The public headers are schedules/library.h, as <retick/retick.h>, and what that includes.
set(retick_include ${PROJECT_BINARY_DIR}/include)
set(pending schedules/library.h)
set(published "")
while(pending)
  list(POP_FRONT pending header)
  list(APPEND published ${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} content)
  string(REGEX MATCHALL "#include \"[^\"]+" included "${content}")
  list(TRANSFORM included REPLACE "#include \"" "")
  list(APPEND pending ${included})
  list(REMOVE_ITEM pending ${published})
  string(REGEX REPLACE "#include \"[a-z/]+/([^\"/]+)\"" "#include <retick/\\1>" content "${content}")
  cmake_path(GET header FILENAME name)
  string(REPLACE library.h retick.h name ${name})
  file(CONFIGURE OUTPUT ${retick_include}/retick/${name} CONTENT "@content@" @ONLY)
endwhile()

add_library(retick_interface INTERFACE)
target_include_directories(retick_interface INTERFACE $<BUILD_INTERFACE:${retick_include}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(retick_interface INTERFACE retick_library)
add_library(retick::retick ALIAS retick_interface)
add_executable(retick::program ALIAS retick)
set_property(TARGET retick_interface PROPERTY EXPORT_NAME retick)
set_property(TARGET retick_library PROPERTY EXPORT_NAME library)
set_property(TARGET retick PROPERTY EXPORT_NAME program)

# A project that builds retick as a part of itself installs none of it.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# Finds libraries in a prefix such as a conda environment, and adds nothing for the system's own.
set_property(TARGET retick PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/retick)
install(TARGETS retick EXPORT program)
install(TARGETS retick_library retick_interface EXPORT retick)
install(DIRECTORY ${retick_include}/retick TYPE INCLUDE)
install(EXPORT program NAMESPACE retick:: FILE retick-program.cmake DESTINATION ${package_folder})
install(EXPORT retick NAMESPACE retick:: FILE retick-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(retick-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/retick-config.cmake cmake/linked_libraries.cmake cmake/retick_add_tests.cmake
              cmake/retick_list_tests.cmake ${PROJECT_BINARY_DIR}/retick-config-version.cmake
        DESTINATION ${package_folder})
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC OPTIONAL)
install(DIRECTORY docs examples TYPE DOC)

# Installs what the program prints for these arguments.
function(retick_install_output destination)
  cmake_path(GET destination FILENAME name)
  cmake_path(GET destination PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
  add_custom_command(TARGET retick POST_BUILD COMMAND retick ${ARGN} > share/${name}
                     WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
  install(FILES ${PROJECT_BINARY_DIR}/share/${name} DESTINATION ${folder})
endfunction()
retick_install_output(${CMAKE_INSTALL_MANDIR}/man1/retick.1 manual)
retick_install_output(${CMAKE_INSTALL_DATADIR}/bash-completion/completions/retick completion bash)
retick_install_output(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_retick completion zsh)
retick_install_output(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/retick.fish completion fish)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The retick project")
set(CPACK_PACKAGE_VENDOR "The retick project")
set(CPACK_PACKAGE_DESCRIPTION "retick records what a synchronous model does in each tick, replays \
the inputs\nlater, and reports the first tick that diverges.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# That misses what is loaded on demand. Debian names the package of libzip.so.4 libzip4.
string(REPLACE ".so." "" on_demand_packages "${retick_on_demand_libraries}")
list(JOIN on_demand_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
# A compiler runs C models, and the rest are what find_package(retick) needs.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, pkg-config, libgmp-dev, libpugixml-dev, libsimdjson-dev, \
libspdlog-dev, libxxhash-dev, libzstd-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "verilator, gdb")
include(CPack)
