#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace ringside::ui {

class Commands;
class Session;

/// The operator's question, over the window and beside the button that raised it. It never lies
/// under the pointer, so a double click cannot answer it, and it blocks nothing. It keeps within
/// `room`, which leaves the status row and the alarms in view.
class QuestionCard : public QWidget {
 public:
  QuestionCard(Session& session, Commands& commands, const QWidget& room);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void show_question();
  void place_beside(const QWidget* button);

  Session& session_;
  Commands& commands_;
  const QWidget& room_;
  QLabel* text_;
  QBoxLayout* answers_;
};

}  // namespace ringside::ui
