#include "ui/rings/views/status_strip.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>

#include "ui/live/models/mosaic.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/window/models/session.hpp"

namespace ringside::ui {
namespace {

void paint_card(QPainter& painter, const QRect& rect, const QColor& fill) {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(fill);
  painter.drawRoundedRect(rect, 6, 6);
}

QString caption_of(QStringList parts) {
  parts.removeAll("");
  return parts.join(" · ");
}

}  // namespace

/// A large value under a small caption. With a tone, the whole card takes its colour.
class Figure : public QWidget {
 public:
  Figure(QString name, const QString& tip) : name_(std::move(name)) {
    setToolTip(literal_tip(tip));
    setFixedHeight(QFontMetrics(large_).height() + fontMetrics().height() + 8);
    setMinimumWidth(70);
  }

  void show_value(const QString& value, const QString& caption, std::optional<Tone> tone = {}) {
    if (value == value_ && caption == caption_ && tone == tone_) return;
    value_ = value;
    caption_ = caption;
    tone_ = tone;
    setAccessibleName(name_ + ": " + value + " (" + caption + ')');
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paint_card(painter, rect(), tone_ ? Theme::fill(*tone_) : theme().field);
    const QRect area = rect().adjusted(11, 5, -6, -2);
    const int split = fontMetrics().height();
    paint_toned_text(painter, {area.topLeft(), QSize(area.width(), split)}, caption_, {},
                     tone_ ? Theme::text_on_fill(*tone_) : theme().muted);
    // A figure that is cut short says nothing, so it shrinks instead.
    QFont font = large_;
    const QFontMetrics metrics(font);
    const double needed = metrics.horizontalAdvance(value_) + (tone_ ? metrics.height() * 1.5 : 4);
    font.setPointSizeF(font.pointSizeF() * std::clamp(area.width() / needed, 0.5, 1.0));
    painter.setFont(font);
    paint_toned_text(painter, area.adjusted(0, split, 0, 0), value_, tone_,
                     tone_ ? Theme::text_on_fill(*tone_) : theme().text);
  }

 private:
  QFont large_ = scaled_font(2.1, QFont::Medium);
  QString name_;
  QString value_;
  QString caption_;
  std::optional<Tone> tone_;
};

/// A ring that is not in front. A click brings it there.
class RingRow : public QAbstractButton {
 public:
  RingRow() {
    setFixedHeight(fontMetrics().height() + 10);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setFocusPolicy(Qt::TabFocus);
    setToolTip("Show this ring");
  }

  void show_ring(const RingStatus& ring, int alarms) {
    name_ = ring.name;
    tone_ = alarms > 0 ? Tone::alarm : ring.tone;
    QStringList parts{ring.name, state_text(ring.state)};
    if (alarms > 0) parts << (alarms == 1 ? "1 alarm" : QString("%1 alarms").arg(alarms));
    parts << count_text(ring.lost()) + " lost";
    if (ring.live) parts << rate_text(ring.rate);
    if (!ring.holder.isEmpty()) parts << "held by " + ring.holder;
    summary_ = parts.join("  ·  ");
    setAccessibleName("Ring " + parts.join(", "));
    update();
  }
  [[nodiscard]] const QString& name() const { return name_; }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paint_card(painter, rect(),
               blend(theme().field, Theme::fill(tone_), hasFocus() ? 0.4F : 0.16F));
    painter.setFont(scaled_font(1, QFont::Medium));
    paint_toned_text(painter, rect().adjusted(10, 0, -6, 0), summary_, tone_, theme().ink(tone_));
  }

 private:
  QString name_;
  QString summary_;
  Tone tone_ = Tone::quiet;
};

