option(IBL_UNITY_BUILD "Compile the files of each folder as one, which is several times faster" ON)

# Nearly all of the compiler's time goes into the libraries' headers, and this reads them once for each folder. So two
# files of one folder must not use the same private name.
function(compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${IBL_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        # A folder of the library takes those below it along, since each unit parses the same headers.
        string(REGEX REPLACE "^(${PROJECT_SOURCE_DIR}/renderer/[a-z]+)/.*" "\\1" folder "${folder}")
        cmake_path(GET folder FILENAME folder)
        # A file that compiles a header-only library's implementation stays alone.
        if(folder AND EXISTS ${source})
            file(STRINGS ${source} implements REGEX "^#define .*(IMPLEMENT|INLINE_ALL)")
            if(NOT implements)
                set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
            endif()
        endif()
    endforeach()
endfunction()
