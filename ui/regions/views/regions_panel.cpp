#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/table_view.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/commands.hpp"
#include "ui/window/views/dialogs.hpp"
#include "ui/window/views/panels.hpp"

namespace ringside::ui {
namespace {

using Shape = RegionsDraft::Shape;

class RegionsPanel : public QWidget {
 public:
  RegionsPanel(Session& session, Commands& commands, Camera& camera)
      : session_(session), camera_(camera), draft_(camera.draft) {
    describe(name_, "Region name", "Its readings are called NAME.max and so on");
    latch_->setToolTip("It stays tripped until Reset");
    for (const char* const side : {"above", "below"}) side_->addItem(side);
    for (QComboBox* const box : {quantity_, side_}) box->setMinimumContentsLength(5);
    frames_->setSuffix(" ×");
    frames_->setMinimumWidth(52);
    const auto reset_command = [&camera] {
      return CommandLine("reset").flag("--ring", camera.name);
    };
    reset_ = push_button(
        "Reset", "Releases the limits that have latched",
        [&session, &camera, reset_command] { session.launcher.run(reset_command(), camera.name); });
    commands.explain(reset_, [reset_command] { return reset_command().text(); });

    QBoxLayout* const limit = row_of({name_, quantity_, side_, value_, frames_, latch_}, 4);
    editor_->setLayout(limit);
    QBoxLayout* const column = column_in(this, {6, 4, 8, 4}, 4);
    column->addWidget(table_, 1);
    column->addWidget(editor_);
    column->addWidget(message_);
    column->addLayout(row_of({rectangle_, polygon_, remove_, undo_, nullptr, units_, reset_}, 4));

    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) {
              if (table_->hasFocus() && row.isValid())
                draft_.select(static_cast<std::size_t>(row.row()));
            });
    connect(name_, &QLineEdit::editingFinished, this, [this] {
      if (name_->isModified()) draft_.rename(name_->text());
    });
    connect(quantity_, &QComboBox::activated, this, [this] { set_limit(); });
    connect(side_, &QComboBox::activated, this, [this] { set_limit(); });
    connect(latch_, &QCheckBox::clicked, this, [this] { set_limit(); });
    connect(value_, &QLineEdit::editingFinished, this, [this] {
      if (value_->isModified()) set_limit();
    });
    connect(frames_, &QSpinBox::editingFinished, this, [this] { set_limit(); });
    describe(value_, "Limit", "In the readings' unit. Leave it empty for no limit.");
    value_->setPlaceholderText("no limit");
    connect(&draft_, &RegionsDraft::changed, this, [this] { show_draft(); });
    connect(&camera, &Camera::updated, this, [this] { refresh(); });
    make_action(this, "Undo the last change to the regions", QKeySequence::Undo,
                [this] { undo_->click(); });
    show_draft();
  }

 private:
  void set_limit() {
    bool is_number = false;
    const double value = value_->text().toDouble(&is_number);
    typo_ = !is_number && !value_->text().trimmed().isEmpty();
    if (typo_) return refresh();
    draft_.set_limit(is_number ? std::optional(status::Limit{
                                     .reading = quantity_->currentText().toStdString(),
                                     .above = side_->currentIndex() == 0,
                                     .value = value,
                                     .frames = static_cast<std::uint32_t>(frames_->value()),
                                     .latch = latch_->isChecked()})
                               : std::nullopt);
  }

