#pragma once

#include <QObject>
#include <set>

#include "ui/shots/models/shot_summary.hpp"

namespace ringside::ui {

/// The shots in one folder, whoever made them. A large folder is read in instalments, the highest
/// numbers first, so that the next shot never waits for the old ones.
class Recordings : public QObject {
  Q_OBJECT

 public:
  void set_folder(const QString& folder);
  [[nodiscard]] const QString& folder() const { return folder_; }
  /// Looks at the folder again, in the background.
  void refresh();
  /// For a shot that is known to have changed.
  void read_again(const QString& title);

  /// The shot after the highest in the folder, unless the operator has chosen another since.
  [[nodiscard]] qint64 next_shot() const { return next_shot_; }
  void set_next_shot(qint64 shot);
  [[nodiscard]] qint64 after_highest() const { return highest_shot_.value_or(0) + 1; }
  /// A folder for the next shot that was not there at the last look.
  [[nodiscard]] QString next_folder() const;
  /// False until the folder has been looked at once.
  [[nodiscard]] bool known() const { return highest_shot_.has_value(); }
  [[nodiscard]] std::optional<std::uint64_t> free_bytes() const { return look_.free_bytes; }

  /// In no order.
  [[nodiscard]] const std::shared_ptr<const Summaries>& shots() const { return look_.shots; }
  [[nodiscard]] std::size_t unread() const { return look_.unread; }
  [[nodiscard]] bool exists() const { return look_.exists; }
  /// Why the folder cannot be read.
  [[nodiscard]] const QString& trouble() const { return look_.trouble; }

 Q_SIGNALS:
  void next_shot_changed();
  void changed();
  /// A recording has been seen to end.
  void concluded(const ringside::ui::RecordingSummary& recording);

 private:
  struct Look {
    std::shared_ptr<const Summaries> shots = std::make_shared<Summaries>();
    std::shared_ptr<const std::set<std::string>> names = std::make_shared<std::set<std::string>>();
    Summaries ended{};
    qint64 highest_shot = 0;
    std::optional<std::uint64_t> free_bytes{};
    std::size_t unread = 0;
    bool exists = false;
    QString trouble{};
  };
  class Survey;

  void take(Look look);

  QString folder_;
  std::shared_ptr<Survey> survey_;
  Look look_;
  std::set<std::string> changed_;
  std::optional<qint64> highest_shot_;
  qint64 next_shot_ = 1;
  bool reading_ = false;
  bool read_again_ = false;
};

}  // namespace ringside::ui
