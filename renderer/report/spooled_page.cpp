#include "report/spooled_page.hpp"

#include <fstream>
#include <string>

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"
#include "report/html.hpp"

namespace ibl {
namespace {

void append_file(AtomicFile& page, const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string piece(1 << 16, '\0');
    while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0)
        page.write(std::string_view(piece).substr(0, static_cast<std::size_t>(stream.gcount())));
    if (!stream.eof()) throw InputError(fmt::format("{}: cannot be read", to_utf8(file)));
}

}  // namespace

SpooledPage::SpooledPage(const std::filesystem::path& path)
    : path_(path),
      folder_(resolved(path).parent_path()),
      failed_(folder_.path() / "failed"),
      passed_(folder_.path() / "passed") {}

void SpooledPage::add(JobResult job, const ShownPictures& pictures) {
    job.pictures = keep_pictures(pictures, job.comparison, folder_.path() / "last");
    write_card(job.passed() ? passed_ : failed_, job);
}

void SpooledPage::finish(const BatchReport& report) {
    failed_.commit();
    passed_.commit();
    AtomicFile page(path_);
    write_header(page, report);
    if (report.failed() > 0) write_heading(page, "Failed");
    append_file(page, folder_.path() / "failed");
    if (report.failed() < report.jobs.size()) write_heading(page, "Passed");
    append_file(page, folder_.path() / "passed");
    write_footer(page);
    page.commit();
}

}  // namespace ibl
