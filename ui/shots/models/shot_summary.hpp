#pragma once

#include <QString>
#include <memory>

#include "core/shot/catalogue.hpp"
#include "ui/shared/models/wording.hpp"

namespace ringside::ui {

/// One row of the shot log.
struct RecordingSummary {
  shot::ListedShot shot{};
  QString folder{};
  QString title{};
  QString verdict{};
  Tone tone = Tone::quiet;
  QString time{};
  Duration made{};  ///< When its folder last changed: the place in the log of a shot with no time.
  QString cameras{};
  QString note{};  ///< Its name, and its notes.
  double seconds = 0;
  QString words{};  ///< All that a search looks through, in lower case.

  /// Null if the folder is no shot, or not one yet.
  [[nodiscard]] static std::shared_ptr<const RecordingSummary> read(
      const std::filesystem::path& folder);
};

using Summaries = std::vector<std::shared_ptr<const RecordingSummary>>;

}  // namespace ringside::ui
