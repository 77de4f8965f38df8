#include "ui/shared/views/flat_style.hpp"

#include <QPainter>
#include <QStyleOption>
#include <QWidget>
#include <optional>

#include "ui/shared/views/icons.hpp"
#include "ui/shared/views/theme.hpp"

namespace ringside::ui {
namespace {

bool has_state(const QStyleOption* option, QStyle::StateFlag flag) {
  return option->state.testFlag(flag);
}

std::optional<Tone> button_tone(const QStyleOption* option, const QWidget* widget) {
  const QVariant tone = widget != nullptr ? widget->property(FlatStyle::tone_property) : QVariant();
  if (!tone.isValid() || !has_state(option, QStyle::State_Enabled)) return std::nullopt;
  return static_cast<Tone>(tone.toInt());
}

void draw_rounded(QPainter* painter, const QRectF& rect, const QColor& fill, const QColor& edge) {
  painter->save();
  painter->setRenderHint(QPainter::Antialiasing);
  painter->setBrush(fill);
  painter->setPen(edge);
  painter->drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
  painter->restore();
}

void draw_field(QPainter* painter, const QStyleOption* option) {
  const bool enabled = has_state(option, QStyle::State_Enabled);
  draw_rounded(painter, option->rect, enabled ? theme().field : theme().window,
               has_state(option, QStyle::State_HasFocus) ? theme().accent : theme().line);
}

void draw_button(QPainter* painter, const QStyleOption* option, QColor fill) {
  if (!has_state(option, QStyle::State_Enabled)) {
    fill = blend(theme().window, theme().button, 0.4F);
  } else if (has_state(option, QStyle::State_On)) {
    fill = blend(theme().window, theme().accent, 0.3F);
  } else if (has_state(option, QStyle::State_Sunken)) {
    fill = fill.darker(115);
  } else if (has_state(option, QStyle::State_MouseOver)) {
    fill = blend(fill, theme().text, 0.1F);
  }
  const bool focused = has_state(option, QStyle::State_HasFocus) &&
                       has_state(option, QStyle::State_KeyboardFocusChange);
  draw_rounded(painter, option->rect, fill, focused ? theme().text : fill);
}

void draw_chevron(QPainter* painter, const QStyleOption* option, const QRectF& area, Glyph glyph) {
  QRectF box(0, 0, 13, 13);
  box.moveCenter(area.center());
  paint_glyph(*painter, glyph, box,
              has_state(option, QStyle::State_Enabled) ? theme().muted : theme().line);
}

void draw_check_box(QPainter* painter, const QStyleOption* option) {
  draw_field(painter, option);
  if (!has_state(option, QStyle::State_On)) return;
  const QColor fill =
      Theme::fill(has_state(option, QStyle::State_Enabled) ? Tone::armed : Tone::quiet);
  draw_rounded(painter, option->rect, fill,
               has_state(option, QStyle::State_HasFocus) ? theme().text : fill);
  paint_glyph(*painter, Glyph("tick"), QRectF(option->rect).adjusted(1, 1, -1, -1), Qt::white);
}

QRect bottom_edge(const QRect& rect, int thickness) {
  return {rect.left(), rect.bottom() - thickness + 1, rect.width(), thickness};
}

}  // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option,
                              QPainter* painter, const QWidget* widget) const {
  switch (element) {
    case PE_PanelButtonCommand: {
      const std::optional<Tone> tone = button_tone(option, widget);
      draw_button(painter, option, tone ? Theme::fill(*tone) : theme().button);
      break;
    }
    case PE_PanelButtonTool:
      if (has_state(option, State_Enabled)) draw_button(painter, option, theme().button);
      break;
    case PE_PanelLineEdit: {
      const auto* const frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
      if (frame != nullptr && frame->lineWidth > 0) draw_field(painter, option);
      break;
    }
    case PE_IndicatorCheckBox:
      draw_check_box(painter, option);
      break;
    case PE_IndicatorDockWidgetResizeHandle: {
      const QRect& rect = option->rect;
      painter->fillRect(rect.width() > rect.height()
                            ? QRect(rect.left(), rect.center().y(), rect.width(), 1)
                            : QRect(rect.center().x(), rect.top(), 1, rect.height()),
                        theme().line);
      break;
    }
    case PE_FrameFocusRect:
    case PE_FrameTabBarBase:
    case PE_FrameStatusBarItem:
      break;
    default:
      QProxyStyle::drawPrimitive(element, option, painter, widget);
  }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
  const auto* const button = qstyleoption_cast<const QStyleOptionButton*>(option);
  const auto* const dock = qstyleoption_cast<const QStyleOptionDockWidget*>(option);
  const auto* const tab = qstyleoption_cast<const QStyleOptionTab*>(option);
  const auto draw_title = [&](const QString& text, const QColor& colour, Qt::Alignment alignment) {
    painter->save();
    painter->setFont(scaled_font(1, QFont::Medium));
    painter->setPen(colour);
    painter->drawText(option->rect.adjusted(8, 0, -8, 0), alignment | Qt::AlignVCenter, text);
    painter->restore();
  };
  if (element == CE_PushButtonLabel && button != nullptr) {
    QStyleOptionButton label = *button;
    if (const std::optional<Tone> tone = button_tone(option, widget)) {
      label.palette.setColor(QPalette::ButtonText, Theme::text_on_fill(*tone));
    }
    QProxyStyle::drawControl(element, &label, painter, widget);
  } else if (element == CE_DockWidgetTitle && dock != nullptr) {
    draw_title(dock->title, theme().text, Qt::AlignLeft);
  } else if (element == CE_TabBarTab && tab != nullptr) {
    const bool selected = has_state(option, State_Selected);
    draw_title(tab->text, selected ? theme().text : theme().muted, Qt::AlignHCenter);
    if (selected)
      painter->fillRect(bottom_edge(option->rect.adjusted(8, 0, -8, 0), 2), theme().accent);
  } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
    painter->fillRect(option->rect, theme().field);
    painter->fillRect(bottom_edge(option->rect, 1), theme().line);
  } else if (const auto* const header = qstyleoption_cast<const QStyleOptionHeader*>(option);
             element == CE_HeaderLabel && header != nullptr) {
    painter->setPen(theme().muted);
    painter->drawText(option->rect.adjusted(3, 0, -2, 0), static_cast<int>(header->textAlignment),
                      header->text);
  } else if (element == CE_MenuBarEmptyArea) {
    painter->fillRect(option->rect, theme().window);
  } else if (element == CE_MenuBarItem) {
    QCommonStyle::drawControl(element, option, painter, widget);  // NOLINT(*-parent-virtual-call)
    if (has_state(option, State_Selected)) {
      painter->fillRect(bottom_edge(option->rect, 2), theme().accent);
    }
  } else {
    QProxyStyle::drawControl(element, option, painter, widget);
  }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
  const auto part = [&](SubControl which) {
    return subControlRect(control, option, which, widget);
  };
  if (control == CC_ComboBox) {
    draw_field(painter, option);
    draw_chevron(painter, option, part(SC_ComboBoxArrow), Glyph("down"));
  } else if (control == CC_SpinBox) {
    draw_field(painter, option);
    if (part(SC_SpinBoxUp).isEmpty()) return;
    draw_chevron(painter, option, part(SC_SpinBoxUp).translated(0, 1), Glyph("up"));
    draw_chevron(painter, option, part(SC_SpinBoxDown).translated(0, -1), Glyph("down"));
  } else if (control == CC_ScrollBar) {
    painter->fillRect(option->rect, theme().window);
    const QColor handle = has_state(option, State_MouseOver) ? theme().muted : theme().line;
    draw_rounded(painter, part(SC_ScrollBarSlider).adjusted(2, 2, -2, -2), handle, handle);
  } else {
    QProxyStyle::drawComplexControl(control, option, painter, widget);
  }
}

