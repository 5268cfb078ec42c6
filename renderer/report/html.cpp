#include "report/html.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "report/batch_report.hpp"
#include "report/markup.hpp"
#include "report/page_assets.hpp"
#include "report/page_viewer.hpp"

namespace ibl {
namespace {

using Jobs = std::vector<const JobResult*>;

template <typename... Values>
void put(AtomicFile& page, fmt::format_string<Values...> format, Values&&... values) {
    page.write(fmt::format(format, std::forward<Values>(values)...));
}

std::string data_address(const std::filesystem::path& path) {
    const std::string bytes = read_file(path);
    return fmt::format("data:image/{};base64,{}", bytes.starts_with("\x89PNG") ? "png" : "jpeg", base64(bytes));
}

std::string four_numbers(const PixelRegion& box) {
    return fmt::format("{} {} {} {}", box.x, box.y, box.width, box.height);
}

void write_picture(AtomicFile& page, const std::filesystem::path& path, const PictureNotes& notes,
                   std::string_view description) {
    put(page, R"(<img alt="{}" src="{}" data-size="{} {}")", escape_markup(description), data_address(path),
        notes.width, notes.height);
    if (!notes.detail.empty()) {
        put(page, R"( data-detail="{}" data-detail-at="{}")", data_address(notes.detail),
            four_numbers(notes.detail_at));
    }
    page.write(">");
}

void write_figures(AtomicFile& page, const JobResult& job) {
    const auto figure = [&](std::string_view name, std::string_view value) {
        put(page, "<div><dt>{}</dt><dd>{}</dd></div>", name, escape_markup(value));
    };
    page.write("<dl>");
    if (const std::optional<Comparison>& found = job.comparison) {
        figure("Mode", to_string(found->mode));
        figure("RMSE", fmt::format("{:.3g}", found->rmse));
        figure("Largest error", fmt::format("{:.3g}", found->max_error));
        if (found->flip) figure("Mean FLIP", fmt::format("{:.3g}", found->flip->mean));
        if (found->change) figure("Change", fmt::format("{:+.2f} %", 100 * *found->change));
        if (const std::optional<PixelRegion>& box = found->region) {
            figure("Where", fmt::format("{} × {} at {}, {}", box->width, box->height, box->x, box->y));
        }
        if (found->smallest_change) figure("Would see", fmt::format("{:.3g} %", 100 * *found->smallest_change));
        if (!found->likely_cause.empty()) figure("Likely cause", found->likely_cause);
    }
    if (!job.blank.empty()) figure("Blank", job.blank);
    figure("Time", fmt::format("{:.2f} s", job.seconds));
    page.write("</dl>\n");
}

void write_pictures(AtomicFile& page, const JobResult& job) {
    const auto view = [&](const std::filesystem::path& path, const PictureNotes& notes, std::string_view caption) {
        if (path.empty()) return;
        page.write("<figure>");
        write_picture(page, path, notes, caption);
        put(page, "<figcaption>{}</figcaption></figure>\n", caption);
    };
    page.write(R"(<div class="pictures")");
    if (job.comparison && job.comparison->region)
        put(page, R"( data-region="{}")", four_numbers(*job.comparison->region));
    page.write(">");
    const JobPictures& pictures = job.pictures;
    view(pictures.render, pictures.render_notes, "Render");
    view(pictures.golden, pictures.golden_notes, "Golden");
    view(pictures.difference, pictures.difference_notes, "Difference");
    page.write("</div>\n");
}

void write_cards(AtomicFile& page, std::string_view heading, const Jobs& jobs) {
    if (jobs.empty()) return;
    write_heading(page, heading);
    for (const JobResult* job : jobs) write_card(page, *job);
}

void write_tile(AtomicFile& page, const JobResult& job, std::string_view caption) {
    put(page, R"(<figure class="tile {}" title="{}">)", to_string(job.status), escape_markup(job.name));
    if (job.passed() && !job.pictures.render.empty()) {
        write_picture(page, job.pictures.render, job.pictures.render_notes, job.name);
    } else {
        put(page, R"(<span class="status">{}</span>)", to_string(job.status));
    }
    if (!job.blank.empty()) put(page, R"(<span class="status differs">{}</span>)", job.blank);
    if (!caption.empty()) put(page, "<figcaption>{}</figcaption>", escape_markup(caption));
    page.write("</figure>\n");
}

/// Rows are scenes and columns are maps; with a turntable, rows are scenes under maps and columns are frames.
void write_table(AtomicFile& page, std::span<const JobResult> jobs) {
    std::vector<std::string> rows;
    std::vector<std::string> columns;
    std::map<std::pair<std::string, std::string>, const JobResult*> cells;
    const auto add_once = [](std::vector<std::string>& names, const std::string& name) {
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    };
    for (const JobResult& job : jobs) {
        const std::string row = job.frame > 0 && !job.map.empty() ? job.scene + " · " + job.map : job.scene;
        const std::string column = job.frame > 0 ? fmt::format("{:04}", job.frame) : job.map;
        add_once(rows, row);
        add_once(columns, column);
        cells[{row, column}] = &job;
    }
    std::ranges::sort(columns);  // a shard meets them out of order

    page.write(R"(<div class="sheet"><table><thead><tr><td></td>)");
    for (const std::string& column : columns) put(page, R"(<th scope="col">{}</th>)", escape_markup(column));
    page.write("</tr></thead><tbody>\n");
    for (const std::string& row : rows) {
        put(page, R"(<tr><th scope="row">{}</th>)", escape_markup(row));
        for (const std::string& column : columns) {
            page.write("<td>");
            if (const auto cell = cells.find({row, column}); cell != cells.end()) write_tile(page, *cell->second, "");
            page.write("</td>");
        }
        page.write("</tr>\n");
    }
    page.write("</tbody></table></div>\n");
}

void write_contact_sheet(AtomicFile& page, std::span<const JobResult> jobs) {
    page.write("<h2>Contact sheet</h2>\n");
    if (std::ranges::any_of(jobs, [](const JobResult& job) { return job.frame > 0 || !job.map.empty(); })) {
        write_table(page, jobs);
        return;
    }
    page.write(R"(<div class="gallery">)");
    for (const JobResult& job : jobs) write_tile(page, job, job.name);
    page.write("</div>\n");
}

}  // namespace

void write_header(AtomicFile& page, const BatchReport& report) {
    const std::size_t total = report.jobs.size();
    const std::size_t failed = report.failed();
    const std::string verdict =
        fmt::format("{} of {} {} {}", failed > 0 ? failed : total, total, total == 1 ? "job" : "jobs",
                    failed > 0 ? "failed" : (report.has_goldens ? "passed" : "done"));
    put(page, R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0} · ibl-render</title>
<style>{1}</style></head><body>
<header><h1>{0}</h1><p>ibl-render {2} · {3}{4:.1f} s</p><p class="counts">)",
        verdict, page_style, version(), report.device.empty() ? "" : escape_markup(report.device) + " · ",
        report.seconds);
    for (const JobStatus status : {JobStatus::differs, JobStatus::error, JobStatus::ok, JobStatus::skipped}) {
        if (const std::size_t count = report.count(status); count > 0) {
            put(page, R"(<span class="status {0}">{0}: {1}</span>)", to_string(status), count);
        }
    }
    if (const auto blank = std::ranges::count_if(report.jobs, [](const JobResult& job) { return !job.blank.empty(); }))
        put(page, R"(<span class="status differs">empty or dark: {}</span>)", blank);
    page.write("</p></header><main>\n");
}

