#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grabber/gentl/api.hpp"
#include "ringside/error.hpp"

namespace ringside::grabber::gentl {

/// The files named, or else every ".cti" in the folders of GENICAM_GENTL64_PATH; each only once.
[[nodiscard]] std::vector<std::filesystem::path> find_producers(
    const std::vector<std::filesystem::path>& named);

/// An open module of a producer, which closes itself.
using Module = std::unique_ptr<void, std::function<void(Handle)>>;

/// A loaded and initialised producer. A function that it lacks matters only when it is called.
class Library {
 public:
  explicit Library(std::filesystem::path file);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  [[nodiscard]] const Api& api() const noexcept { return api_; }
  [[nodiscard]] const std::filesystem::path& file() const noexcept { return file_; }

  template <class F, class... Args>
  static Code attempt(const F& function, Args... args) noexcept {
    return function.address != nullptr ? function.address(args...) : code::not_implemented;
  }
  /// Throws with the function's name and the producer's own words.
  template <class F, class... Args>
  void call(const F& function, Args... args) const {
    if (const Code result = attempt(function, args...); result != code::success) {
      throw error(function, result);
    }
  }
  /// Make it straight after the call that failed, on the same thread.
  template <class F>
  [[nodiscard]] Error error(const F& function, Code result) const {
    return error_of(function.name, function.address != nullptr, result);
  }

  template <class F, class... Args>
  [[nodiscard]] Module open(const Function<Handle>& close, const F& function, Args... args) const {
    Handle handle = nullptr;
    call(function, args..., &handle);
    return {handle, [close](Handle open) { attempt(close, open); }};
  }
  /// For the functions that end in a text and its size.
  template <class F, class... Args>
  [[nodiscard]] std::string text(const F& function, Args... args) const {
    Text letters{};
    std::size_t size = letters.size() - 1;
    call(function, args..., letters.data(), &size);
    return letters.data();
  }

  // The answers of an `InfoFunction`, all of which are optional.
  template <class F, class... Args>
  [[nodiscard]] static std::string info_text(const F& function, Args... args) {
    Text letters{};
    std::int32_t type = 0;
    std::size_t size = letters.size() - 1;
    return attempt(function, args..., &type, letters.data(), &size) == code::success
               ? letters.data()
               : "";
  }
  template <class T, class F, class... Args>
  [[nodiscard]] static std::optional<T> info(const F& function, Args... args) noexcept {
    T value{};
    std::int32_t type = 0;
    std::size_t size = sizeof(T);
    if (attempt(function, args..., &type, &value, &size) != code::success) return std::nullopt;
    return value;
  }

 private:
  using Text = std::array<char, 4096>;
  [[nodiscard]] Error error_of(const char* function, bool exported, Code result) const;

  std::filesystem::path file_;
  Api api_;
};

}  // namespace ringside::grabber::gentl
