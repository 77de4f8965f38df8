#include <nlohmann/json.hpp>

#include "app/python/native/interpreter.hpp"
#include "core/base/json_output.hpp"
#include "core/ring/name.hpp"
#include "core/ring/observe/observer.hpp"
#include "core/shot/catalogue.hpp"
#include "core/status/ring_status.hpp"
#include "core/status/status_record.hpp"
#include "ringside/trigger.hpp"

namespace ringside::python {
namespace {

std::string status_of(const std::string& name) {
  const WithoutGil released;
  const ring::Observer run = ring::Observer::open(name);
  return status::record_text(status::status_json(run, run.snapshot()));
}

std::tuple<std::uint64_t, std::int64_t, std::int64_t> fire(
    const std::string& ring, const std::string& source, std::int64_t host_time_ns,
    std::optional<std::uint64_t> shot, const std::map<std::string, std::string>& metadata) {
  const WithoutGil released;
  const TriggerStamp stamp = TriggerSender::open(ring).fire(
      {.source = source, .time = Clock::time_point(Duration(host_time_ns))}, {shot, metadata});
  return {stamp.sequence, stamp.time.time_since_epoch().count(), stamp.utc.count()};
}

std::string shot_in(const std::string& folder) {
  const WithoutGil released;
  const auto shot = shot::ListedShot::in(folder);
  return shot ? json_line(shot->json()) : "";
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate_error(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Error& error) {
    const char* name = error.kind() == Error::Kind::bad_input ? "BadInput" : "Error";
    PyErr_SetObject(py::module_::import("ringside._errors").attr(name).ptr(),
                    text_of(error.what()).ptr());
  }
}

}  // namespace
}  // namespace ringside::python

PYBIND11_MODULE(_native, module) {
  namespace python = ringside::python;
  pybind11::register_local_exception_translator(python::translate_error);
  python::bind_memory(module);
  python::bind_consumer(module);
  python::bind_producer(module);
  python::bind_recording(module);
  module.attr("version") = RINGSIDE_VERSION;
  module.def("rings", &ringside::ring::list_names);
  module.def("status", &python::status_of);
  module.def("shot", &python::shot_in);
  module.def("trigger", &python::fire);
}
