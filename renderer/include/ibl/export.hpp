#pragma once

/// Marks what the shared library shows; all else in it is hidden. Windows needs no mark in a caller.
#if defined(_WIN32) && defined(IBL_BUILDING_LIBRARY)
#define IBL_API __declspec(dllexport)
#elif defined(_WIN32)
#define IBL_API
#else
#define IBL_API __attribute__((visibility("default")))
#endif