  void show_draft() {
    const std::optional<std::size_t> selected = draft_.selected();
    editor_->setVisible(selected.has_value());
    if (!selected) {
      table_->clearSelection();
      return refresh();
    }
    table_->setCurrentIndex(camera_.readings.index(static_cast<int>(*selected), 0));
    const readings::Region& region = draft_.regions().regions[*selected];
    const status::Limit* const limit = draft_.limit();
    name_->setText(qt_text(region.name));
    value_->setText(limit != nullptr ? QString::number(limit->value, 'g', 12) : "");
    typo_ = false;
    // Until there is a limit, what has been chosen for one stays.
    const QString quantity =
        limit != nullptr ? qt_text(limit->reading).section('.', -1) : quantity_->currentText();
    quantity_->clear();
    for (const readings::Quantity each : region.quantities)
      quantity_->addItem(qt_text(to_string(each)));
    quantity_->setCurrentText(quantity.isEmpty() ? "max" : quantity);
    if (limit != nullptr) {
      side_->setCurrentIndex(limit->above ? 0 : 1);
      frames_->setValue(static_cast<int>(limit->frames));
      latch_->setChecked(limit->latch);
    }
    refresh();
  }

  void refresh() {
    const bool editable = !session_.launcher.view_only();
    const bool has_picture = camera_.screen.preview.picture().has_value();
    editor_->setEnabled(editable);
    rectangle_->setEnabled(editable && has_picture);
    polygon_->setEnabled(editable && has_picture);
    // A new name, or none, would release its latch.
    const auto row = static_cast<int>(draft_.selected().value_or(0));
    const bool latched = draft_.limit() != nullptr && draft_.limit()->latch &&
                         row < camera_.readings.rows() && camera_.readings.tripped(row);
    name_->setEnabled(!latched);
    remove_->setEnabled(editable && draft_.selected() && !latched);
    undo_->setEnabled(editable && draft_.can_undo());
    units_->setEnabled(editable && !draft_.regions().regions.empty());
    bool tripped = false;
    for (int each = 0; each < camera_.readings.rows(); ++each)
      tripped |= camera_.readings.tripped(each);
    reset_->setEnabled(editable && tripped);

    QString message = sentence_case(camera_.regions_problem());
    if (typo_) message = "The limit is not a number: write it as 1200 or 0.5, without its unit.";
    if (draft_.awaited() == Shape::rectangle) message = "Drag on the picture. Esc gives up.";
    if (draft_.awaited() == Shape::polygon)
      message = "Click each corner, then press Enter. Esc gives up.";
    message_->setText(message);
    message_->setVisible(!message.isEmpty());
  }

  Session& session_;
  Camera& camera_;
  RegionsDraft& draft_;
  bool typo_ = false;
  TableView* table_ =
      new TableView(camera_.readings, "Regions", {"a-long-name", "65,535 counts", ""},
                    "Draw a region to measure it in every frame");
  QWidget* editor_ = new QWidget;
  QLineEdit* name_ = new QLineEdit;
  QComboBox* quantity_ = combo_box("Limit reading", "Which of the region's readings has the limit");
  QComboBox* side_ = combo_box("Limit side", "On which side of the limit it trips");
  QLineEdit* value_ = new QLineEdit;
  QSpinBox* frames_ =
      count_box("Limit frames", "It trips after so many frames in a row", 1, 1'000'000);
  QCheckBox* latch_ = new QCheckBox("Latch");
  QLabel* message_ = paragraph();
  QPushButton* rectangle_ =
      push_button("Rectangle", "Draws a new region", [this] { draft_.await(Shape::rectangle); });
  QPushButton* polygon_ =
      push_button("Polygon", "Draws a new region", [this] { draft_.await(Shape::polygon); });
  QPushButton* remove_ = push_button("Remove", "Removes the selected region and its limits",
                                     [this] { draft_.remove(); });
  QPushButton* undo_ = push_button("Undo", "Takes back the last change to the regions (Ctrl+Z)",
                                   [this] { draft_.undo(); });
  QPushButton* units_ = push_button("Units…", "From counts to real units",
                                    [this] { open_units_dialog(camera_, this); });
  QPushButton* reset_ = nullptr;
};

}  // namespace

QWidget* make_regions_panel(Session& session, Commands& commands, Camera& camera) {
  return new RegionsPanel(session, commands, camera);
}

}  // namespace ringside::ui
