#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ringside/error.hpp"

namespace toml::inline v3 {
class node;
}

namespace ringside {

/// One value of a TOML document. Whatever it throws names its file, its line and its key.
class TomlValue {
 public:
  /// Throws for text that is not TOML. `kind` is what such a file is called, as in "profile".
  [[nodiscard]] static TomlValue parse(std::string_view text, std::string_view origin,
                                       std::string_view kind);

  [[nodiscard]] const std::string& key() const noexcept { return key_; }
  /// "FILE:LINE".
  [[nodiscard]] std::string place() const;
  [[nodiscard]] bool is_list() const noexcept;
  [[nodiscard]] bool is_table() const noexcept;
  [[nodiscard]] Error error(std::string_view sentence) const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::uint32_t whole(std::uint32_t least, std::uint32_t most) const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] std::string text() const;
  /// Text, a number or a boolean, as text.
  [[nodiscard]] std::string scalar() const;
  [[nodiscard]] std::vector<TomlValue> items() const;
  /// A table's values in the order written.
  [[nodiscard]] std::vector<TomlValue> members() const;

  /// The result of `read_text` on `scalar()`, with this value's place put before any error.
  template <class Read>
  [[nodiscard]] auto parsed(const Read& read_text) const {
    const std::string written = scalar();
    try {
      return read_text(written);
    } catch (const Error& refusal) {
      throw error(refusal.what());
    }
  }

  struct Field {
    std::string_view key;
    std::function<void(const TomlValue&)> take;
  };
  /// Hands each member of a table to the field of its name, and refuses any other.
  void read(std::initializer_list<Field> fields) const;

 private:
  struct Document;
  TomlValue(std::shared_ptr<const Document> document, const toml::node& node, std::string key);

  std::shared_ptr<const Document> document_;
  const toml::node* node_;
  std::string key_;
};

}  // namespace ringside
