# Files in a folder named `embedded` become string literals, so the program needs no data files:
#
#     const std::string_view kScript =
#     #include "cli/html/embedded/report.js.inc"
#         ;
function(retick_embed target)
  list(TRANSFORM ARGN APPEND "/*" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  list(FILTER files INCLUDE REGEX "/embedded/")
  foreach(name IN LISTS files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name})
    file(READ ${PROJECT_SOURCE_DIR}/${name} content)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc
         CONTENT "R\"embedded(@content@)embedded\"\n" @ONLY)
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
