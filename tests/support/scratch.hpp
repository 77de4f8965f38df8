#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "ringside/error.hpp"

namespace ringside::test {

/// A ring name that no other test uses. Whatever is left under it is removed afterwards.
class RingName {
 public:
  RingName();
  RingName(const RingName&) = delete;
  RingName& operator=(const RingName&) = delete;
  ~RingName();

  [[nodiscard]] const std::string& str() const { return name_; }
  operator std::string_view() const { return name_; }

 private:
  std::string name_;
};

/// An empty folder, removed afterwards.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// Waits for a condition; false if it has not come true after a generous time.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// The sentence of the `Error` that `action` throws, or "nothing was thrown".
[[nodiscard]] std::string error_of(const std::function<void()>& action);

}  // namespace ringside::test
