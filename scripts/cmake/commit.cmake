# Writes OUT, a source file that names the checkout's commit. It is rewritten only when that changes.
cmake_minimum_required(VERSION 3.25)
execute_process(COMMAND git --git-dir=${SOURCE}/.git rev-parse --short HEAD
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUT} CONTENT "extern const char* const ringside_commit = \"@commit@\";\n")
