#include "cli/view_server.hpp"

#include <algorithm>
#include <future>
#include <map>
#include <random>
#include <regex>

#include <fmt/format.h>
#include <httplib.h>

#include "core/numbers.hpp"

namespace ibl::cli {
namespace {

using httplib::Request;
using httplib::Response;

constexpr std::size_t largest_request = 1 << 18;
constexpr double longest_wait_seconds = 20;

std::string random_token() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// It takes as long wherever they differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
    unsigned differences = given.size() != secret.size() ? 1 : 0;
    for (std::size_t i = 0; i < std::min(given.size(), secret.size()); ++i)
        differences |= static_cast<unsigned>(given[i] ^ secret[i]);
    return differences == 0;
}

/// Any other name may be one that a hostile site has pointed at this machine. A tunnel may have another port.
bool is_from_own_page(const Request& request) {
    static const std::regex local(R"((127\.0\.0\.1|localhost)(:[0-9]{1,5})?)", std::regex::icase);
    const std::string host = request.get_header_value("Host");
    return request.get_header_value_count("Host") == 1 && host.size() < 32 && std::regex_match(host, local) &&
           (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
}

void refuse(Response& response, int status, const std::string& reason) {
    response.status = status;
    response.set_content(reason, "text/plain; charset=utf-8");
}

std::string type_of(std::string_view name) {
    static const std::map<std::string_view, std::string> types{
        {"html", "text/html"}, {"css", "text/css"}, {"js", "text/javascript"}, {"svg", "image/svg+xml"}};
    return types.at(name.substr(name.rfind('.') + 1)) + "; charset=utf-8";
}

void serve_file(const Request& request, Response& response) {
    const std::string name = request.path == "/" ? "index.html" : request.path.substr(1);
    const auto file = std::ranges::find(page_files(), name, &EmbeddedFile::name);
    if (file == page_files().end()) return refuse(response, 404, "There is no such file.");
    response.set_content(file->content.data(), file->content.size(), type_of(name));
}

/// Turns what a handler throws into its answer.
template <class Handle>
httplib::Server::Handler guarded(Handle handle) {
    return [handle](const Request& request, Response& response) {
        try {
            handle(request, response);
        } catch (const InputError& error) {
            refuse(response, 400, error.what());
        } catch (const std::exception& error) {
            refuse(response, 500, error.what());
        }
    };
}

template <class Number>
Number number_in(const Request& request, const char* name) {
    const std::optional<Number> number = parse_whole_text<Number>(request.get_param_value(name));
    if (!number) throw InputError(fmt::format("expected a whole number for {}", name));
    return *number;
}

}  // namespace

class ViewServer::Routes {
public:
    Routes(Viewport& viewport, int port) {
        configure();
        add_routes(viewport);
        port_ = port == 0 ? server_.bind_to_any_port("127.0.0.1") : server_.bind_to_port("127.0.0.1", port) ? port : -1;
        if (port_ < 0)
            throw InputError(fmt::format("--port {}: it is in use or not allowed; leave it out for a free one", port));
        listening_ = std::async(std::launch::async, [this] { server_.listen_after_bind(); });
    }

    /// A server that has not begun to listen cannot be stopped yet.
    ~Routes() {
        do server_.stop();
        while (listening_.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready);
    }
    Routes(const Routes&) = delete;
    Routes& operator=(const Routes&) = delete;

    std::string address() const { return fmt::format("http://127.0.0.1:{}/?token={}", port_, token_); }

private:
    /// Cookies know no ports, so each viewer has its own name for one.
    std::string cookie_start() const { return fmt::format("ibl-render-{}=", port_); }

    bool has_cookie(const Request& request) const {
        const std::string cookies = request.get_header_value("Cookie");
        const std::size_t start = cookies.find(cookie_start());
        if (start == std::string::npos) return false;
        const std::string_view rest = std::string_view(cookies).substr(start + cookie_start().size());
        return is_same_secret(rest.substr(0, rest.find(';')), token_);
    }

    /// Before its body is read.
    bool admit(const Request& request, Response& response) const {
        const bool has_token = is_same_secret(request.get_param_value("token"), token_);
        const auto length = parse_whole_text<std::uint64_t>(request.get_header_value("Content-Length"));
        if (!is_from_own_page(request) || !(has_token || has_cookie(request))) {
            refuse(response, 403, "Open the address that ibl-render view printed, with its token.");
        } else if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
                   (request.method != "GET" && !length)) {
            refuse(response, 411, "A request must give its length, and be sent as it is.");
        } else if (length.value_or(0) > largest_request) {
            refuse(response, 413, "The request is too large.");
        } else {
            if (has_token)
                response.set_header("Set-Cookie", cookie_start() + token_ + "; HttpOnly; SameSite=Strict; Path=/");
            return true;
        }
        response.set_header("Connection", "close");
        return false;
    }

    void configure() {
        // Each of a browser's connections holds a thread. The library owns the pool.
        server_.new_task_queue = [] { return std::make_unique<httplib::ThreadPool>(32).release(); };
        // By default, another program could listen on the same port.
        server_.set_socket_options([]([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
            const int yes = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
#endif
        });
        server_.set_tcp_nodelay(true);
        server_.set_keep_alive_max_count(1000);
        server_.set_keep_alive_timeout(1);
        server_.set_payload_max_length(largest_request);
        server_.set_default_headers({{"Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"},
                                     {"X-Content-Type-Options", "nosniff"},
                                     {"Referrer-Policy", "same-origin"},
                                     {"Cache-Control", "no-store"}});
        server_.set_pre_routing_handler([this](const Request& request, Response& response) {
            return admit(request, response) ? httplib::Server::HandlerResponse::Unhandled
                                            : httplib::Server::HandlerResponse::Handled;
        });
    }

    /// Answers are sent as plain bytes, which the library does not spend time on compressing.
    void add_routes(Viewport& viewport) {
        server_.Get("/news", guarded([&](const Request& request, Response& response) {
                        const ViewportNews news =
                            viewport.news(number_in<std::uint64_t>(request, "after"), longest_wait_seconds);
                        response.set_content(news.state + '\n' + news.png, "application/octet-stream");
                    }));
        server_.Get("/thumbnail", guarded([&](const Request& request, Response& response) {
                        response.set_content(viewport.thumbnail(number_in<std::size_t>(request, "map")), "image/png");
                    }));
        server_.Get("/[a-z]{0,16}([.][a-z]{2,4})?", serve_file);
        server_.Post("/([a-z]{1,16})", guarded([&](const Request& request, Response& response) {
                         response.set_content(viewport.ask(request.matches[1].str(), request.body),
                                              "application/octet-stream");
                     }));
    }

    httplib::Server server_;
    std::string token_ = random_token();
    int port_ = 0;
    std::future<void> listening_;
};

ViewServer::ViewServer(Viewport& viewport, int port) : routes_(std::make_unique<Routes>(viewport, port)) {}
ViewServer::~ViewServer() = default;
std::string ViewServer::address() const { return routes_->address(); }

}  // namespace ibl::cli
