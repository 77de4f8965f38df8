#include "ui/shared/views/parts.hpp"

#include <QAction>
#include <QComboBox>
#include <QEvent>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>

#include "ui/shared/views/flat_style.hpp"
#include "ui/shared/views/theme.hpp"

namespace ringside::ui {
namespace {

constexpr QMargins dialog_margins(14, 14, 14, 12);

class NumberBox : public QDoubleSpinBox {
 public:
  [[nodiscard]] QString textFromValue(double value) const override {
    return locale()
        .toString(value, 'f', QLocale::FloatingPointShortest)
        .remove(locale().groupSeparator());
  }
};

/// Scrolling a panel must not change the number that passes under the pointer.
class WheelGuard : public QObject {
 public:
  using QObject::QObject;

  bool eventFilter(QObject* watched, QEvent* event) override {
    if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->hasFocus()) return false;
    event->ignore();
    return true;
  }
};

/// With the focus, Space and Enter press it, whatever else those keys are shortcuts for.
class Button : public QPushButton {
 public:
  using QPushButton::QPushButton;

 protected:
  bool event(QEvent* event) override {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
      return QPushButton::event(event);
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key != Qt::Key_Space && key != Qt::Key_Return && key != Qt::Key_Enter)
      return QPushButton::event(event);
    event->accept();
    if (event->type() == QEvent::KeyPress && !static_cast<QKeyEvent*>(event)->isAutoRepeat())
      click();
    return true;
  }
};

}  // namespace

Dialog::Dialog(QWidget* parent, const QString& title) : QDialog(parent->window()) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(title);
}

QBoxLayout* Dialog::lay_out_column() { return column_in(this, dialog_margins, 8); }

QFormLayout* Dialog::lay_out_form() {
  QFormLayout* const form = form_in(this);
  form->setContentsMargins(dialog_margins);
  form->setVerticalSpacing(8);
  return form;
}

QPushButton* Dialog::closer(const QString& text) {
  return push_button(text, {}, [this] { close(); });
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

void shape_spin_box(QAbstractSpinBox* box) {
  box->setKeyboardTracking(false);
  box->setFocusPolicy(Qt::StrongFocus);
  box->installEventFilter(new WheelGuard(box));
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  box->setMinimumWidth(64);
}

void set_tone(QPushButton* button, std::optional<Tone> tone) {
  const QVariant value = tone ? QVariant(static_cast<int>(*tone)) : QVariant();
  if (button->property(FlatStyle::tone_property) == value) return;
  button->setProperty(FlatStyle::tone_property, value);
  button->update();
}

QPushButton* push_button(const QString& text, const QString& tip, std::function<void()> act) {
  auto* const button = new Button(text);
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

}  // namespace ringside::ui
