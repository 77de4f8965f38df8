#include "ui/window/views/question_card.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QDockWidget>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/commands.hpp"

namespace ringside::ui {

QuestionCard::QuestionCard(Session& session, Commands& commands, const QWidget& room)
    : QWidget(room.parentWidget()),
      session_(session),
      commands_(commands),
      room_(room),
      text_(paragraph()),
      answers_(row_of({nullptr})) {
  text_->setFont(scaled_font(1.15, QFont::Medium));
  text_->setForegroundRole(QPalette::WindowText);
  QBoxLayout* const column = column_in(this, {14, 12, 14, 12}, 10);
  column->addWidget(text_);
  column->addLayout(answers_);
  hide();
  connect(&session.controls, &Controls::question_changed, this, &QuestionCard::show_question);
  connect(&session.controls, &Controls::question_restated, this, [this] {
    if (const auto& question = session_.controls.question()) text_->setText(question->text);
  });
}

void QuestionCard::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(Theme::fill(Tone::warning), 3));
  painter.setBrush(blend(theme().window, Theme::fill(Tone::warning), 0.14F));
  painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5), 7, 7);
}

void QuestionCard::show_question() {
  for (QPushButton* const old : findChildren<QPushButton*>()) {
    old->hide();
    old->deleteLater();
  }
  const std::optional<Question>& question = session_.controls.question();
  if (!question) return hide();

  text_->setText(question->text);
  for (std::size_t index = 0; index < question->answers.size(); ++index) {
    answers_->addWidget(push_button(question->answers[index].label, {},
                                    [this, index] { session_.controls.answer(index); }));
  }
  QPushButton* const refusal = push_button(question->refusal, "Changes nothing (Esc)",
                                           [this] { session_.controls.answer({}); });
  answers_->addWidget(refusal);
  show();
  refusal->show();
  // With room for a restated text, since the answers must stay where they are.
  const int wide = fontMetrics().height() * 24;
  resize(wide, std::max(heightForWidth(wide), fontMetrics().height() * 6));
  place_beside(question->about
                   ? commands_.button_in_view(*question->about)
                   : qobject_cast<QPushButton*>(QApplication::widgetAt(QCursor::pos())));
  raise();
  refusal->setFocus(Qt::TabFocusReason);
}

void QuestionCard::place_beside(const QWidget* button) {
  const QRect room = room_.geometry().adjusted(6, 0, -6, 0);
  QRect card = rect();
  card.moveCenter({room.center().x(), room.height() / 3});
  if (button != nullptr && button->window() == parentWidget() && !isAncestorOf(button)) {
    const QWidget* panel = button;
    while (panel->parentWidget() != nullptr && qobject_cast<const QDockWidget*>(panel) == nullptr)
      panel = panel->parentWidget();
    const bool is_docked = !panel->isWindow();
    if (!is_docked) panel = button;
    const QRect beside(panel->mapTo(parentWidget(), QPoint()), panel->size());
    card.moveCenter(button->mapTo(parentWidget(), button->rect().center()));
    card.moveLeft(beside.center().x() < room.center().x() ? beside.right() + 6
                                                          : beside.left() - 6 - card.width());
    if (!is_docked) card.moveTopRight(beside.bottomRight() + QPoint(0, 6));
    if (!is_docked && card.bottom() > room.bottom()) card.moveBottom(beside.top() - 6);
  }
  move(std::max(room.left(), std::min(card.left(), room.right() - card.width())),
       std::max(room.top(), std::min(card.top(), room.bottom() - card.height())));
}

}  // namespace ringside::ui