QIcon FlatStyle::standardIcon(StandardPixmap which, const QStyleOption* option,
                              const QWidget* widget) const {
  if (which == SP_TitleBarCloseButton || which == SP_DockWidgetCloseButton)
    return icon(Glyph("cross"));
  if (which == SP_TitleBarNormalButton) return icon(Glyph("copy"));
  return QProxyStyle::standardIcon(which, option, widget);
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option,
                           const QWidget* widget) const {
  switch (metric) {
    case PM_DockWidgetSeparatorExtent:
      return 5;
    case PM_ScrollBarExtent:
      return 11;
    case PM_IndicatorWidth:
    case PM_IndicatorHeight:
      return 16;
    case PM_DockWidgetTitleMargin:
      return 3;
    default:
      return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const {
  const bool off = hint == SH_ComboBox_Popup || hint == SH_EtchDisabledText ||
                   hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_UnderlineShortcut ||
                   hint == SH_ComboBox_AllowWheelScrolling;
  return off ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption* option,
                                const QWidget* widget) const {
  const QRect area = QProxyStyle::subElementRect(element, option, widget);
  const auto* const frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
  // In line with the text of spin boxes and lists, whose own line edits have no frame.
  const bool is_field = element == SE_LineEditContents && frame != nullptr && frame->lineWidth > 0;
  return is_field ? area.adjusted(2, 0, -2, 0) : area;
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
  QSize whole = QProxyStyle::sizeFromContents(type, option, size, widget);
  const int control_height = option != nullptr ? option->fontMetrics.height() + 10 : 0;
  if (type == CT_PushButton) return {size.width() + 22, control_height + 2};
  if (type == CT_ComboBox || type == CT_SpinBox || type == CT_LineEdit || type == CT_TabBarTab) {
    whole.setHeight(control_height);
  }
  return whole;
}

}  // namespace ringside::ui
