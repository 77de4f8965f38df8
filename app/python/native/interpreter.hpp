#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <functional>
#include <span>
#include <stop_token>
#include <string_view>

#include "ringside/result.hpp"
#include "ringside/types.hpp"

// What every binding needs in order to get on with the interpreter.
namespace ringside::python {

namespace py = pybind11;

/// Releases the GIL. Unlike pybind11's guard, it does not abort the process when a daemon thread
/// comes back to an interpreter that is shutting down.
class WithoutGil {
 public:
  WithoutGil() noexcept : thread_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* thread_;
};

/// The end of one wait, which is cut short so that Python can run its signal handlers.
[[nodiscard]] Clock::time_point end_of_wait(double seconds) noexcept;
[[nodiscard]] Duration time_until(Clock::time_point deadline) noexcept;
/// Infinity is `forever`.
[[nodiscard]] Duration duration_of(double seconds) noexcept;

/// Runs a long set-up on another thread, and asks it to stop if a signal handler raises.
void run_interruptibly(const std::function<void(const std::stop_token&)>& work);

/// Keeps a Python object's writable, contiguous bytes in place. Destroy it with the GIL.
class Destination {
 public:
  /// Throws unless the object has at least `size` bytes.
  Destination(py::handle object, std::size_t size);
  [[nodiscard]] std::span<std::byte> bytes() const noexcept { return bytes_; }

 private:
  struct Release {
    void operator()(Py_buffer* buffer) const noexcept;
  };
  std::unique_ptr<Py_buffer, Release> buffer_;
  std::span<std::byte> bytes_;
};

/// Takes any bytes.
[[nodiscard]] py::str text_of(std::string_view bytes);
/// The place of `name` among the names. Throws, listing them, if it has none.
[[nodiscard]] std::size_t index_of(std::string_view what, std::string_view name,
                                   const std::vector<std::string_view>& names);

template <class Enum>
[[nodiscard]] Enum choose(std::string_view what, std::string_view name,
                          std::initializer_list<Enum> choices) {
  std::vector<std::string_view> names;
  for (const Enum choice : choices) names.push_back(to_string(choice));
  return choices.begin()[index_of(what, name, names)];
}

void bind_memory(py::module_& module);
void bind_consumer(py::module_& module);
void bind_producer(py::module_& module);
void bind_recording(py::module_& module);

}  // namespace ringside::python
