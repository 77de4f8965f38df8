#include "ui/shots/models/shot_summary.hpp"

#include <QDateTime>
#include <QFileInfo>
#include <QStringList>
#include <algorithm>

#include "core/base/units.hpp"
#include "core/recording/reader.hpp"
#include "ui/shots/models/known_damage.hpp"

namespace ringside::ui {
namespace {

double length_of(const recording::ShotPart& part) try {
  if (part.verdict.frames == 0) return 0;
  const recording::Reader reader(part.folder);
  if (reader.frame_count() == 0) return 0;
  const recording::FrameRecord first = reader.frame(0);
  const recording::FrameRecord last = reader.frame(reader.frame_count() - 1);
  return first.known && last.known ? to_seconds(last.shot_time - first.shot_time) : 0;
} catch (const Error&) {
  return 0;  // Its verdict says why.
}

/// A shot's folder is made at its trigger, a moment before its cameras' recordings.
bool awaits_a_camera(const shot::ListedShot& shot) {
  std::error_code gone;
  const auto age =
      std::chrono::file_clock::now() - std::filesystem::last_write_time(shot.folder, gone);
  const bool just_made = !gone && std::chrono::abs(age) < std::chrono::seconds(5);
  return just_made && std::ranges::any_of(shot.parts, [&shot](const recording::ShotPart& part) {
           return part.folder != shot.folder &&
                  part.verdict.outcome() == recording::Outcome::no_recording;
         });
}

}  // namespace

std::shared_ptr<const RecordingSummary> RecordingSummary::read(
    const std::filesystem::path& folder) {
  std::optional<shot::ListedShot> listed = shot::ListedShot::in(folder);
  if (!listed) return {};
  RecordingSummary made{.shot = std::move(*listed),
                        .folder = path_text(folder),
                        .title = path_text(folder.filename())};
  const shot::ListedShot& shot = made.shot;
  made.verdict =
      qt_text(shot.parts.front().folder == folder ? shot.parts.front().verdict.describe()
                                                  : recording::describe_shot(shot.parts));
  made.tone = shot.complete() ? Tone::good : Tone::alarm;
  if (shot.is_open()) {
    made.tone = Tone::recording;
  } else if (awaits_a_camera(shot)) {
    made.tone = Tone::recording;
    made.verdict = "being written, a camera has yet to begin";
  }
  if (const auto damage = known_damage().verdict_of(made.folder);
      damage && made.tone == Tone::good) {
    made.tone = Tone::alarm;
    made.verdict = *damage;
  }
  made.time = qt_text(shot.local_time());
  if (!shot.utc)
    made.made =
        std::chrono::milliseconds(QFileInfo(made.folder).lastModified().toMSecsSinceEpoch());

  QStringList cameras;
  for (const recording::ShotPart& part : shot.parts) {
    cameras << (part.folder == folder ? qt_text(part.ring.value_or(""))
                                      : path_text(part.folder.filename()));
    if (made.seconds == 0) made.seconds = length_of(part);
  }
  made.cameras = cameras.join(", ");
  QStringList notes;
  for (const std::string& note : shot.notes) notes << qt_text(note).simplified();
  made.note = notes.join("; ");
  if (const auto name = shot.metadata.find("name"); name != shot.metadata.end()) {
    made.note = qt_text(name->second) + (notes.isEmpty() ? "" : ": ") + made.note;
  }
  QStringList words{made.title, made.verdict, made.cameras, made.note};
  for (const auto& [key, value] : shot.metadata) words << qt_text(value);
  made.words = words.join('\n').toLower();
  return std::make_shared<const RecordingSummary>(std::move(made));
}

}  // namespace ringside::ui
