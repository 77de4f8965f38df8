#include "ui/window/models/session.hpp"

#include <QFileInfo>
#include <QThreadPool>

#include "core/base/units.hpp"
#include "core/recording/reader.hpp"
#include "ui/cameras/models/demo.hpp"
#include "ui/shared/models/background.hpp"
#include "ui/shared/models/write_file.hpp"
#include "ui/shots/models/known_damage.hpp"

namespace ringside::ui {

Session::Session(const SessionOptions& options)
    : settings(Settings::load(options.settings_file)),
      launcher(options.program, options.view_only),
      rings(options.rings.value(0, settings.ring),
            options.rings.isEmpty() && settings.tiles.isEmpty() && !options.demo && !options.site),
      cameras(settings, launcher, rings, QFileInfo(options.settings_file).path() + "/regions"),
      settings_file_(options.settings_file) {
  // A slow disk must not hold up other background work.
  QThreadPool::globalInstance()->setMaxThreadCount(8);
  connect_notices();
  connect(&rings, &Rings::updated, this, [this] { consumers.show(rings.front()); });
  connect(&controls, &Controls::recordings_changed, &recordings, &Recordings::refresh);
  connect(&cameras, &Cameras::site_opened, this,
          [this] { recordings.set_folder(settings.folder); });
  connect(&cameras, &Cameras::made, this, [this](Camera& camera) {
    listen_to(camera.screen);
    connect(&camera, &Camera::noticed, &events, &EventLog::add);
    connect(&camera.screen.preview, &Preview::picture_changed, this, [this, &camera](bool fresh) {
      if (fresh && camera.screen.preview.mode() == Preview::Mode::live) time_picture(camera);
    });
  });
  try {
    choose_cameras(options);
  } catch (const Error& error) {
    log(ring::Severity::warning, qt_text(error.what()));
  }

  connect(&ticker_, &QTimer::timeout, &rings, &Rings::poll);
  ticker_.start(std::chrono::milliseconds(200));
  connect(&housekeeper_, &QTimer::timeout, this, &Session::housekeep);
  housekeeper_.start(std::chrono::seconds(2));
  recordings.set_folder(settings.folder);
  if (!options.recording.isEmpty()) {
    QTimer::singleShot(0, this, [this, path = options.recording] { Q_EMIT review_asked(path); });
  }
}

void Session::choose_cameras(const SessionOptions& options) {
  if (options.demo) {
    const QString shots = Settings::default_folder() + "/demo";
    cameras.open(demo_site(options.rings.value(0, "main"),
                           QFileInfo(settings_file_).path() + "/regions", shots),
                 true);
    settings.right_plot = "region";
    rings.bring_to_front(cameras.shown().back());
    connect(&rings, &Rings::surveyed, this, &Session::run_demo);
    return;
  }
  if (options.site) cameras.open(*options.site, true);
  if (!options.rings.isEmpty()) cameras.show(options.rings);
  if (options.site ||
      (options.rings.isEmpty() && settings.tiles.isEmpty() && settings.site.isEmpty()))
    return;
  if (options.rings.isEmpty() && !settings.tiles.isEmpty())
    cameras.show(QStringList(settings.tiles));
  // What the window has no control for is in the site file alone.
  if (const QString file = std::exchange(settings.site, {});
      !file.isEmpty() && options.rings.isEmpty()) {
    cameras.open(site::Site::skim(path_from(file)), false);
  }
}

void Session::run_demo() {
  // Rings that are running are somebody's, and no demo may arm them.
  for (const QString& name : cameras.shown()) {
    if (rings.status(name).exists) return;
  }
  log(ring::Severity::info,
      "a simulated discharge: its hot spot trips the limit after about ten seconds, and fires a "
      "shot");
  controls.perform(Action::start_all);
  auto* const arming = new QObject(this);
  connect(&rings, &Rings::updated, arming, [this, arming] {
    const bool filled = std::ranges::all_of(cameras.shown(), [this](const QString& name) {
      const RingStatus& ring = rings.status(name);
      return ring.rate > 0 && static_cast<double>(ring.published) > ring.rate * settings.pre;
    });
    if (!filled || !controls.why_no_limit_fires().isEmpty()) return;
    controls.perform(Action::arm);
    delete arming;
  });
}

void Session::open_site(const QString& file,
                        const std::function<void(const QString& error)>& done) {
  auto site = std::make_shared<site::Site>();
  in_background(
      this, [site, file] { *site = site::Site::load(path_from(file)); },
      [this, site, done](const QString& error) {
        try {
          if (error.isEmpty()) cameras.open(*site, true);
          done(error);
        } catch (const Error& refusal) {
          done(qt_text(refusal.what()));
        }
      });
}

void Session::save_site(const QString& file,
                        const std::function<void(const QString& error)>& done) {
  const site::Site site = cameras.as_site(file);
  in_background(
      this,
      [site, file] {
        const std::string text = site.to_toml();
        // A file that `up` would refuse is no use, and must not replace one that works.
        static_cast<void>(site::Site::parse(text, site.file, site::Checks::files_too));
        write_over_comments(file, QByteArray::fromStdString(text));
      },
      [this, site, done](const QString& error) {
        if (error.isEmpty()) cameras.note_saved(site);
        done(error);
      });
}

void Session::listen_to(Screen& screen) {
  const auto fail = [this](const QString& sentence) { log(ring::Severity::alarm, sentence); };
  connect(&screen.tools, &PictureTools::reported, this,
          [this](const QString& sentence) { log(ring::Severity::info, sentence); });
  connect(&screen.tools, &PictureTools::failed, this, fail);
  connect(&screen.preview, &Preview::failed, this, fail);
}

void Session::connect_notices() {
  connect(&rings, &Rings::noticed, &events, &EventLog::add);
  connect(&launcher, &Launcher::noticed, &events, &EventLog::add);
  connect(&exports, &ExportQueue::reported, this,
          [this](const QString& sentence) { log(ring::Severity::info, sentence); });
  connect(&recordings, &Recordings::concluded, this, [this](const RecordingSummary& recording) {
    log(recording.tone == Tone::good ? ring::Severity::info : ring::Severity::alarm,
        recording.title + ": " + recording.verdict);
  });
}

void Session::log(ring::Severity severity, const QString& text) {
  // Each text is a kind of its own, so that different faults are never folded into one.
  events.add({.severity = severity,
              .sender = "console",
              .kind = QString("note-%1").arg(qChecksum(text.toUtf8()), 4, 16, QChar('0')),
              .text = text});
}

void Session::choose_ring(const QString& name) {
  try {
    cameras.bring_to_front(name);
  } catch (const Error& error) {
    log(ring::Severity::warning, qt_text(error.what()));
  }
}

void Session::choose_folder(const QString& folder) {
  settings.folder = folder;
  recordings.set_folder(folder);
}

void Session::open_path(const QString& path) {
  if (recording::is_recording(path_from(path)) || launcher.view_only()) {
    Q_EMIT review_asked(path);
  } else {
    cameras.front().setup.choose_source(path);
    log(ring::Severity::info, path + " is the source for the next start");
  }
}

void Session::time_picture(const Camera& camera) {
  const std::optional<Picture>& picture = camera.screen.preview.picture();
  if (!picture || !cameras.shown().contains(camera.name) || !rings.status(camera.name).live) return;
  rings.timeline(camera.name)
      .add(Quantity::display_age, {}, timeline_now(),
           to_seconds(Clock::now() - picture->frame->acquired));
}

void Session::keep_aids_in_profile() {
  Setup& setup = cameras.front().setup;
  if (setup.profile() == nullptr) return;
  const QString name = qt_text(setup.profile()->name);
  setup.save_profile(
      name, cameras.front().screen.tools.keeper(*setup.profile()),
      [this, name](const QString& error) {
        log(error.isEmpty() ? ring::Severity::info : ring::Severity::alarm,
            error.isEmpty() ? "kept the viewing aids in the profile " + name : error);
      });
}

CommandLine Session::report_command(const QString& recording) {
  return CommandLine("verify").argument(recording).flag("--report", recording + ".html");
}

void Session::write_report(const QString& recording) {
  launcher.run(report_command(recording), {}, [this, recording](const Outcome& outcome) {
    if (!outcome.error.isEmpty()) return;
    log(outcome.status == 0 ? ring::Severity::info : ring::Severity::alarm,
        "verified " + recording + ": " + outcome.result["verdict"].toString());
    if (outcome.status != 0) known_damage().note(recording, outcome.result["verdict"].toString());
    Q_EMIT report_written(recording + ".html");
  });
}

void Session::save_file(const QString& what, const QString& path, const QByteArray& bytes) {
  save_file(what, path, [path, bytes] { write_file(path, bytes); });
}

void Session::save_file(const QString& what, const QString& path, std::function<void()> write) {
  in_background(this, std::move(write), [this, what, path](const QString& error) {
    log(error.isEmpty() ? ring::Severity::info : ring::Severity::alarm,
        error.isEmpty() ? "saved " + what + " as " + path : error);
  });
}

std::optional<DiskTime> Session::disk_time() {
  std::optional<DiskTime> first;
  double bytes_a_second = 0;
  for (const QString& name : cameras.chosen()) {
    const RingStatus& ring = rings.status(name);
    if (ring.remote_disk && (!first || ring.remote_disk->seconds < first->seconds))
      first = ring.remote_disk;
    // Each archiver reckons as if the disk were its own.
    const std::optional<double> own = ring.archive && cameras.shown().size() == 1
                                          ? ring.archive->disk_seconds_left
                                          : std::nullopt;
    if (own && (!first || *own < first->seconds)) first = {.seconds = *own};
    if (ring.live && ring.stream) {
      bytes_a_second += static_cast<double>(ring.stream->image.size()) *
                        (ring.stream->rate_hz > 0 ? ring.stream->rate_hz : ring.rate);
    } else if (const std::optional<Setup::Plan> plan = cameras.named(name).setup.plan()) {
      bytes_a_second += static_cast<double>(plan->image.size()) * plan->rate_hz;
    }
  }
  if (first) return first;
  const std::optional<std::uint64_t> free = recordings.free_bytes();
  if (!free || bytes_a_second <= 0) return std::nullopt;
  return DiskTime{.seconds = static_cast<double>(*free) / bytes_a_second};
}

QString Session::left_running() const {
  QStringList running;
  for (const RingStatus* ring : rings.all()) {
    QStringList names;
    if (ring->live) names << "grabber";
    for (const ConsumerStatus& consumer : ring->consumers) {
      if (consumer.alive && consumer.role != status::Role::console) names << consumer.name;
    }
    if (!names.isEmpty()) running << ring->name + " (" + names.join(", ") + ')';
  }
  if (exports.unfinished() > 0) running << "one export";
  return running.join(", ");
}

void Session::housekeep() {
  recordings.refresh();
  if (launcher.view_only() || saving_) return;
  Q_EMIT saving_settings();
  const QByteArray text = settings.text();
  if (std::exchange(saved_settings_, text) == text) return;
  saving_ = true;
  in_background(
      this, [file = settings_file_, text] { write_file(file, text); },
      [this](const QString& error) {
        saving_ = false;
        if (!error.isEmpty()) log(ring::Severity::warning, error);
      });
}

void Session::save_settings() {
  housekeeper_.stop();
  QThreadPool::globalInstance()->waitForDone();
  if (launcher.view_only()) return;
  Q_EMIT saving_settings();
  write_file(settings_file_, settings.text());
}

}  // namespace ringside::ui
