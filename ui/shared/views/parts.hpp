#pragma once

#include <QDialog>
#include <functional>
#include <optional>

#include "ui/shared/views/icons.hpp"

class QAbstractSpinBox;
class QAction;
class QBoxLayout;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QPushButton;
class QSpinBox;
class QToolButton;

// The small things that every panel is made of. Each has a name for screen readers and a tip.
namespace ringside::ui {

/// Deletes itself when closed, and has an edge even where no window manager draws one.
class Dialog : public QDialog {
 public:
  Dialog(QWidget* parent, const QString& title);

  /// Either gives the dialog its layout.
  [[nodiscard]] QBoxLayout* lay_out_column();
  [[nodiscard]] QFormLayout* lay_out_form();
  [[nodiscard]] QPushButton* closer(const QString& text);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

/// Makes what is being typed in that window count, as moving the focus would.
void finish_typing(const QWidget* within);
void describe(QWidget* widget, const QString& name, const QString& tip);
/// Its value changes when typing ends, and by the wheel only while it has the focus.
void shape_spin_box(QAbstractSpinBox* box);
void set_tone(QPushButton* button, std::optional<Tone> tone);

[[nodiscard]] QPushButton* push_button(const QString& text, const QString& tip,
                                       std::function<void()> act);
/// It belongs to `owner`, and its shortcut works anywhere in that window.
QAction* make_action(QWidget* owner, const QString& text, const QKeySequence& shortcut,
                     std::function<void()> act, std::optional<Glyph> glyph = {});
[[nodiscard]] QToolButton* tool_button(QAction* action);
[[nodiscard]] QComboBox* combo_box(const QString& name, const QString& tip);
[[nodiscard]] QSpinBox* count_box(const QString& name, const QString& tip, int least, int most);
/// Shows as many decimals as the value needs.
[[nodiscard]] QDoubleSpinBox* number_box(const QString& name, const QString& tip,
                                         const QString& unit, double least, double most);
/// A box that keeps `seconds` up to date.
[[nodiscard]] QDoubleSpinBox* seconds_box(const QString& name, const QString& tip, double& seconds);
[[nodiscard]] QLabel* caption(const QString& text);
/// Plain text that wraps.
[[nodiscard]] QLabel* paragraph();

/// Side by side. A null widget is a stretch.
[[nodiscard]] QBoxLayout* row_of(std::initializer_list<QWidget*> widgets, int spacing = 6);
[[nodiscard]] QBoxLayout* column_in(QWidget* parent, const QMargins& margins, int spacing);
[[nodiscard]] QFormLayout* form_in(QWidget* parent);

}  // namespace ringside::ui
