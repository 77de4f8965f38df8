#pragma once

#include <QObject>
#include <QTimer>

#include "ui/alarms/models/event_log.hpp"
#include "ui/cameras/models/cameras.hpp"
#include "ui/rings/models/consumer_table.hpp"
#include "ui/rings/models/rings.hpp"
#include "ui/shots/models/export_queue.hpp"
#include "ui/shots/models/recordings.hpp"
#include "ui/window/models/controls.hpp"

namespace ringside::ui {

struct SessionOptions {
  QString program;  ///< The `ringside` to run.
  QString settings_file;
  QStringList rings{};  ///< Empty for the last ones used, or any that is running.
  std::optional<site::Site> site{};
  QString recording{};  ///< To review at once.
  bool demo = false;
  bool view_only = false;
};

/// Everything that one console knows, wired together. The views show it and add no logic.
class Session : public QObject {
  Q_OBJECT

 public:
  explicit Session(const SessionOptions& options);

  Settings settings;
  EventLog events{settings.acknowledged};
  Launcher launcher;
  Rings rings;
  ConsumerTable consumers;
  Recordings recordings;
  Cameras cameras;
  Controls controls{settings, launcher, rings, cameras, recordings};
  ExportQueue exports{launcher};

  /// Brings the ring of that name to the front, running or not. Logs a name that cannot be one.
  void choose_ring(const QString& name);
  /// These two work in the background, and `done` gets the sentence of a failure.
  void open_site(const QString& file, const std::function<void(const QString& error)>& done);
  void save_site(const QString& file, const std::function<void(const QString& error)>& done);
  /// Has what goes wrong with that picture, and what is saved of it, logged.
  void listen_to(Screen& screen);
  void choose_folder(const QString& folder);
  void keep_aids_in_profile();
  /// Verifies every byte and writes the shot report, beside the recording.
  void write_report(const QString& recording);
  [[nodiscard]] static CommandLine report_command(const QString& recording);
  /// Writes a file in the background and logs the outcome.
  void save_file(const QString& what, const QString& path, const QByteArray& bytes);
  void save_file(const QString& what, const QString& path, std::function<void()> write);
  /// Reviews a recording, and makes anything else the source.
  void open_path(const QString& path);
  void log(ring::Severity severity, const QString& text);

  /// Of the disks being recorded to, here or across a bridge, the first to fill; else this host's.
  [[nodiscard]] std::optional<DiskTime> disk_time();
  /// What goes on if the console closes now: "main (grabber, sync)". Empty if nothing does.
  [[nodiscard]] QString left_running() const;
  /// Writes the settings now, on this thread. For the end.
  void save_settings();

 Q_SIGNALS:
  /// Time to put the window's own state into `settings`.
  void saving_settings();
  /// A recording, a shot of several, or any file that can be replayed.
  void review_asked(const QString& path);
  void report_written(const QString& path);

 private:
  void connect_notices();
  void choose_cameras(const SessionOptions& options);
  void run_demo();
  void time_picture(const Camera& camera);
  void housekeep();

  QString settings_file_;
  QByteArray saved_settings_;
  bool saving_ = false;
  QTimer ticker_;
  QTimer housekeeper_;
};

}  // namespace ringside::ui
