// ibl_render._core: the public C++ interface. Python's habits are added in ../ibl_render.
#include <atomic>
#include <set>

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "core/layer_table.hpp"
#include "ibl/render.hpp"

namespace ibl::python {
namespace {

namespace py = pybind11;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// Names in a message need not be valid UTF-8.
py::object as_python_text(const std::string& text) { return py::bytes(text).attr("decode")("utf-8", "replace"); }

/// An Observer that another thread may cancel.
struct Watcher {
    py::function warn;
    std::optional<std::function<void(double)>> progress;
    py::function building;
    std::atomic<bool> is_cancelled = false;

    Observer observer() const {
        return {.warn = sink(),
                .progress = progress.value_or(nullptr),
                .cancelled = [this] { return is_cancelled.load(); },
                .building = sink_for(building)};
    }
    WarningSink sink() const { return sink_for(warn); }
    static WarningSink sink_for(const py::function& receiver) {
        return [&receiver](const std::string& message) {
            const py::gil_scoped_acquire gil;
            receiver(as_python_text(message));
        };
    }
};

/// Lends a picture's values to NumPy, and keeps them alive.
struct PictureValues {
    Picture owner;
    std::span<const float> values;
};

template <class Number>
py::buffer_info read_only(std::span<const Number> values) {
    return {values.data(), static_cast<py::ssize_t>(values.size())};
}

/// `buffer` is flat and contiguous.
template <class Number>
std::span<const Number> span_of(const py::buffer_info& buffer) {
    if (buffer.ndim != 1 || buffer.itemsize != sizeof(Number) ||
        (buffer.size > 1 && buffer.strides[0] != sizeof(Number)))
        throw py::type_error("expected a flat, contiguous array");
    return {static_cast<const Number*>(buffer.ptr), static_cast<std::size_t>(buffer.size)};
}

Array::Values values_in(const py::buffer_info& buffer) {
    if (buffer.format == "f") return span_of<float>(buffer);
    if (buffer.format == "B") return span_of<std::uint8_t>(buffer);
    if (buffer.format == "H") return span_of<std::uint16_t>(buffer);
    return span_of<std::int64_t>(buffer);
}

void raise_in_python(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature
    const auto raise = [](const char* name, const Error& error) {
        PyErr_SetObject(py::module_::import("ibl_render._errors").attr(name).ptr(), as_python_text(error.what()).ptr());
    };
    try {
        if (thrown) std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        raise("InputError", error);
    } catch (const DeviceError& error) {
        raise("DeviceError", error);
    } catch (const Error& error) {
        raise("Error", error);
    }
}

void bind_scenes(py::module_& module) {
    py::class_<Array>(module, "Array", py::buffer_protocol())
        .def(py::init([](std::vector<std::size_t> shape, const py::buffer& values) {
            return Array(std::move(shape), values_in(values.request()));
        }))
        .def_property_readonly("shape", &Array::shape)
        .def_buffer([](const Array& array) {
            return std::visit([](auto values) { return read_only(values); }, array.values());
        });
    py::class_<Override>(module, "Override")
        .def(py::init<std::string, std::string, std::string, bool, std::filesystem::path>());
    py::class_<LoadedScene>(module, "LoadedScene")
        .def(py::init([](std::filesystem::path file, std::optional<std::string> text, std::vector<Override> overrides,
                         Arrays arrays, std::vector<std::filesystem::path> allowed_folders, const Watcher& watcher) {
            const py::gil_scoped_release others_run;
            return LoadedScene::from_sources(
                {std::move(file), std::move(text), std::move(overrides), std::move(arrays), std::move(allowed_folders)},
                watcher.sink());
        }));
}

void bind_pictures(py::module_& module) {
    py::class_<PictureValues>(module, "PictureValues", py::buffer_protocol()).def_buffer([](const PictureValues& lent) {
        return read_only(lent.values);
    });
    py::class_<RenderFacts>(module, "RenderFacts")
        .def_readonly("samples", &RenderFacts::samples)
        .def_property_readonly("times", [](const RenderFacts& facts) {
            return std::map<std::string, double>{
                {"load", facts.seconds.load}, {"build", facts.seconds.build}, {"render", facts.seconds.render}};
        });
    py::class_<CameraFacts>(module, "CameraFacts")
        .def_readonly("projection", &CameraFacts::projection)
        .def_readonly("to_world", &CameraFacts::to_world)
        .def_readonly("intrinsics", &CameraFacts::intrinsics);
    py::class_<Picture>(module, "Picture")
        .def(py::init([](int width, int height, const py::buffer& rgb, const py::buffer& alpha) {
            return Picture(width, height, span_of<float>(rgb.request()), span_of<float>(alpha.request()));
        }))
        .def_static(
            "read",
            [](const std::filesystem::path& file, const Watcher& watcher) {
                return Picture::read(file, watcher.sink());
            },
            WithoutGil())
        .def_static(
            "read_render", [](const std::filesystem::path& file) { return Picture::read_render(file); }, WithoutGil())
        .def("camera", &Picture::camera)
        .def_property_readonly("width", &Picture::width)
        .def_property_readonly("height", &Picture::height)
        .def_property_readonly("facts", &Picture::render_facts)
        .def("rgb",
             [](const Picture& picture) {
                 return PictureValues{picture, picture.rgb()};
             })
        .def("alpha",
             [](const Picture& picture) {
                 return PictureValues{picture, picture.alpha()};
             })
        .def("layer",
             [](const Picture& picture, const std::string& name) {
                 return PictureValues{picture, picture.layer(name)};
             })
        .def("has_layer", [](const Picture& picture, const std::string& name) { return !picture.layer(name).empty(); })
        .def("light_groups", &Picture::light_groups)
        .def("has_alpha", [](const Picture& picture) { return !picture.alpha().empty(); });
}

void bind_render_options(py::module_& module) {
    py::enum_<MapTexture>(module, "MapTexture").value("image", MapTexture::image).value("buffer", MapTexture::buffer);
    py::enum_<Kernels>(module, "Kernels").value("general", Kernels::general).value("special", Kernels::special);
    py::dict stored_names;
    for (const LayerRow& row : layer_table) stored_names[py::cast(row.name)] = row.stored_name;
    module.attr("LAYERS") = stored_names;
    py::class_<SampleRange>(module, "SampleRange").def(py::init<unsigned, unsigned>());
    py::class_<PixelRegion>(module, "PixelRegion").def(py::init<int, int, int, int>());
    py::class_<RenderOptions>(module, "RenderOptions")
        .def(py::init([](const std::set<std::string, std::less<>>& layers) {
            RenderOptions options;
            for (const LayerRow& row : layer_table) row.flag(options) = layers.contains(row.name);
            return options;
        }))
        .def_readwrite("sample_range", &RenderOptions::range)
        .def_readwrite("region", &RenderOptions::region)
        .def_readwrite("time_limit", &RenderOptions::time_limit)
        .def_readwrite("noise", &RenderOptions::noise)
        .def_readwrite("denoise", &RenderOptions::denoise)
        .def_readwrite("checkpoint", &RenderOptions::checkpoint)
        .def_readwrite("kernels", &RenderOptions::kernels)
        .def_readwrite("lanes", &RenderOptions::lanes)
        .def_readwrite("texture", &RenderOptions::texture);
}

void bind_other_options(py::module_& module) {
    py::enum_<Precision>(module, "Precision").value("full", Precision::full).value("half", Precision::half);
    py::class_<SaveOptions>(module, "SaveOptions")
        .def(py::init<>())
        .def_readwrite("precision", &SaveOptions::precision)
        .def_readwrite("exposure", &SaveOptions::exposure)
        .def_readwrite("auto_exposure", &SaveOptions::auto_exposure)
        .def_readwrite("tonemap", &SaveOptions::tonemap)
        .def_readwrite("white_balance", &SaveOptions::white_balance)
        .def_readwrite("backplate", &SaveOptions::backplate)
        .def_readwrite("bits", &SaveOptions::bits)
        .def_readwrite("ocio_config", &SaveOptions::ocio_config)
        .def_readwrite("display", &SaveOptions::ocio_display)
        .def_readwrite("view", &SaveOptions::ocio_view)
        .def_readwrite("color_space", &SaveOptions::color_space);
    py::enum_<CompareMode>(module, "CompareMode")
        .value("auto", CompareMode::automatic)
        .value("noise", CompareMode::noise)
        .value("threshold", CompareMode::threshold)
        .value("flip", CompareMode::flip);
    py::class_<CompareOptions>(module, "CompareOptions")
        .def(py::init<>())
        .def_readwrite("mode", &CompareOptions::mode)
        .def_readwrite("fail", &CompareOptions::fail)
        .def_readwrite("fail_relative", &CompareOptions::fail_relative)
        .def_readwrite("fail_percent", &CompareOptions::fail_percent)
        .def_readwrite("hard_fail", &CompareOptions::hard_fail)
        .def_readwrite("flip_mean", &CompareOptions::flip_mean)
        .def_readwrite("exposure", &CompareOptions::exposure)
        .def_readwrite("auto_exposure", &CompareOptions::auto_exposure)
        .def_readwrite("tonemap", &CompareOptions::tonemap)
        .def_readwrite("mask", &CompareOptions::mask)
        .def_readwrite("ignore_alpha", &CompareOptions::ignore_alpha)
        .def_readwrite("ignore_profiles", &CompareOptions::ignore_profiles)
        .def_readwrite("ignore_layers", &CompareOptions::ignored_layers);
    py::enum_<BakeFormat>(module, "BakeFormat").value("ktx2", BakeFormat::ktx2).value("exr", BakeFormat::exr);
    py::class_<BakeOptions>(module, "BakeOptions")
        .def(py::init<>())
        .def_readwrite("maps", &BakeOptions::maps)
        .def_readwrite("output", &BakeOptions::output_folder)
        .def_readwrite("size", &BakeOptions::size)
        .def_readwrite("levels", &BakeOptions::levels)
        .def_readwrite("format", &BakeOptions::format)
        .def_readwrite("rotation", &BakeOptions::rotation)
        .def_readwrite("layout", &BakeOptions::layout)
        .def_readwrite("engine", &BakeOptions::engine)
        .def_readwrite("nonnegative", &BakeOptions::nonnegative)
        .def_readwrite("preview", &BakeOptions::preview)
        .def_readwrite("lanes", &BakeOptions::lanes);
}

void bind_batch_options(py::module_& module) {
    py::enum_<TurntablePart>(module, "TurntablePart")
        .value("objects", TurntablePart::objects)
        .value("camera", TurntablePart::camera)
        .value("environment", TurntablePart::environment);
    py::class_<Shard>(module, "Shard").def(py::init<std::size_t, std::size_t>());
    py::class_<FrameRange>(module, "FrameRange").def(py::init<int, int>());
    py::class_<Variation>(module, "Variation").def(py::init<std::string, std::string>());
    py::class_<BatchOptions>(module, "BatchOptions")
        .def(py::init([](std::vector<Override> overrides, RenderOptions render, SaveOptions save,
                         CompareOptions compare, std::vector<std::filesystem::path> allowed_folders) {
            return BatchOptions{
                .job = {std::move(overrides), std::move(render), std::move(save), std::move(allowed_folders)},
                .compare = std::move(compare)};
        }))
        .def_readwrite("inputs", &BatchOptions::inputs)
        .def_readwrite("output", &BatchOptions::output_folder)
        .def_readwrite("format", &BatchOptions::extension)
        .def_readwrite("environments", &BatchOptions::environments)
        .def_readwrite("turntable", &BatchOptions::turntable_frames)
        .def_readwrite("turn", &BatchOptions::turned)
        .def_readwrite("shard", &BatchOptions::shard)
        .def_readwrite("skip_existing", &BatchOptions::skip_existing)
        .def_readwrite("golden", &BatchOptions::golden_folder)
        .def_readwrite("update_golden", &BatchOptions::update_golden)
        .def_readwrite("rewrite_golden", &BatchOptions::rewrite_golden)
        .def_readwrite("report", &BatchOptions::html_report)
        .def_readwrite("junit", &BatchOptions::junit_report)
        .def_readwrite("vary", &BatchOptions::variations)
        .def_readwrite("sheet", &BatchOptions::sheet)
        .def_readwrite("views", &BatchOptions::views)
        .def_readwrite("plays_animation", &BatchOptions::plays_animation)
        .def_readwrite("fps", &BatchOptions::fps)
        .def_readwrite("frames", &BatchOptions::frames)
        .def_readwrite("cameras", &BatchOptions::cameras)
        .def_readwrite("video", &BatchOptions::video);
}

void bind_devices(py::module_& module) {
    py::class_<DeviceInfo>(module, "DeviceInfo")
        .def_readonly("index", &DeviceInfo::index)
        .def_readonly("name", &DeviceInfo::name)
        .def_readonly("platform", &DeviceInfo::platform)
        .def_property_readonly("type", [](const DeviceInfo& device) { return to_string(device.type); })
        .def_readonly("memory_bytes", &DeviceInfo::memory_bytes)
        .def_readonly("usable", &DeviceInfo::usable);
    module.def(
        "find_devices",
        [] {
            DeviceList list = find_devices();
            return std::pair(std::move(list.devices), list.chosen);
        },
        WithoutGil());
}

void bind_jobs(py::module_& module) {
    using Path = std::filesystem::path;
    py::class_<Renderer>(module, "Renderer")
        .def(py::init(&Renderer::on_demand))
        .def("device_name", &Renderer::device_name, WithoutGil())
        .def(
            "warm", [](Renderer& self, const Watcher& watcher) { self.warm(watcher.observer()); }, WithoutGil())
        .def(
            "render",
            [](Renderer& self, const LoadedScene& scene, const RenderOptions& options, const Watcher& watcher) {
                return self.render_with(scene, options, watcher.observer());
            },
            WithoutGil())
        .def(
            "save",
            [](Renderer& self, const Picture& picture, const Path& file, const SaveOptions& options,
               const Watcher& watcher) { self.save_with(picture, file, options, watcher.sink()); },
            WithoutGil())
        .def(
            "inspect", [](Renderer& self, const Picture& picture) { return json_of(self.inspect(picture)); },
            WithoutGil())
        .def(
            "inspect_file",
            [](Renderer& self, const Path& file, const std::vector<Path>& allowed_folders, const Watcher& watcher) {
                return is_model_file(file) ? json_of(inspect_model(file, watcher.sink(), allowed_folders))
                                           : json_of(self.inspect_file(file, {}, watcher.sink()));
            },
            WithoutGil())
        .def(
            "batch",
            [](Renderer& self, const BatchOptions& options, const Watcher& watcher) {
                return json_of(self.batch(options, watcher.observer()));
            },
            WithoutGil())
        .def(
            "bake",
            [](Renderer& self, const BakeOptions& options, const Watcher& watcher) {
                return json_of(self.bake(options, watcher.observer()));
            },
            WithoutGil());
    module.def(
        "compare",
        [](const Picture& picture, const Picture& golden, const CompareOptions& options) {
            return json_of(compare(picture, golden, options));
        },
        WithoutGil());
    module.def(
        "merge", [](const std::vector<Path>& parts, const Watcher& watcher) { return merge(parts, watcher.sink()); },
        WithoutGil());
    module.def("save_difference", &save_difference, WithoutGil());
    module.def("tune_drivers", &tune_drivers);
    module.def("library_version", &library_version);
}

void bind_all(py::module_& module) {
    py::register_local_exception_translator(raise_in_python);
    py::class_<Watcher>(module, "Watcher")
        .def(py::init<py::function, std::optional<std::function<void(double)>>, py::function>())
        .def("cancel", [](Watcher& watcher) { watcher.is_cancelled = true; });
    bind_scenes(module);
    bind_pictures(module);
    bind_render_options(module);
    bind_other_options(module);
    bind_batch_options(module);
    bind_devices(module);
    bind_jobs(module);
}

}  // namespace
}  // namespace ibl::python

PYBIND11_MODULE(_core, module) { ibl::python::bind_all(module); }
