#include "ui/alarms/views/notice_bar.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>

#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/dialogs.hpp"

namespace ringside::ui {

/// A sentence and its buttons, filled with a tone when it needs the operator.
class Banner : public QWidget {
 public:
  Banner() : line_(new TextLine) {
    QBoxLayout* const row = row_of({line_});
    row->setContentsMargins(11, 0, 3, 0);
    setLayout(row);
  }

  void show_text(const QString& text, std::optional<Tone> tone, bool filled) {
    fill_ = filled ? tone : std::nullopt;
    line_->set_on_fill(filled);
    line_->setFont(filled ? scaled_font(1.15, QFont::Medium) : scaled_font(1));
    line_->show_text(text, tone);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill_ ? Theme::fill(*fill_) : theme().field);
    painter.drawRoundedRect(rect(), 6, 6);
  }

 private:
  TextLine* line_;
  std::optional<Tone> fill_;
};

NoticeBar::NoticeBar(Session& session)
    : session_(session),
      news_(new Banner),
      acknowledge_(make_action(this, "Acknowledge alarms", QKeySequence("F2"),
                               [&session] { session.events.acknowledge_all(); })),
      acknowledge_button_(push_button("Acknowledge", "Clears the alarms; the log keeps them (F2)",
                                      [&session] { session.events.acknowledge_all(); })) {
  setFixedHeight(fontMetrics().height() + 18);
  list_button_ = push_button("Show all", "Each alarm with its whole advice (Shift+F2)",
                             [this] { open_alarm_list(session_, this); });
  news_->layout()->addWidget(list_button_);
  news_->layout()->addWidget(acknowledge_button_);
  setLayout(row_of({news_}));
  connect(&session.events, &EventLog::alarms_changed, this, &NoticeBar::show_news);
  connect(&session.events, &EventLog::rowsInserted, this, &NoticeBar::show_news);
  show_news();
}

void NoticeBar::show_news() {
  const EventLog& events = session_.events;
  const std::vector<const EventLog::Entry*> alarms = events.alarms();
  acknowledge_button_->setVisible(!alarms.empty());
  list_button_->setVisible(!alarms.empty());
  acknowledge_->setEnabled(!alarms.empty());
  if (!alarms.empty()) {
    QString text = alarms.size() == 1 ? "ALARM" : QString("%1 ALARMS").arg(alarms.size());
    // The first of the newest burst, as the others tend to follow from it.
    auto shown = std::prev(alarms.end());
    while (shown != alarms.begin() && shown[-1]->when.secsTo(shown[0]->when) < 5) --shown;
    text += "     " + (*shown)->words();
    news_->show_text(text, Tone::alarm, true);
    all_clear_ = "No new alarms";
    return;
  }
  // The operator's own commands are in the bar at the foot, and late frames in the latency plot.
  const auto shown_elsewhere = [](const Notice& notice) {
    return notice.sender == "operator" || notice.kind == "late";
  };
  int row = 0;
  while (row < events.rows() && shown_elsewhere(events.at(row).notice)) ++row;
  if (row == events.rows() || events.at(row).notice.severity == ring::Severity::alarm) {
    news_->show_text(all_clear_, {}, false);
  } else if (events.at(row).notice.severity == ring::Severity::warning) {
    news_->show_text(events.at(row).words(), Tone::warning, false);
  } else {
    news_->show_text(all_clear_ + "   ·   " + events.at(row).words(), {}, false);
  }
}

}  // namespace ringside::ui
