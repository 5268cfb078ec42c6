#include "ibl/viewport.hpp"

#include "api/contents.hpp"
#include "job/view/session.hpp"

namespace ibl {

struct Viewport::State : view::Session {
    using Session::Session;
};

Viewport::Viewport(Renderer& renderer, ViewportOptions options, const WarningSink& warn)
    : state_(std::make_unique<State>(renderer.state_->engine, std::move(options), or_silence(warn))) {}

Viewport::~Viewport() = default;

void Viewport::run(const Observer& observer) { state_->run(with_defaults(observer)); }
std::string Viewport::ask(std::string_view request, std::string_view json) { return state_->ask(request, json); }
std::string Viewport::thumbnail(std::size_t map) { return state_->maps().thumbnail(map); }
ViewportNews Viewport::news(std::uint64_t after, double seconds) { return state_->board().news(after, seconds); }

}  // namespace ibl
