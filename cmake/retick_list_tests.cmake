# The part of retick_add_tests that CTest runs.
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(retick_list_tests program source folder prefix labels options)
  file(RELATIVE_PATH path "${source}" "${folder}")
  execute_process(COMMAND "${program}" list --json - ${options} -- "./${path}"
                  WORKING_DIRECTORY "${source}" OUTPUT_VARIABLE list RESULT_VARIABLE status
                  ERROR_QUIET)
  macro(retick_add_test name_variable path_variable)
    add_test("${prefix}${${name_variable}}" "${program}" check ${options} -- "${${path_variable}}")
    set_tests_properties("${prefix}${${name_variable}}" PROPERTIES WORKING_DIRECTORY "${source}"
                         LABELS "retick;${labels}")
  endmacro()

  # Each model has a line of its own. These escapes keep a line one item of a CMake list.
  string(REPLACE ";" "\\u003b" list "${list}")
  string(REPLACE "[" "\\u005b" list "${list}")
  string(REPLACE "]" "\\u005d" list "${list}")
  string(REGEX MATCHALL "{\"model\":[^\n]*" lines "${list}")
  set(needs_whole_folder TRUE)
  foreach(line IN LISTS lines)
    if(line MATCHES "^({\"model\":\"([^\"\\\\]|\\\\.)*\"),\"schedule\"")
      string(JSON model GET "${CMAKE_MATCH_1}}" model)
      retick_add_test(model model)
      set(needs_whole_folder FALSE)
    endif()
  endforeach()

  # A folder with no model, a trace that no model owns or a program that is not built must not
  # pass for lack of a test.
  if(needs_whole_folder OR NOT status EQUAL 0)
    set(path "./${path}")
    retick_add_test(path path)
  endif()
endfunction()

cmake_policy(POP)
