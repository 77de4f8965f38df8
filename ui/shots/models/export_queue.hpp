#pragma once

#include <QPointer>
#include <QRect>

#include "core/files/formats.hpp"
#include "ui/live/models/feed.hpp"
#include "ui/shared/models/launcher.hpp"
#include "ui/shared/models/table_model.hpp"

namespace ringside::ui {

struct ExportRequest {
  QString recording;
  QString stream{};     ///< Which one, in a recording of cuts.
  QString destination;  ///< Its extension picks the format; without one it is a folder of images.
  std::optional<Extent> range{};
  int every = 1;
  QRect region{};  ///< Empty for the whole frame.
  QString images{};
  bool replace = false;
  // For a video or a still.
  double rate_hz = 30;
  std::optional<Levels> levels{};  ///< Nothing for each frame's own.
  QString colour_map{};
  bool timestamp = false;
  double gamma = 1;
  bool flip_horizontal = false;
  bool flip_vertical = false;
  std::uint32_t rotation = 0;
  int enlargement = 1;
  QString label{};
  QString pixel_size{};  ///< For a scale bar.
  bool colour_bar = false;
  QString regions_file{};

  [[nodiscard]] files::ExportKind kind() const;
  /// True if it is for the eye, and not the pixels as recorded.
  [[nodiscard]] bool is_picture() const {
    return kind() == files::ExportKind::video || kind() == files::ExportKind::still;
  }
  [[nodiscard]] CommandLine command() const;
};

/// Exports, run one at a time in the order asked for, and listed newest first.
class ExportQueue : public TableModel {
  Q_OBJECT

 public:
  enum ColumnIndex : std::uint8_t { recording, state, progress, destination };

  explicit ExportQueue(Launcher& launcher);

  void add(const ExportRequest& request);
  /// The newest, for the next to start from.
  [[nodiscard]] const std::optional<ExportRequest>& last() const { return last_; }
  void cancel(int row);
  void clear_finished();

  [[nodiscard]] bool is_over(int row) const { return exports_.at(row).over; }
  /// Those that are running or waiting.
  [[nodiscard]] int unfinished() const;
  [[nodiscard]] int rows() const override { return static_cast<int>(exports_.size()); }
  [[nodiscard]] Cell cell(int row, int column) const override;

 Q_SIGNALS:
  void reported(const QString& sentence);

 private:
  struct Export {
    ExportRequest request;
    QString state = "waiting";
    Tone tone = Tone::quiet;
    int percent = 0;
    bool running = false;
    bool over = false;
  };

  void start_next();
  void finish(const Outcome& outcome);
  [[nodiscard]] int running_row() const;

  Launcher& launcher_;
  std::vector<Export> exports_;
  std::optional<ExportRequest> last_;
  QPointer<Job> job_;
};

}  // namespace ringside::ui
