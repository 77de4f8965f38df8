#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <string_view>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/os/child.hpp"

// A module holds the code that needs a heavy library, so that a program loads that library only
// when a file or a device calls for it. It is built with the programs, and is no public interface.

/// Begins the definition of the one thing that a module exports: a struct of its functions.
#define RINGSIDE_MODULE(Functions) \
  extern "C" [[gnu::visibility("default")]] const Functions ringside_module

namespace ringside::os {

struct ModuleName {
  std::string_view name;
  std::string_view library;   ///< As people know it.
  std::string_view packages;  ///< What Debian needs to build it.
};

/// Loads lib/ringside/NAME.so, beside the folder of the running program. It stays loaded.
template <class Functions>
[[nodiscard]] const Functions& load_module(ModuleName module) {
  const std::filesystem::path file =
      sibling_program(fmt::format("../lib/ringside/{}.so", module.name)).lexically_normal();
  if (std::error_code unreadable; !exists(file, unreadable) && !unreadable) {
    throw failure(
        "this Ringside was built without {}, or {} was not copied with it: install {}, and build "
        "it again",
        module.library, in_quotes(file.native()), module.packages);
  }
  // Global, because HDF5's own plug-ins expect to find its symbols.
  void* const handle = ::dlopen(file.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  const void* const functions = handle != nullptr ? ::dlsym(handle, "ringside_module") : nullptr;
  if (functions == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the text for each thread.
    const std::string reason = printable(::dlerror());
    throw failure("cannot load {} ({}): install it, or Ringside, again", module.library, reason);
  }
  return *static_cast<const Functions*>(functions);
}

}  // namespace ringside::os