StatusStrip::StatusStrip(Session& session)
    : session_(session),
      ring_(combo_box("Ring", "The ring in front. Type a new name to start another.")),
      state_(new Figure(
          "State", "What the camera is doing. Of several chosen ones, the one that is worst off.")),
      camera_(new Figure("Camera", "Frames published in the last second")),
      display_(new Figure("Display", "Frames that this console showed in the last second")),
      lost_(new Figure("Lost", "Dropped by the source, missed by a consumer, or corrupt")),
      limits_(new Figure("Limits",
                         "Of all the cameras shown. They are ok only while each is watched.")),
      room_(new Figure("Room", "The time that the ring holds, and how much of it is unread")),
      disk_(new Figure("Disk", "How long the recordings' disk lasts at this data rate")),
      shot_(new Figure("Shot", "The shot being recorded, or the next")),
      others_(new QGridLayout) {
  ring_->setEditable(true);
  ring_->setInsertPolicy(QComboBox::NoInsert);
  ring_->setCompleter(nullptr);
  ring_->setFixedWidth(fontMetrics().averageCharWidth() * 18);
  ring_->setFocusPolicy(Qt::ClickFocus);
  const auto choose = [this] {
    session_.choose_ring(ring_->currentText().trimmed());
    ring_->setEditText(session_.rings.front().name);
  };
  connect(ring_, &QComboBox::activated, this, choose);
  connect(ring_->lineEdit(), &QLineEdit::editingFinished, this, choose);

  auto* const chooser = new QWidget;
  QBoxLayout* const stacked = column_in(chooser, {2, 4, 2, 3}, 2);
  stacked->addWidget(caption(session.launcher.view_only() ? "Ring · VIEW ONLY" : "Ring"));
  stacked->addWidget(ring_);
  QBoxLayout* const figures = row_of({chooser});
  for (const auto& [figure, share] : {std::pair{state_, 28},
                                      {camera_, 21},
                                      {display_, 11},
                                      {lost_, 15},
                                      {limits_, 17},
                                      {room_, 19},
                                      {disk_, 15},
                                      {shot_, 10}}) {
    figures->addWidget(figure, share);
  }
  others_->setSpacing(5);
  QBoxLayout* const column = column_in(this, {}, 5);
  column->addLayout(figures);
  column->addLayout(others_);
  connect(&session.rings, &Rings::updated, this, &StatusStrip::refresh);
  refresh();
}

void StatusStrip::refresh() {
  const RingStatus& ring = session_.rings.front();
  const QString none = "–";
  const auto when = [](bool condition, Tone tone) {
    return condition ? std::optional(tone) : std::nullopt;
  };
  refresh_state();
  camera_->show_value(
      ring.live ? rate_text(ring.rate) : none,
      ring.live && ring.stream ? "Camera · " + image_text(tiles_of(*ring.stream)) : "Camera");
  const double shown = session_.cameras.front().screen.preview.display_rate();
  display_->show_value(shown > 0 ? rate_text(shown) : none, "Display");
  refresh_totals();

  room_->show_value(
      ring.live && ring.seconds_held ? seconds_text(*ring.seconds_held) : none,
      ring.holder.isEmpty()
          ? "Ring holds" + (ring.live ? " · " + percent_text(ring.occupancy) + " unread" : "")
          : "Ring held by " + ring.holder,
      when(ring.live && !ring.holder.isEmpty(), Tone::warning));
  const std::optional<DiskTime> disk = session_.disk_time();
  disk_->show_value(disk ? seconds_text(std::floor(disk->seconds)) : none,
                    disk && !disk->host.isEmpty() ? "Disk time on " + disk->host : "Disk time left",
                    when(disk && disk->seconds < 60, Tone::warning));
  const std::optional<qint64> shot = ring.archive ? ring.archive->shot : std::nullopt;
  shot_->show_value(shot_text(shot.value_or(session_.recordings.next_shot())).section(' ', 1),
                    shot ? "Shot" : "Next shot");
  refresh_other_rings();
}

