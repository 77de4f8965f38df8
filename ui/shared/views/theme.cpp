#include "ui/shared/views/theme.hpp"

#include <QApplication>
#include <QPalette>
#include <QToolTip>
#include <array>

#include "ui/shared/views/flat_style.hpp"

namespace ringside::ui {
namespace {

constexpr Theme dark_theme{.dark = true,
                           .window = {0x1A, 0x1E, 0x25},
                           .field = {0x11, 0x14, 0x19},
                           .button = {0x2B, 0x32, 0x3D},
                           .line = {0x33, 0x3B, 0x47},
                           .text = {0xE6, 0xEA, 0xF0},
                           .muted = {0x98, 0xA3, 0xB3},
                           .accent = {0x5A, 0xA9, 0xFF}};
constexpr Theme light_theme{.dark = false,
                            .window = {0xF1, 0xF3, 0xF6},
                            .field = {0xFF, 0xFF, 0xFF},
                            .button = {0xDF, 0xE4, 0xEB},
                            .line = {0xC9, 0xD0, 0xDA},
                            .text = {0x17, 0x1D, 0x26},
                            .muted = {0x56, 0x61, 0x71},
                            .accent = {0x0F, 0x63, 0xC6}};

const Theme* current_theme = &dark_theme;

// In the order of `Tone`.
constexpr std::array<QRgb, 6> inks_on_dark{0x98A3B3, 0x45D192, 0x5AA9FF,
                                           0xD79BFF, 0xFFC14D, 0xFF7B72};
constexpr std::array<QRgb, 6> inks_on_light{0x566171, 0x0B7547, 0x0F63C6,
                                            0x8431C9, 0x8F5B00, 0xC4221C};
constexpr std::array<QRgb, 6> tone_fills{0x4B5565, 0x12804F, 0x1A66C9,
                                         0x8A35D1, 0xF5B431, 0xCE2A24};

QPalette palette_of(const Theme& colours) {
  QPalette palette(colours.button, colours.window);
  palette.setColor(QPalette::Base, colours.field);
  palette.setColor(QPalette::AlternateBase, blend(colours.field, colours.window, 0.5F));
  palette.setColor(QPalette::ToolTipBase, colours.button);
  palette.setColor(QPalette::Highlight, blend(colours.field, colours.accent, 0.3F));
  palette.setColor(QPalette::PlaceholderText, colours.muted);
  palette.setColor(QPalette::Link, colours.accent);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                          QPalette::ToolTipText, QPalette::HighlightedText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, blend(colours.window, colours.text, 0.42F));
  }
  palette.setColor(QPalette::Disabled, QPalette::PlaceholderText,
                   palette.color(QPalette::Disabled, QPalette::Text));
  return palette;
}

}  // namespace

QColor Theme::ink(Tone tone) const {
  return {(dark ? inks_on_dark : inks_on_light).at(static_cast<std::size_t>(tone))};
}

QColor Theme::fill(Tone tone) { return {tone_fills.at(static_cast<std::size_t>(tone))}; }

QColor Theme::text_on_fill(Tone tone) { return tone == Tone::warning ? Qt::black : Qt::white; }

QColor Theme::series(int index) const {
  constexpr std::array<QRgb, 5> on_dark{0x56B4E9, 0xE69F00, 0x1FC08F, 0xCC79A7, 0xF0E442};
  constexpr std::array<QRgb, 5> on_light{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00};
  if (index < 0) return text;
  return {(dark ? on_dark : on_light).at(static_cast<std::size_t>(index) % on_dark.size())};
}

const Theme& theme() { return *current_theme; }

void apply_theme(const QString& name) {
  [[maybe_unused]] static const bool styled = [] {
    QApplication::setStyle(new FlatStyle);
    // Roboto is narrow, and its digits are all one width, so figures hold still as they change.
    QFont font = QApplication::font();
    font.setFamilies({"Roboto", font.family()});
    font.setPointSizeF(std::max(font.pointSizeF(), 10.0));
    QApplication::setFont(font);
    return true;
  }();
  current_theme = name == "light" ? &light_theme : &dark_theme;
  QApplication::setPalette(palette_of(theme()));
  QToolTip::setPalette(palette_of(theme()));
}

QFont scaled_font(double factor, QFont::Weight weight) {
  QFont font = QApplication::font();
  font.setPointSizeF(font.pointSizeF() * factor);
  font.setWeight(weight);
  return font;
}

QColor blend(const QColor& base, const QColor& tint, float share) {
  const auto mix = [share](float from, float to) { return from + ((to - from) * share); };
  return QColor::fromRgbF(mix(base.redF(), tint.redF()), mix(base.greenF(), tint.greenF()),
                          mix(base.blueF(), tint.blueF()));
}

}  // namespace ringside::ui
