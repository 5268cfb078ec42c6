#include <fstream>  // tinygltf needs it even without its file access

#define TINYGLTF_IMPLEMENTATION
#include "model/gltf/library.hpp"