void StatusStrip::refresh_state() {
  const RingStatus& ring = session_.rings.front();
  if (const QString starting = session_.controls.starting(ring.name);
      !starting.isEmpty() && !ring.live) {
    state_->show_value("STARTING", sentence_case(starting), Tone::armed);
    return;
  }
  const QStringList chosen = session_.cameras.chosen();
  const std::vector<const RingStatus*> shot = session_.controls.in_shot();
  const bool awaits_limit = std::ranges::any_of(shot, [](const RingStatus* each) {
    return each->is_armed() && each->archive && each->archive->on_limit;
  });
  if (const QString why = session_.controls.why_no_limit_fires();
      awaits_limit && !why.isEmpty() && std::ranges::all_of(chosen, [this](const QString& name) {
        return session_.rings.status(name).state == RingState::armed;
      })) {
    state_->show_value(state_text(RingState::armed), sentence_case(why), Tone::warning);
    return;
  }
  if (session_.cameras.shown().size() == 1 || chosen.isEmpty()) {
    const QString caption = caption_of(QStringList{sentence_case(ring.detail)} + ring.progress);
    state_->show_value(state_text(ring.state), caption.isEmpty() ? "State" : caption, ring.tone);
    return;
  }
  // The chosen camera that is worst off speaks for all.
  const RingStatus* worst = &session_.rings.status(chosen.front());
  const auto rank = [](const RingStatus& each) {
    if (each.tone >= Tone::warning) return each.tone == Tone::alarm ? 5 : 4;
    if (each.archive) return each.tone == Tone::recording ? 3 : 2;
    return each.live ? 0 : 1;
  };
  for (const QString& name : chosen) {
    if (rank(session_.rings.status(name)) > rank(*worst)) worst = &session_.rings.status(name);
  }
  const auto alike = std::ranges::count_if(chosen, [&](const QString& name) {
    return session_.rings.status(name).state == worst->state;
  });
  QStringList parts{QString("%1 of %2 cameras").arg(alike).arg(chosen.size())};
  if (alike == 1 && chosen.size() > 1 && (!worst->archive || worst->tone == Tone::alarm))
    parts = {worst->name};
  // The count follows the shot's number, so that a narrow tile cuts only the size.
  if (worst->archive) parts = QStringList{sentence_case(worst->detail)} + parts + worst->progress;
  if (const auto armed = std::ranges::count_if(shot, &RingStatus::is_armed);
      armed != 0 && worst->state != RingState::armed && worst->tone >= Tone::warning)
    parts << QString("%1 armed").arg(armed);
  state_->show_value(state_text(worst->state), caption_of(parts),
                     worst->archive && alike < chosen.size() && worst->tone == Tone::armed
                         ? Tone::warning
                         : worst->tone);
}

void StatusStrip::refresh_totals() {
  std::optional<std::uint64_t> lost;
  int limits = 0;
  int tripped = 0;
  int unwatched = 0;
  for (const QString& name : session_.cameras.shown()) {
    const RingStatus& ring = session_.rings.status(name);
    if (ring.run_id != 0) lost = lost.value_or(0) + ring.lost();
    const auto watched = static_cast<int>(ring.limit_states.size());
    const int own = std::max(
        watched, static_cast<int>(session_.cameras.named(name).draft.regions().limits.size()));
    limits += own;
    tripped += static_cast<int>(
        std::ranges::count_if(ring.limit_states, &status::LatestReadings::LimitState::tripped));
    unwatched += ring.watched() ? own - watched : own;
  }
  lost_->show_value(lost ? count_text(*lost) : "–", "Frames lost",
                    lost.value_or(0) != 0 ? std::optional(Tone::alarm) : std::nullopt);
  limits_->setVisible(limits != 0);
  const auto some = [limits](int count) {
    return QString("Limits · %1 of %2").arg(count).arg(limits);
  };
  if (tripped != 0) {
    limits_->show_value("TRIPPED", some(tripped), Tone::alarm);
  } else if (unwatched != 0) {
    limits_->show_value("unknown", some(unwatched),
                        lost ? std::optional(Tone::warning) : std::nullopt);
  } else {
    limits_->show_value("ok", "Limits");
  }
}

void StatusStrip::refresh_other_rings() {
  constexpr int columns = 3;
  const RingStatus& front = session_.rings.front();
  QStringList names{front.name};
  std::size_t used = 0;
  for (const RingStatus* ring : session_.rings.all()) {
    if (ring == &front) continue;
    names << ring->name;
    if (!session_.settings.other_rings || session_.cameras.shown().contains(ring->name)) continue;
    if (used == rows_.size()) {
      auto* const row = rows_.emplace_back(new RingRow);
      connect(row, &RingRow::clicked, this, [this, row] { session_.choose_ring(row->name()); });
      others_->addWidget(row, static_cast<int>(used) / columns, static_cast<int>(used) % columns);
    }
    const auto alarms = session_.events.alarms();
    const auto own = std::count_if(alarms.begin(), alarms.end(), [ring](auto* alarm) {
      return alarm->notice.ring == ring->name;
    });
    rows_[used++]->show_ring(*ring, static_cast<int>(own));
  }
  for (std::size_t row = 0; row < rows_.size(); ++row) rows_[row]->setVisible(row < used);
  if (names == ring_names_ || (ring_->hasFocus() && names.front() == ring_names_.value(0))) return;
  ring_names_ = names;
  ring_->clear();
  ring_->addItems(names);
}

}  // namespace ringside::ui
