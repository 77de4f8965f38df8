#pragma once

#include <exception>
#include <functional>
#include <string>
#include <utility>

#include "ringside/error.hpp"

namespace ringside {

/// For steps that must all be tried: one failed camera must not cost the others a shot.
class FirstError {
 public:
  /// `warn` hears the errors after the first.
  explicit FirstError(std::function<void(const std::string& sentence)> warn)
      : warn_(std::move(warn)) {}

  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      if (first_) return warn_(error.what());
      first_ = std::current_exception();
    }
  }
  void rethrow() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  std::function<void(const std::string& sentence)> warn_;
  std::exception_ptr first_;
};

}  // namespace ringside
