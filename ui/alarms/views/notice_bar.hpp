#pragma once

#include <QWidget>

namespace ringside::ui {

class Banner;
class Session;

/// The alarms not yet acknowledged, or else the latest event.
/// It is always there at one height, so that nothing moves under the pointer when it speaks.
class NoticeBar : public QWidget {
 public:
  explicit NoticeBar(Session& session);

  [[nodiscard]] QAction* acknowledge_action() const { return acknowledge_; }

 private:
  void show_news();

  Session& session_;
  Banner* news_;
  QAction* acknowledge_;
  QWidget* acknowledge_button_;
  QWidget* list_button_ = nullptr;
  QString all_clear_ = "No alarms";  ///< An acknowledged fault may still stand.
};

}  // namespace ringside::ui
