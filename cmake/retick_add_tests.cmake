# retick_add_tests(DIR [PREFIX text] [LABELS label...] [OPTIONS option...])
#
# Makes a CTest test of each model under DIR. CTest looks for the models each time that it runs, so
# a new one needs no new configuration. OPTIONS, such as --schedule FILE, go to `retick list` and
# `retick check`, which run in the current source folder.
function(retick_add_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 given "" PREFIX "LABELS;OPTIONS")
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "retick_add_tests: unknown arguments: ${given_UNPARSED_ARGUMENTS}")
  endif()
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  if(NOT IS_DIRECTORY "${folder}")
    message(FATAL_ERROR "retick_add_tests: there is no folder ${folder}")
  endif()

  string(MD5 id "${ARGV}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/retick_tests_${id}")
  file(GENERATE OUTPUT "${script}_$<CONFIG>.cmake" CONTENT
    "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/retick_list_tests.cmake]==])
retick_list_tests([==[$<TARGET_FILE:retick::program>]==] [==[${CMAKE_CURRENT_SOURCE_DIR}]==]
  [==[${folder}]==] [==[${given_PREFIX}]==] [==[${given_LABELS}]==] [==[${given_OPTIONS}]==])\n")
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations)
    set(configuration "\${CTEST_CONFIGURATION_TYPE}")
  else()
    set(configuration "${CMAKE_BUILD_TYPE}")
  endif()
  file(WRITE "${script}.cmake"
       "include(\"\${CMAKE_CURRENT_LIST_DIR}/retick_tests_${id}_${configuration}.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()
