# R's own build sets R_HOME.
find_program(DOCALC_RSCRIPT Rscript HINTS ENV R_HOME PATH_SUFFIXES bin REQUIRED)
execute_process(
  COMMAND ${DOCALC_RSCRIPT} -e "cat(R.home('include'), file.path(find.package('cpp11'), 'include'), sep = ';')"
  OUTPUT_VARIABLE r_headers COMMAND_ERROR_IS_FATAL ANY)

# R has its own functions in memory when it loads this.
add_library(docalc_r MODULE fields.cpp frame.cpp module.cpp)
set_target_properties(docalc_r PROPERTIES PREFIX "" OUTPUT_NAME docalc UNITY_BUILD ${DOCALC_UNITY})
# These come last, since cpp11 has an old fmt beside its own headers.
list(TRANSFORM r_headers PREPEND -idirafter)
target_compile_options(docalc_r PRIVATE ${r_headers})
target_link_libraries(docalc_r PRIVATE docalc::api nlohmann_json::nlohmann_json)
