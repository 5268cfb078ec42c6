# The warnings that every target of the project is compiled with.
add_library(ibl_warnings INTERFACE)
if(MSVC)
    target_compile_options(ibl_warnings INTERFACE /W4 /utf-8 /bigobj $<$<BOOL:${IBL_WARNINGS_AS_ERRORS}>:/WX>)
else()
    # Designated initialisers leave out the members whose defaults they want.
    target_compile_options(ibl_warnings INTERFACE -Wall -Wextra -Wpedantic $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local> -Wno-missing-field-initializers
                           $<$<BOOL:${IBL_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
if(WIN32)
    # Libraries' headers may include windows.h, whose macros min and max would break std::min and std::max.
    target_compile_definitions(ibl_warnings INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
endif()
