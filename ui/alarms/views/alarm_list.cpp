#include <QBoxLayout>
#include <QListWidget>
#include <QPushButton>

#include "ui/shared/views/parts.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/dialogs.hpp"

namespace ringside::ui {

void open_alarm_list(Session& session, QWidget* parent) {
  auto* const dialog = new Dialog(parent, "Alarms not yet acknowledged");
  auto* const list = new QListWidget;
  list->setAccessibleName("Alarm list");
  list->setWordWrap(true);
  list->setSpacing(4);
  list->setTextElideMode(Qt::ElideNone);
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  const auto refresh = [&session, list] {
    const auto alarms = session.events.alarms();
    const auto count = static_cast<int>(alarms.size());
    while (list->count() > count) delete list->takeItem(count);
    while (list->count() < count) list->addItem(QString());
    for (int row = 0; row < count; ++row) {
      const EventLog::Entry& alarm = *alarms[static_cast<std::size_t>(row)];
      list->item(row)->setText(alarm.words() +
                               (alarm.times > 1 ? QString(" (×%1)").arg(alarm.times) : ""));
    }
  };
  QObject::connect(&session.events, &EventLog::alarms_changed, list, refresh);
  refresh();
  QBoxLayout* const column = dialog->lay_out_column();
  column->addWidget(list);
  column->addLayout(
      row_of({nullptr, dialog->closer("Close"),
              push_button("Acknowledge all", "The events keep them", [&session, dialog] {
                session.events.acknowledge_all();
                dialog->close();
              })}));
  dialog->resize(680, 220);
  dialog->show();
}

}  // namespace ringside::ui
