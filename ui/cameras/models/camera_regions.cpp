// A camera's regions, from the drawing to their file and on to the sync that measures them.

#include <QDir>

#include "core/measure/regions_file.hpp"
#include "ui/cameras/models/camera.hpp"
#include "ui/shared/models/background.hpp"
#include "ui/shared/models/write_file.hpp"

namespace ringside::ui {
namespace {

bool is_regions_text(const QString& text) try {
  if (!text.isEmpty()) static_cast<void>(readings::outline_regions(text.toStdString(), {}));
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace

CommandLine Camera::measurer_command() const {
  // The deadline is the other sync's to watch.
  return CommandLine("sync")
      .flag("--ring", name)
      .flag("--name", own_measurer)
      .flag("--regions", settings.regions)
      .seconds("--deadline", 1);
}

void Camera::read_regions() {
  auto text = std::make_shared<QString>();
  in_background(
      this,
      [text, file = settings.regions] {
        if (!file.isEmpty()) *text = qt_text(measure::regions_text(path_from(file)));
      },
      [this, text, file = settings.regions](const QString& error) {
        if (file != settings.regions || ring_.measured || writing_) return;
        set_regions_problem(error);
        draft.load(known_text_ = *text, file);
      });
}

void Camera::write_regions(const QString& text) {
  if (launcher_.view_only()) return;
  to_write_ = text;
  if (std::exchange(writing_, true)) return;
  to_write_.reset();
  const QString file = settings.regions.isEmpty()
                           ? QDir(regions_folder_).filePath(name + ".regions.toml")
                           : settings.regions;
  auto theirs = std::make_shared<std::optional<QString>>();
  in_background(
      this,
      [file, text, theirs, known = known_text_, is_new = settings.regions.isEmpty()] {
        if (!is_new && QFileInfo::exists(file)) {
          const QString found = qt_text(measure::regions_text(path_from(file)));
          if (found != known || !is_regions_text(found)) *theirs = found;
        }
        if (!*theirs && !text.isEmpty()) write_over_comments(file, text.toUtf8());
      },
      [this, file, text, theirs](const QString& error) {
        writing_ = false;
        if (*theirs) {
          to_write_.reset();
          set_regions_problem(
              file + " was changed elsewhere, and is shown as it is now: make your change again");
          return draft.load(known_text_ = **theirs, file);
        }
        if (error.isEmpty()) known_text_ = text;
        if (error.isEmpty()) settings.regions = text.isEmpty() ? QString() : file;
        set_regions_problem(error);
        if (to_write_) {
          write_regions(QString(*to_write_));
        } else if (error.isEmpty()) {
          put_regions_in_force();
        }
      });
}

void Camera::put_regions_in_force() {
  if (!ring_.live || measurer_starting_) return;
  const auto tell = [this](const Outcome& outcome) { set_regions_problem(outcome.error); };
  if (!settings.regions.isEmpty() && ring_.measured) {
    launcher_.run(CommandLine("reload").flag("--ring", name), name, tell);
  } else if (!settings.regions.isEmpty()) {
    measurer_starting_ = true;
    launcher_.run(measurer_command(), name, [this, tell](const Outcome& outcome) {
      if (std::exchange(measurer_starting_, false)) tell(outcome);
    });
  } else if (ring_.measured && ring_.measured->measurer == own_measurer) {
    launcher_.run(CommandLine("stop").flag("--ring", name).flag("--consumer", own_measurer), name,
                  tell);
  } else if (ring_.measured) {
    set_regions_problem(ring_.measured->measurer +
                        " measures the last region until it is started again");
  }
}

void Camera::set_regions_problem(const QString& sentence) {
  regions_problem_ = sentence;
  Q_EMIT updated();
}

}  // namespace ringside::ui
