# The warnings that every target of the project is compiled with.
add_library(ibl_warnings INTERFACE)
if(MSVC)
    target_compile_options(ibl_warnings INTERFACE /W4 /utf-8 $<$<BOOL:${IBL_WARNINGS_AS_ERRORS}>:/WX>)
else()
    # Designated initialisers leave out the members whose defaults they want.
    target_compile_options(ibl_warnings INTERFACE -Wall -Wextra -Wpedantic $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local> -Wno-missing-field-initializers
                           $<$<BOOL:${IBL_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
