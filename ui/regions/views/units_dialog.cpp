#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "ui/cameras/models/camera.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/window/views/dialogs.hpp"

namespace ringside::ui {

void open_units_dialog(Camera& camera, QWidget* parent) {
  auto* const dialog = new Dialog(parent, "Units of " + camera.name);
  const auto& calibrations = camera.draft.regions().calibrations;
  const readings::Calibration now =
      calibrations.empty() ? readings::Calibration() : calibrations.front();
  QDoubleSpinBox* const gain =
      number_box("Unit gain", "A reading is gain × counts + offset", {}, -1e12, 1e12);
  QDoubleSpinBox* const offset =
      number_box("Unit offset", "A reading is gain × counts + offset", {}, -1e12, 1e12);
  auto* const unit = new QLineEdit(qt_text(now.unit));
  describe(unit, "Unit", "Such as K");
  gain->setValue(now.gain.value_or(1));
  offset->setValue(now.offset.value_or(0));
  QLabel* const message = paragraph();
  message->setText(
      "Limits keep their numbers. Dark frames, flats and tables are set in the regions file.");
  QObject::connect(&camera.draft, &RegionsDraft::refused, message,
                   [message](const QString& why) { message->setText(sentence_case(why)); });
  QPushButton* const apply = push_button("Use these units", {}, [=, &camera] {
    const QString before = message->text();
    camera.draft.calibrate(gain->value(), offset->value(), unit->text());
    if (message->text() == before) dialog->close();
  });
  set_tone(apply, Tone::armed);
  apply->setDefault(true);
  QFormLayout* const form = dialog->lay_out_form();
  form->addRow(caption("Gain"), row_of({gain}));
  form->addRow(caption("Offset"), row_of({offset}));
  form->addRow(caption("Unit"), unit);
  form->addRow(message);
  form->addRow(row_of({nullptr, dialog->closer("Cancel"), apply}));
  dialog->resize(360, dialog->heightForWidth(360));
  dialog->show();
}

}  // namespace ringside::ui
