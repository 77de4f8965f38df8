#include "ui/cameras/views/camera_tile.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileInfo>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include "core/base/units.hpp"
#include "ui/regions/views/region_overlay.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/commands.hpp"

namespace ringside::ui {

CameraTile::CameraTile(Session& session, Commands& commands, Camera& camera)
    : session_(session),
      camera_(camera),
      view_(new ImageView(camera.screen.preview, camera.screen.tools)),
      heading_(new QWidget),
      chosen_(new QCheckBox(camera.name)),
      state_(new TextLine),
      welcome_(new QWidget),
      welcome_title_(caption({})),
      welcome_start_(commands.button(Action::start)),
      welcome_hint_(caption("or drop a file or a recording on this window")) {
  setAccessibleName("Tile " + camera.name);
  new RegionOverlay(*view_, camera.draft, &camera.readings, !session.launcher.view_only());
  chosen_->setToolTip("Takes part in Arm, Trigger, Record and Save last");
  chosen_->setAccessibleName(camera.name);
  chosen_->setFocusPolicy(Qt::TabFocus);
  QBoxLayout* const heading = row_of({chosen_, state_});
  heading->setStretch(1, 1);
  heading->setContentsMargins(4, 1, 4, 1);
  heading_->setLayout(heading);

  welcome_title_->setForegroundRole(QPalette::WindowText);
  welcome_start_->setFont(scaled_font(1.3, QFont::Medium));
  welcome_start_->setMinimumSize(240, 44);
  QBoxLayout* const welcome = column_in(welcome_, {}, 12);
  for (QWidget* const part :
       std::array<QWidget*, 3>{welcome_title_, welcome_start_, welcome_hint_}) {
    welcome->addWidget(part, 0, Qt::AlignHCenter);
  }
  QBoxLayout* const over = column_in(view_, {}, 0);
  over->setSizeConstraint(QLayout::SetNoConstraint);
  over->addWidget(welcome_, 0, Qt::AlignCenter);

  QBoxLayout* const column = column_in(this, {}, 0);
  column->addWidget(heading_);
  column->addWidget(view_, 1);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setFocusProxy(view_);

  connect(chosen_, &QCheckBox::clicked, this, [&camera](bool on) { camera.settings.chosen = on; });
  connect(view_, &ImageView::pressed, this, [this] { session_.choose_ring(camera_.name); });
  connect(&camera, &Camera::updated, this, &CameraTile::refresh);
  connect(&camera.screen.preview, &Preview::state_changed, this, &CameraTile::refresh);
  connect(&camera.screen.preview, &Preview::picture_changed, this, [this] {
    if (camera_.screen.preview.mode() != Preview::Mode::live || welcome_->isVisible()) refresh();
  });
  refresh();
}

void CameraTile::paintEvent(QPaintEvent* /*event*/) {
  if (heading_->isHidden()) return;
  QPainter painter(this);
  painter.fillRect(rect(), in_front_ ? theme().accent : theme().line);
  painter.fillRect(contentsRect(),
                   in_front_ ? blend(theme().field, theme().accent, 0.2F) : theme().field);
}

void CameraTile::resizeEvent(QResizeEvent* /*event*/) {
  const bool narrow = width() < fontMetrics().height() * 14;
  auto* const heading = static_cast<QBoxLayout*>(heading_->layout());
  heading->setDirection(narrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
  heading->setSpacing(narrow ? 0 : 6);
  chosen_->setFont(scaled_font(narrow ? 0.85 : 1.1, QFont::Medium));
  state_->setFont(scaled_font(narrow ? 0.85 : 1));
  // Cameras' names differ most at their ends.
  chosen_->setText(chosen_->fontMetrics().elidedText(camera_.name, Qt::ElideLeft,
                                                     (narrow ? width() : width() * 2 / 3) - 32));
}

void CameraTile::mousePressEvent(QMouseEvent* /*event*/) { session_.choose_ring(camera_.name); }

void CameraTile::refresh() {
  if (!session_.cameras.shown().contains(camera_.name)) return;
  show_heading();
  show_welcome();
  show_stamp();
}

void CameraTile::show_heading() {
  const RingStatus& ring = session_.rings.status(camera_.name);
  const bool several = session_.cameras.shown().size() > 1;
  heading_->setVisible(several);
  setContentsMargins(several ? QMargins(2, 2, 2, 2) : QMargins());
  if (const bool in_front = &ring == &session_.rings.front();
      std::exchange(in_front_, in_front) != in_front)
    update();
  chosen_->setChecked(camera_.settings.chosen);

  const bool tripped =
      std::ranges::any_of(ring.limit_states, &status::LatestReadings::LimitState::tripped);
  const bool left_out = ring.live && session_.controls.left_out().contains(camera_.name);
  // The worst first, as a narrow tile has room for no more.
  QStringList parts;
  if (tripped) parts << "TRIPPED";
  parts << (left_out ? "NOT ARMED" : state_text(ring.state));
  if (ring.lost() != 0) parts << count_text(ring.lost()) + " lost";
  if (ring.live) parts << rate_text(ring.rate);
  view_->set_note(ring.stream && ring.stream->source.starts_with("simulated") ? "simulated" : "");
  state_->show_text(parts.join(" · "),
                    tripped || ring.lost() != 0
                        ? Tone::alarm
                        : std::max(ring.tone, left_out ? Tone::warning : Tone::quiet));
}

void CameraTile::show_welcome() {
  const RingStatus& ring = session_.rings.status(camera_.name);
  welcome_->setVisible(!camera_.screen.preview.picture());
  if (welcome_->isHidden()) return;
  const bool alone = heading_->isHidden();
  QString title = alone ? "Nothing is running" : "Not running";
  if (!session_.controls.starting(camera_.name).isEmpty()) title = "Starting…";
  if (ring.live)
    title = ring.stream ? "Waiting for the first frame" : "This ring carries no pictures";
  if (ring.waiting_for_trigger) title = "WAITING FOR TRIGGER";
  welcome_title_->setText(title);
  welcome_title_->setFont(scaled_font(alone ? 1.6 : 1.1, QFont::Medium));
  const QString& source = camera_.settings.source;
  const QString name = fontMetrics().elidedText(QFileInfo(source).fileName(), Qt::ElideMiddle, 200);
  welcome_start_->setText(source == "pattern" ? "Start the test pattern"
                                              : "Start " + QString(name).replace('&', "&&"));
  const bool can_start = alone && session_.controls.obstacle(Action::start).isEmpty();
  welcome_start_->setVisible(can_start);
  welcome_hint_->setVisible(can_start);
}

void CameraTile::show_stamp() {
  const RingStatus& ring = session_.rings.status(camera_.name);
  const Preview& preview = camera_.screen.preview;
  const std::optional<Picture>& picture = preview.picture();
  const double age = picture ? to_seconds(Clock::now() - picture->frame->acquired) : 0;
  const QString old = seconds_text(std::max(1.0, std::round(age))).replace(".00", "") + " old";
  if (picture && picture->frame->corrupt) {
    view_->set_stamp("CORRUPT FRAME", Tone::alarm);
  } else if (!picture) {
    view_->set_stamp({}, Tone::quiet);
  } else if (preview.mode() == Preview::Mode::frozen) {
    view_->set_stamp("FROZEN", Tone::quiet);
  } else if (ring.waiting_for_trigger && age > 1) {
    view_->set_stamp("WAITING FOR TRIGGER", Tone::armed);
  } else if (!ring.live) {
    view_->set_stamp("STALE, " + old, ring.tone == Tone::alarm ? Tone::warning : Tone::quiet);
  } else if (ring.stale || (age > 2 && age > ring.age.value_or(age) + 2)) {
    view_->set_stamp("STALE, " + old, Tone::warning);
  } else {
    view_->set_stamp(camera_.screen.tools.taking_dark_frame() ? "Taking a dark frame" : "",
                     Tone::quiet);
  }
}

}  // namespace ringside::ui