void write_heading(AtomicFile& page, std::string_view heading) { put(page, "<h2>{}</h2>\n", heading); }

void write_card(AtomicFile& page, const JobResult& job) {
    put(page, R"(<details class="job {0}"{1}><summary><span class="status">{0}</span><span class="name">{2}</span>)",
        to_string(job.status), job.passed() ? "" : " open", escape_markup(job.name));
    put(page, "<span class=\"message\">{}</span></summary>\n", escape_markup(job.message));
    write_pictures(page, job);
    write_figures(page, job);
    page.write("</details>\n");
}

void write_footer(AtomicFile& page) {
    put(page, "</main>{}<script>{}</script></body></html>\n", page_viewer, page_script);
}

void write_html(const std::filesystem::path& path, const BatchReport& report) {
    Jobs failed;
    Jobs passed;
    for (const JobResult& job : report.jobs) (job.passed() ? passed : failed).push_back(&job);

    AtomicFile page(path);
    write_header(page, report);
    write_cards(page, "Failed", failed);
    if (!report.orphans.empty()) write_heading(page, "Goldens without a scene");
    for (const std::filesystem::path& golden : report.orphans) put(page, "<p>{}</p>\n", escape_markup(to_utf8(golden)));
    if (report.has_goldens) {
        write_cards(page, "Passed", passed);
    } else {
        write_contact_sheet(page, report.jobs);
    }
    write_footer(page);
    page.commit();
}

}  // namespace ibl
