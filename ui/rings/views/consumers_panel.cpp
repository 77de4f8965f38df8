#include <QBoxLayout>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/table_view.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/commands.hpp"
#include "ui/window/views/panels.hpp"

namespace ringside::ui {
namespace {

void add_choice_row(QGridLayout* grid, const QString& who, ConsumerChoice& choice) {
  QComboBox* const wait = combo_box(who + " wait", "How it waits for the next frame");
  wait->addItem("default", "");
  for (const Wait way : {Wait::adaptive, Wait::futex, Wait::yield, Wait::spin}) {
    wait->addItem(qt_text(to_string(way)), qt_text(to_string(way)));
  }
  wait->setCurrentIndex(std::max(0, wait->findData(choice.wait)));
  QSpinBox* const cpu = count_box(who + " core", "The one core that it runs on", -1, 4095);
  cpu->setSpecialValueText("any");
  cpu->setValue(choice.cpu);
  QSpinBox* const priority = count_box(who + " priority", "Real-time priority, 1 to 99", 0, 99);
  priority->setSpecialValueText("ordinary");
  priority->setValue(choice.priority);
  QObject::connect(wait, &QComboBox::activated, wait,
                   [wait, &choice] { choice.wait = wait->currentData().toString(); });
  QObject::connect(cpu, &QSpinBox::valueChanged, cpu, [&choice](int core) { choice.cpu = core; });
  QObject::connect(priority, &QSpinBox::valueChanged, priority,
                   [&choice](int level) { choice.priority = level; });
  const int row = grid->rowCount();
  int column = 0;
  for (QWidget* const widget : std::array<QWidget*, 4>{caption(who), wait, cpu, priority}) {
    grid->addWidget(widget, row, column++);
  }
}

void open_consumer_options(Session& session, QWidget* parent) {
  auto* const dialog = new Dialog(parent, "How consumers start");
  QBoxLayout* const layout = dialog->lay_out_column();
  auto* const grid = new QGridLayout;
  layout->addLayout(grid);
  int column = 1;
  for (const char* const title : {"Wait", "Core", "Priority"}) {
    grid->setColumnMinimumWidth(column, dialog->fontMetrics().height() * 7);
    grid->addWidget(caption(title), 0, column++);
  }
  add_choice_row(grid, "Sync", session.cameras.front().settings.sync);
  add_choice_row(grid, "Archiver", session.settings.archiver);
  layout->addLayout(
      row_of({caption("These hold from the next start."), nullptr, dialog->closer("Done")}));
  dialog->show();
}

}  // namespace

QWidget* make_consumers_panel(Session& session, Commands& commands) {
  auto* const panel = new QWidget;
  auto* const table = new TableView(
      session.consumers, "Consumers",
      {"", "MMrecording", "Delivery", "adaptive", "10,000", "Missed_", "10.0 ms", "100%"},
      "No consumer is attached");
  const auto selected = [&session, table]() -> const ConsumerStatus* {
    const std::optional<int> row = table->chosen_row();
    return row && table->selectionModel()->hasSelection() ? &session.consumers.at(*row) : nullptr;
  };
  QPushButton* const stop =
      push_button("Stop consumer", "Stops the selected consumer cleanly", [&session, selected] {
        if (selected() != nullptr) session.controls.stop_consumer(*selected());
      });
  commands.explain(stop, [&session, selected] {
    return selected() != nullptr ? session.controls.stop_command(*selected()).text() : QString();
  });
  const auto refresh = [&session, selected, stop] {
    stop->setEnabled(selected() != nullptr && selected()->alive && !session.launcher.view_only());
  };
  QObject::connect(&session.rings, &Rings::updated, panel, refresh);
  // Or Stop consumer would be aimed at the neighbour of the one that left.
  QObject::connect(&session.consumers, &ConsumerTable::rowsRemoved, table,
                   &TableView::clearSelection);
  QObject::connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, panel, refresh);
  refresh();
  QPushButton* const options =
      push_button("Options…", "How sync and the archiver start: wait, core and priority",
                  [&session, panel] { open_consumer_options(session, panel); });
  options->setEnabled(!session.launcher.view_only());

  QBoxLayout* const column = column_in(panel, {6, 0, 8, 4}, 5);
  column->addWidget(table);
  QPushButton* const archiver = commands.button(Action::record);
  archiver->setText("Start archiver");
  set_tone(archiver, {});
  column->addLayout(
      row_of({commands.button(Action::start_sync), archiver, stop, nullptr, options}, 4));
  return panel;
}

}  // namespace ringside::ui
