// Rewrites the materials of a scene.schema.json from the table of parameters.

#include <cstdio>
#include <exception>

#include <fmt/format.h>

#include "core/files.hpp"
#include "loader/material_schema.hpp"

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("usage: write-schema FILE");
    ibl::write_file(argv[1], ibl::loader::with_material_schema(ibl::read_file(argv[1])));
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
