# AddressSanitizer and UndefinedBehaviorSanitizer for all host code, with the standard library's own checks.
# The first finding ends the program.
if(MSVC)
    message(FATAL_ERROR "IBL_SANITIZE and IBL_FUZZ need GCC or Clang")
endif()
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    add_compile_options(-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-ignore.txt)
endif()
