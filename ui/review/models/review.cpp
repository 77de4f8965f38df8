#include "ui/review/models/review.hpp"

#include <QDir>
#include <QRegularExpression>
#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/recording/reader.hpp"
#include "ui/shared/models/background.hpp"
#include "ui/shots/models/known_damage.hpp"
#include "ui/shots/models/shot_summary.hpp"

namespace ringside::ui {

struct Review::Opened {
  std::vector<std::pair<QString, std::shared_ptr<const Reel>>> reels;
  TableModel::Cell verdict;
  QString folder;

  void read(const QString& path) {
    folder = path;
    std::error_code ignored;
    const auto shot = std::filesystem::is_directory(path_from(path), ignored)
                          ? RecordingSummary::read(path_from(path))
                          : nullptr;
    if (!shot) {
      const std::shared_ptr<const Reel> reel =
          reels.emplace_back(path, open_recording_feed(path)->reel()).second;
      verdict = {reel->title + ": " + reel->verdict};
      if (reel->is_recording) verdict.tone = reel->complete ? Tone::good : Tone::alarm;
      return;
    }
    for (const recording::ShotPart& part : shot->shot.parts) {
      if (part.verdict.frames == 0) continue;
      if (reels.size() == most_panes) throw too_many();
      reels.emplace_back(path_text(part.folder),
                         open_recording_feed(path_text(part.folder))->reel());
    }
    if (reels.empty())
      throw bad_input("{} has no frame to show: {}", shot->title.toStdString(),
                      shot->verdict.toStdString());
    const QString name =
        shot->shot.number ? shot_text(static_cast<qint64>(*shot->shot.number)) : shot->title;
    verdict = {sentence_case(name) + ": " + shot->verdict, shot->tone};
  }

  static Error too_many() {
    return bad_input("a review holds {} pictures at most: close some, or open one camera's folder",
                     most_panes);
  }
};

Review::Review(Launcher& launcher) : launcher_(launcher) {
  connect(&known_damage(), &KnownDamage::found, this, &Review::overrule);
}

void Review::open(const QString& path, bool beside, const std::function<void()>& then) {
  auto opened = std::make_shared<Opened>();
  if (!beside) ++openings_;
  in_background(
      this, [opened, path] { opened->read(QDir::cleanPath(QFileInfo(path).absoluteFilePath())); },
      [this, opened, beside, then, mine = openings_](const QString& error) {
        if (mine != openings_) return;
        if (!error.isEmpty()) return refused(error);
        if (beside && panes_.size() + opened->reels.size() > most_panes)
          return refused(qt_text(Opened::too_many().what()));
        if (!beside) close_within({});
        add(*opened);
        if (then) then();
      });
}

void Review::add(const Opened& opened) {
  for (const auto& [path, reel] : opened.reels) {
    Pane& pane = *panes_.emplace_back(std::make_unique<Pane>(launcher_, path, reel));
    verdicts_[&pane] = opened.verdict;
    // A pane goes to its own trigger when it opens, and must then come back to the clock.
    const auto follow = [this, &pane] {
      if (&pane != front_) return align(pane);
      for (const auto& other : panes_) align(*other);
      Q_EMIT moved();
    };
    connect(&pane.screen.preview, &Preview::picture_changed, &pane, [follow](bool fresh) {
      if (fresh) follow();
    });
    connect(&pane.screen.preview, &Preview::picture_changed, &pane,
            [this, &pane, folder = opened.folder] {
              const std::optional<Picture>& picture = pane.screen.preview.picture();
              if (picture && picture->frame->corrupt && verdicts_[&pane].tone == Tone::good)
                known_damage().note(folder,
                                    "damaged: a frame fails its checksum, and Report tells which");
            });
    connect(&pane.screen.preview, &Preview::failed, this, &Review::refused);
    connect(&pane, &Pane::changed, &pane, follow);
    connect(&pane, &Pane::changed, this, &Review::pane_changed);
    if (front_ == nullptr) front_ = &pane;
    Q_EMIT added(pane);
  }
  Q_EMIT changed();
}

void Review::overrule(const QString& folder, const QString& verdict) {
  for (const auto& pane : panes_) {
    if (pane->lies_within(folder))
      verdicts_[pane.get()] = {sentence_case(pane->reel->title) + ": " + verdict, Tone::alarm};
  }
  Q_EMIT verdict_changed();
}

void Review::align(Pane& pane) {
  const std::optional<double> time = front_ != nullptr ? front_->time() : std::nullopt;
  if (&pane == front_ || !time || !pane.times()) return;
  if (pane.timed() == front_->timed()) return pane.go_to(*time);
  // With no clock in common, they go frame for frame.
  pane.screen.preview.seek(nearest(*front_->times(), *time));
}

void Review::remove_if(const std::function<bool(const Pane&)>& leaves) {
  std::vector<std::unique_ptr<Pane>> left;
  for (auto& pane : panes_) {
    if (!leaves(*pane)) continue;
    if (pane.get() == front_) front_ = nullptr;
    verdicts_.erase(pane.get());
    left.push_back(std::move(pane));
  }
  std::erase(panes_, nullptr);
  if (front_ == nullptr && !panes_.empty()) (front_ = panes_.front().get())->lead();
  if (!left.empty()) Q_EMIT changed();
}

void Review::close(const Pane& pane) {
  remove_if([&pane](const Pane& each) { return &each == &pane; });
}

void Review::close_within(const QString& folder) {
  remove_if([&folder](const Pane& pane) { return pane.lies_within(folder); });
}

void Review::bring_to_front(Pane& pane) {
  if (&pane == front_) return;
  front_->screen.preview.play(false);
  front_ = &pane;
  pane.lead();
  for (const auto& other : panes_) align(*other);
  Q_EMIT changed();
}

void Review::go_to(const QString& typed) {
  if (front_ == nullptr) return;
  static const QRegularExpression frame(R"(^(\d+|\d{1,3}(,\d{3})+)$)");
  QString text = typed.trimmed().replace("−", "-");
  Preview& preview = front_->screen.preview;
  preview.play(false);
  if (frame.match(text).hasMatch()) {
    const std::uint64_t position = parse_count(text.remove(',').toStdString());
    if (position >= preview.extent().end)
      throw bad_input("there is no frame {}: the last is {}", position, front_->reel->frames - 1);
    return preview.seek(position);
  }
  double time = 0;
  try {
    time = to_seconds(parse_duration((text.startsWith('+') ? text.mid(1) : text).toStdString()));
  } catch (const Error&) {
    throw bad_input("{} is neither a frame nor a time: write 120, or -2.5 ms",
                    in_quotes(typed.toStdString()));
  }
  const auto& times = front_->times();
  if (!times)
    throw bad_input("the frames' times are still being read: try again, or give a frame's number");
  if (!front_->timed()) throw bad_input("these frames have no times: give a frame's number");
  if (time < times->front() - 1e-6 || time > times->back() + 1e-6) {
    throw bad_input("there is no frame at that time: they run from {} to {}",
                    format_duration(from_seconds(times->front())),
                    format_duration(from_seconds(times->back())));
  }
  preview.seek(nearest(*times, time));
}

TableModel::Cell Review::verdict() const {
  return front_ != nullptr ? verdicts_.at(front_) : TableModel::Cell();
}

}  // namespace ringside::ui
