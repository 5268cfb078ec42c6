# Writes OUTPUT, which defines the function FUNCTION of HEADER to give FILES, named relative to ROOT.
set(arrays "")
set(entries "")
foreach(name IN LISTS FILES)
    file(READ ${ROOT}/${name} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(MAKE_C_IDENTIFIER ${name} array)
    string(APPEND arrays "const unsigned char ${array}[] = {${bytes}};\n")
    string(APPEND entries "    {\"${name}\", {reinterpret_cast<const char*>(${array}), sizeof(${array})}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"
namespace {
${arrays}}
std::span<const ibl::EmbeddedFile> ${FUNCTION}() {
    static const EmbeddedFile files[] = {
${entries}    };
    return files;
}
")
