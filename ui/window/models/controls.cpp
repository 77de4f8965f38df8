#include "ui/window/models/controls.hpp"

#include <QTimer>
#include <algorithm>

#include "ui/cameras/models/cameras.hpp"
#include "ui/shots/models/recordings.hpp"

namespace ringside::ui {
namespace {

bool share_a_shot(const ArchiverAtWork& one, const ArchiverAtWork& other) {
  if (one.together || other.together)
    return one.together && other.together && one.shots_folder() == other.shots_folder();
  return one.shot && one.shot == other.shot &&
         one.folder.parent_path() == other.folder.parent_path();
}

}  // namespace

Controls::Controls(Settings& settings, Launcher& launcher, Rings& rings, Cameras& cameras,
                   Recordings& recordings)
    : settings_(settings),
      launcher_(launcher),
      rings_(rings),
      cameras_(cameras),
      recordings_(recordings) {
  connect(&rings, &Rings::updated, this, &Controls::follow_ring);
  connect(&recordings, &Recordings::concluded, this, [this](const RecordingSummary& shot) {
    if (shot.shot.bytes != 0) add_late_note(shot.folder);
  });
  connect(&rings, &Rings::front_changed, this, [this] {
    // A shot's actions are not the front ring's, and stay under way among several cameras.
    const bool same_ring = std::exchange(front_, rings_.front().name) == rings_.front().name;
    if (same_ring || cameras_.shown().size() == 1) under_way_.clear();
    for (const Action own : {Action::stop, Action::start_sync}) under_way_.erase(own);
    answer(std::nullopt);
  });
}

QString Controls::obstacle(Action action) const {
  const RingStatus& ring = rings_.front();
  if (launcher_.view_only()) return "This console is view-only.";
  if (under_way_.contains(action)) return "It is under way.";
  switch (action) {
    case Action::check:
      if (checklist_.state() == Checklist::State::checking) return "It is under way.";
      if (!ring.live && !cameras_.front().setup.plan())
        return "Choose a profile, or start the source first.";
      return ring.archive ? "Measuring the disk would disturb the recording." : "";
    case Action::start:
      if (!starting(ring.name).isEmpty()) return "It is starting.";
      return ring.live ? "This ring is running." : "";
    case Action::stop:
      return ring.exists || !starting(ring.name).isEmpty() ? "" : "Nothing is running.";
    case Action::start_all:
      return starts_.empty() &&
                     !chosen_where([](const RingStatus& each) { return !each.live; }).isEmpty()
                 ? ""
                 : "All the chosen cameras are running or starting.";
    case Action::stop_all:
      return chosen_where([](const RingStatus& each) { return each.exists; }).isEmpty()
                 ? "Nothing is running."
                 : "";
    case Action::start_sync:
      if (!ring.live) return "Start the source first.";
      return cameras_.front().has_every_sync() ? "Sync is running." : "";
    case Action::trigger:
      return std::ranges::any_of(in_shot(), &RingStatus::is_armed) ? "" : "Arm first.";
    case Action::stop_recording:
      return end_commands().empty() ? "Nothing is being recorded." : "";
    default:
      return shot_obstacle(action);
  }
}

QStringList Controls::chosen_where(bool (*holds)(const RingStatus&)) const {
  QStringList names = cameras_.chosen();
  names.removeIf([&](const QString& name) { return !holds(rings_.status(name)); });
  return names;
}

std::vector<const RingStatus*> Controls::in_shot() const {
  std::vector<const RingStatus*> rings = rings_.all();
  const QStringList chosen = cameras_.chosen();
  std::erase_if(rings, [&](const RingStatus* ring) {
    return !ring->archive || std::ranges::none_of(chosen, [&](const QString& name) {
      const std::optional<ArchiverAtWork>& own = rings_.status(name).archive;
      return own && (name == ring->name || share_a_shot(*own, *ring->archive));
    });
  });
  return rings;
}

std::vector<ring::ParticipantId> Controls::archivers_in_shot() const {
  std::vector<ring::ParticipantId> archivers;
  for (const RingStatus* each : in_shot()) {
    if (each->archive) archivers.push_back(each->archive->id);
  }
  return archivers;
}

QString Controls::shot_obstacle(Action action) const {
  if (!recordings_.known()) return "The folder is being read.";
  if (cameras_.chosen().isEmpty()) return "Choose a camera first, by the box on its tile.";
  if (action == Action::save_last) {
    return chosen_where([](const RingStatus& ring) {
             return ring.exists && ring.published != 0;
           }).isEmpty()
               ? "The ring holds no frames."
               : "";
  }
  const QStringList stopped = chosen_where([](const RingStatus& ring) { return !ring.live; });
  if (!stopped.isEmpty()) {
    return cameras_.shown().size() == 1 ? "Start the source first."
                                        : "Not running: " + stopped.join(", ") +
                                              ". Start each, or clear the box on its tile.";
  }
  const bool busy = under_way_.contains(Action::record) || under_way_.contains(Action::arm);
  const bool can_join = action == Action::arm && !left_out().isEmpty() &&
                        std::ranges::all_of(in_shot(), &RingStatus::is_armed);
  return (!in_shot().empty() && !can_join) || busy ? "A recording is under way." : "";
}

QStringList Controls::left_out() const {
  if (std::ranges::none_of(in_shot(), &RingStatus::is_armed)) return {};
  return chosen_where([](const RingStatus& ring) { return !ring.archive; });
}

QString Controls::why_no_limit_fires() const {
  QString why = "no limit is watched";
  for (const QString& name : cameras_.chosen()) {
    const RingStatus& ring = rings_.status(name);
    // A camera that waits for its own trigger has no frames to be watched in yet.
    if (!ring.live || !ring.lagging_measurer.isEmpty()) continue;
    for (const auto& each : ring.limit_states) {
      if (!each.tripped) return {};
      why = "every limit is tripped already";
    }
  }
  return why;
}

QString Controls::starting(const QString& ring) const {
  const auto start = starts_.find(ring);
  return start == starts_.end() || start->second.live_since ? QString() : start->second.doing;
}

void Controls::perform(Action action) {
  if (!obstacle(action).isEmpty()) return;
  if (std::optional<Question> question = question_before(action)) return ask(*std::move(question));
  execute(action);
}

void Controls::execute(Action action) {
  if (!obstacle(action).isEmpty()) return;
  const QString front = rings_.front().name;
  if (action == Action::start) {
    start(front);
  } else if (action == Action::start_all && !cameras_.match_site_file()) {
    for (const QString& name : chosen_where([](const RingStatus& ring) { return !ring.live; }))
      start(name);
  } else if (action == Action::check) {
    check();
  } else if (action == Action::stop && !starting(front).isEmpty()) {
    starts_[front].grabber->cancel();
  } else {
    const bool makes_shot =
        action == Action::record || action == Action::arm || action == Action::save_last;
    if (action == Action::arm && settings_.rearm)
      recordings_.set_next_shot(std::max(recordings_.next_shot(), recordings_.after_highest()));
    joining_ = !left_out().isEmpty() && action == Action::arm;
    if (makes_shot) shot_asked_for_ = recordings_.next_shot();
    const std::optional<qint64> unfired =
        action == Action::stop_recording ? armed_number() : std::nullopt;
    under_way_.insert(action);
    const bool about_front = action <= Action::start_sync || cameras_.shown().size() == 1;
    for (const CommandLine& line : commands(action)) {
      launcher_.run(line, about_front ? front : QString(),
                    [this, action, makes_shot, unfired, arms = line.verb() == "arm",
                     shot = shot_asked_for_](const Outcome& outcome) {
                      const bool done = outcome.error.isEmpty();
                      if (makes_shot && done && shot == shot_asked_for_) use_shot();
                      if (done && unfired && recordings_.next_shot() == *unfired + 1)
                        recordings_.set_next_shot(*unfired);
                      // An armed archiver is a process of its own, which the ring shows a moment
                      // later.
                      QTimer::singleShot(arms && done ? 1000 : 0, this,
                                         [this, action] { under_way_.erase(action); });
                      Q_EMIT recordings_changed();
                      Q_EMIT changed();
                    });
    }
  }
  Q_EMIT changed();
}

void Controls::use_shot() {
  const std::optional<qint64> shot = std::exchange(shot_asked_for_, std::nullopt);
  if (!shot) return;
  if (rearming() || joining_) return;
  if (recordings_.next_shot() == *shot) recordings_.set_next_shot(*shot + 1);
  use_note();
}

bool Controls::rearming() const {
  return std::ranges::any_of(
      in_shot(), [](const RingStatus* ring) { return ring->archive && ring->archive->rearms; });
}

void Controls::use_note() {
  used_note_ = std::exchange(note_, {});
  note_is_late_ = false;
  Q_EMIT note_used();
}

void Controls::add_late_note(const QString& folder) {
  if (!note_is_late_ || note_.isEmpty()) return;
  launcher_.run(CommandLine("annotate").argument(folder).flag("--note", note_), {},
                [this](const Outcome& /*outcome*/) { Q_EMIT recordings_changed(); });
  use_note();
}

std::optional<qint64> Controls::armed_number() const {
  const std::vector<const RingStatus*> rings = in_shot();
  if (rings.empty() || !std::ranges::all_of(rings, &RingStatus::is_armed)) return std::nullopt;
  const std::optional<ArchiverAtWork>& archive = rings.front()->archive;
  return archive && !archive->rearms ? std::optional<qint64>(archive->shot) : std::nullopt;
}

void Controls::start(const QString& ring) {
  Camera& camera = cameras_.named(ring);
  camera.note_start();
  Job* const job = launcher_.run(camera.start_command(), ring);
  starts_[ring] = {.grabber = job};
  const auto is_current = [this, ring, job] {
    return starts_.contains(ring) && starts_[ring].grabber == job;
  };
  connect(job, &Job::progressed, this, [this, ring, is_current](const QString& what, int percent) {
    if (is_current()) starts_[ring].doing = what + QString(" %1%").arg(percent);
    Q_EMIT changed();
  });
  connect(job, &Job::finished, this, [this, ring, is_current] {
    if (is_current()) starts_.erase(ring);
    Q_EMIT changed();
  });
}

void Controls::follow_starts() {
  for (const RingStatus* ring : rings_.all()) {
    const auto start = starts_.find(ring->name);
    if (start == starts_.end() || !ring->live) continue;
    const Clock::time_point since = start->second.live_since.value_or(Clock::now());
    start->second.live_since = since;
    // The run is what was checked, so the verdict holds for it.
    checked_ = check_command().words();
    // A site's own sync follows from run to run, and needs a moment to find this one.
    const Camera& camera = cameras_.named(ring->name);
    if (!settings_.site.isEmpty() && !camera.has_sync() &&
        Clock::now() - since < std::chrono::seconds(1))
      continue;
    starts_.erase(start);
    if (camera.settings.with_sync && !camera.has_sync())
      launcher_.run(camera.sync_command(), ring->name);
  }
}

void Controls::check() {
  checked_ = check_command().words();
  checklist_.begin();
  launcher_.run(check_command(), rings_.front().name,
                [this](const Outcome& outcome) { checklist_.show(outcome.result); });
}

void Controls::follow_ring() {
  follow_starts();
  const RingStatus& ring = rings_.front();
  if (cameras_.front().has_every_sync()) under_way_.erase(Action::start_sync);

  const std::vector<ring::ParticipantId> archivers = archivers_in_shot();
  if (!archivers.empty() && archivers != archivers_) {
    // Those that were started elsewhere number their shots from the folder.
    if (archivers_.empty() && !shot_asked_for_ && rearming() && recordings_.known())
      recordings_.set_next_shot(recordings_.after_highest());
    use_shot();
  }
  if (!archivers.empty() && !shot_asked_for_) note_is_late_ = !note_.isEmpty();
  if (archivers.empty() && !archivers_.empty() && !under_way_.contains(Action::arm))
    used_note_.clear();
  if (!archivers.empty()) under_way_.erase(Action::record);
  if ((!archivers.empty() && left_out().isEmpty()) || !ring.live) under_way_.erase(Action::arm);
  if (std::exchange(archivers_, archivers) != archivers) Q_EMIT recordings_changed();
  restate_question();

  const Checklist::State state = checklist_.state();
  if ((state == Checklist::State::go || state == Checklist::State::no_go) &&
      checked_ != check_command().words()) {
    checklist_.clear();
  }
  Q_EMIT changed();
}

}  // namespace ringside::ui
