#include "ui/views/parts.hpp"

#include <QAction>
#include <QComboBox>
#include <QDateTime>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>

#include "ui/views/flat_style.hpp"
#include "ui/views/theme.hpp"

namespace ringside::ui {
namespace {

class NumberBox : public QDoubleSpinBox {
 public:
  [[nodiscard]] QString textFromValue(double value) const override {
    return locale()
        .toString(value, 'f', QLocale::FloatingPointShortest)
        .remove(locale().groupSeparator());
  }
};

void shape_spin_box(QAbstractSpinBox* box) {
  box->setKeyboardTracking(false);
  box->setFocusPolicy(Qt::StrongFocus);
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  box->setMinimumWidth(64);
}

/// Each of the dialog's filters has the form "Words (*.suffix)".
QString unused_path(const QString& typed, const QFileDialog& dialog) {
  QString suffix = QFileInfo(typed).suffix();
  QString stem = typed;
  if (dialog.nameFilters().join(' ').contains("*." + suffix + ')')) {
    stem.chop(suffix.size() + 1);
  } else {
    suffix = dialog.selectedNameFilter().section("*.", 1).chopped(1);
  }
  QString path = stem + '.' + suffix;
  for (int repeat = 2; QFileInfo::exists(path); ++repeat) {
    path = stem + QString("-%1.").arg(repeat) + suffix;
  }
  return path;
}

}  // namespace

Dialog::Dialog(QWidget* parent, const QString& title) : QDialog(parent->window()) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(title);
}

void Dialog::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setPen(theme().muted);
  painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
}

void finish_typing(const QWidget* within) {
  QWidget* const focused = within->window()->focusWidget();
  if (focused != nullptr && focused->testAttribute(Qt::WA_InputMethodEnabled))
    focused->clearFocus();
}

void describe(QWidget* widget, const QString& name, const QString& tip) {
  widget->setAccessibleName(name);
  widget->setAccessibleDescription(name + ": " + tip);
  widget->setToolTip(literal_tip(tip));
}

void set_tone(QPushButton* button, std::optional<Tone> tone) {
  const QVariant value = tone ? QVariant(static_cast<int>(*tone)) : QVariant();
  if (button->property(FlatStyle::tone_property) == value) return;
  button->setProperty(FlatStyle::tone_property, value);
  button->update();
}

QPushButton* push_button(const QString& text, const QString& tip, std::function<void()> act) {
  auto* const button = new QPushButton(text);
  button->setToolTip(literal_tip(tip));
  // A click leaves the focus alone, so that the space bar never presses a button unawares.
  button->setFocusPolicy(Qt::TabFocus);
  QObject::connect(button, &QPushButton::clicked, button, [button, act = std::move(act)] {
    finish_typing(button);
    act();
  });
  return button;
}

QAction* make_action(QWidget* owner, const QString& text, const QKeySequence& shortcut,
                     std::function<void()> act, std::optional<Glyph> glyph) {
  auto* const action = new QAction(text, owner);
  if (glyph) action->setIcon(icon(*glyph));
  action->setIconVisibleInMenu(false);
  action->setShortcut(shortcut);
  if (!shortcut.isEmpty()) {
    action->setToolTip(text + " (" + shortcut.toString(QKeySequence::NativeText) + ')');
  }
  QObject::connect(action, &QAction::triggered, owner, std::move(act));
  owner->addAction(action);
  return action;
}

QToolButton* tool_button(QAction* action) {
  auto* const button = new QToolButton;
  button->setDefaultAction(action);
  button->setAutoRaise(true);
  button->setIconSize({18, 18});
  button->setMinimumSize(27, 27);
  return button;
}

QComboBox* combo_box(const QString& name, const QString& tip) {
  auto* const box = new QComboBox;
  describe(box, name, tip);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(4);
  box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  box->setMaxVisibleItems(20);
  return box;
}

QSpinBox* count_box(const QString& name, const QString& tip, int least, int most) {
  auto* const box = new QSpinBox;
  describe(box, name, tip);
  shape_spin_box(box);
  box->setRange(least, most);
  return box;
}

QDoubleSpinBox* number_box(const QString& name, const QString& tip, const QString& unit,
                           double least, double most) {
  auto* const box = new NumberBox;
  describe(box, name, tip);
  shape_spin_box(box);
  box->setDecimals(6);
  box->setRange(least, most);
  box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
  if (!unit.isEmpty()) box->setSuffix(' ' + unit);
  return box;
}

QDoubleSpinBox* seconds_box(const QString& name, const QString& tip, double& seconds) {
  QDoubleSpinBox* const box = number_box(name, tip, "s", 0, 1e6);
  box->setStepType(QAbstractSpinBox::DefaultStepType);
  box->setSingleStep(0.1);
  box->setValue(seconds);
  QObject::connect(box, &QDoubleSpinBox::valueChanged, box,
                   [&seconds](double value) { seconds = value; });
  return box;
}

QLabel* caption(const QString& text) {
  auto* const label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setForegroundRole(QPalette::PlaceholderText);
  label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
  return label;
}

QLabel* paragraph() {
  QLabel* const label = caption({});
  label->setWordWrap(true);
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return label;
}

QBoxLayout* row_of(std::initializer_list<QWidget*> widgets, int spacing) {
  constexpr int stretchy = QSizePolicy::ExpandFlag | QSizePolicy::IgnoreFlag;
  auto* const row = new QHBoxLayout;
  row->setContentsMargins({});
  row->setSpacing(spacing);
  for (QWidget* const widget : widgets) {
    if (widget == nullptr) {
      row->addStretch(1);
    } else {
      row->addWidget(widget, (widget->sizePolicy().horizontalPolicy() & stretchy) != 0 ? 1 : 0);
    }
  }
  return row;
}

QBoxLayout* column_in(QWidget* parent, const QMargins& margins, int spacing) {
  auto* const column = new QVBoxLayout(parent);
  column->setContentsMargins(margins);
  column->setSpacing(spacing);
  return column;
}

QFormLayout* form_in(QWidget* parent) {
  auto* const form = new QFormLayout(parent);
  form->setContentsMargins(10, 4, 10, 6);
  form->setHorizontalSpacing(8);
  form->setVerticalSpacing(5);
  form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  return form;
}

void choose_file(QWidget* parent, const QString& title, FileChoice choice, const QString& start,
                 const QString& filters, std::function<void(const QString& path)> chosen) {
  auto* const dialog = new QFileDialog(parent->window(), title, start, filters);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(choice == FileChoice::folder ? QFileDialog::Directory
                                                   : QFileDialog::ExistingFile);
  if (choice == FileChoice::save) {
    dialog->setFileMode(QFileDialog::AnyFile);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    // The question about replacing a file would be modal; a taken name gets a number instead.
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
  }
  QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                   [dialog, choice, chosen = std::move(chosen)](const QString& path) {
                     chosen(choice == FileChoice::save ? unused_path(path, *dialog) : path);
                   });
  dialog->show();
}

QString dated_path(const QString& folder, const QString& stem) {
  return (QFileInfo(folder).isDir() ? QDir(folder) : QDir::home())
      .filePath(stem + QDateTime::currentDateTime().toString("-yyyyMMdd-HHmmss-zzz"));
}

}  // namespace ringside::ui
