#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/embedded_file.hpp"
#include "ibl/viewport.hpp"

namespace ibl::cli {

/// Those of `tools/viewer/`.
std::span<const EmbeddedFile> page_files();

/// Serves a viewport's page to this machine alone, on threads of its own, for as long as it lasts.
class ViewServer {
public:
    /// Port 0 is any free one. Throws InputError if it cannot be had.
    ViewServer(Viewport& viewport, int port);
    ~ViewServer();
    ViewServer(const ViewServer&) = delete;
    ViewServer& operator=(const ViewServer&) = delete;

    /// With the token.
    std::string address() const;

private:
    class Routes;
    std::unique_ptr<Routes> routes_;
};

}  // namespace ibl::cli
