#pragma once

#include "ui/review/models/pane.hpp"
#include "ui/shared/models/table_model.hpp"

namespace ringside::ui {

/// What is under review: a shot's cameras, or several shots, on one clock. The pane in front
/// leads, and each other shows its frame that is nearest in shot time.
class Review : public QObject {
  Q_OBJECT

 public:
  static constexpr std::size_t most_panes = 16;

  explicit Review(Launcher& launcher);

  /// Takes a recording, a shot of several, or any replayable file. `then` is called if it opens.
  void open(const QString& path, bool beside, const std::function<void()>& then = {});
  void close(const Pane& pane);
  /// Closes whatever lies in that folder; with an empty name, everything.
  void close_within(const QString& folder);

  [[nodiscard]] const std::vector<std::unique_ptr<Pane>>& panes() const { return panes_; }
  /// Null if there are none.
  [[nodiscard]] Pane* front() const { return front_; }
  void bring_to_front(Pane& pane);
  /// Takes a frame's number, or a shot time with its unit. Throws.
  void go_to(const QString& typed);
  /// The verdict of the shot that the front pane belongs to.
  [[nodiscard]] TableModel::Cell verdict() const;

 Q_SIGNALS:
  void added(ringside::ui::Pane& pane);
  /// Other panes, or another in front. A pane that has left lives until this has been heard.
  void changed();
  /// Some pane has changed, though not by showing another frame.
  void pane_changed();
  /// The front pane shows another frame.
  void moved();
  void verdict_changed();
  void refused(const QString& sentence);

 private:
  struct Opened;

  void add(const Opened& opened);
  void remove_if(const std::function<bool(const Pane&)>& leaves);
  void overrule(const QString& folder, const QString& verdict);
  void align(Pane& pane);

  Launcher& launcher_;
  std::vector<std::unique_ptr<Pane>> panes_;
  std::map<const Pane*, TableModel::Cell> verdicts_;
  Pane* front_ = nullptr;
  int openings_ = 0;
};

}  // namespace ringside::ui
