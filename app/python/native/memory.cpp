#include "app/python/native/memory.hpp"

#include <new>
#include <vector>

#include "app/python/native/interpreter.hpp"

namespace ringside::python {
namespace {

/// Buffers of one size. Each comes back when the last array on it goes, so the steady state takes
/// no fresh pages from the kernel. The GIL is its lock.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  explicit Pool(std::size_t size) : size_(size) { idle_.reserve(most_idle); }

  Memory lease() {
    if (idle_.empty()) idle_.emplace_back(static_cast<std::byte*>(operator new(size_, alignment)));
    auto give_back = [weak = weak_from_this()](std::byte* start) {
      Buffer buffer(start);
      const auto pool = weak.lock();
      if (pool && pool->idle_.size() < most_idle) pool->idle_.push_back(std::move(buffer));
    };
    std::byte* start = idle_.back().release();
    idle_.pop_back();
    return {.start = {start, std::move(give_back)}, .size = size_};
  }

 private:
  static constexpr std::align_val_t alignment{64};
  /// Beyond this they are freed, so that frames once collected in a list do not stay for ever.
  static constexpr std::size_t most_idle = 32;

  struct Free {
    void operator()(std::byte* start) const noexcept { operator delete(start, alignment); }
  };
  using Buffer = std::unique_ptr<std::byte, Free>;

  std::size_t size_;
  std::vector<Buffer> idle_;
};

/// By hand, as pybind11 allocates several times for each array.
int export_memory(PyObject* self, Py_buffer* view, int flags) {
  const auto& memory = py::cast<const Memory&>(self);
  return PyBuffer_FillInfo(view, self, memory.start.get(), static_cast<Py_ssize_t>(memory.size),
                           static_cast<int>(memory.read_only), flags);
}

}  // namespace

void bind_memory(py::module_& module) {
  const py::custom_type_setup as_buffer([](PyHeapTypeObject* type) {
    type->as_buffer.bf_getbuffer = export_memory;
    type->ht_type.tp_as_buffer = &type->as_buffer;
    // Every array's `base` is one of these, so Python must not be able to make an empty one.
    type->ht_type.tp_flags |= Py_TPFLAGS_DISALLOW_INSTANTIATION;
  });
  const py::class_<Memory> memory(module, "Memory", as_buffer, py::is_final());
  py::class_<Pool, std::shared_ptr<Pool>>(module, "Pool")
      .def(py::init<std::size_t>())
      .def("lease", &Pool::lease);
}

}  // namespace ringside::python
