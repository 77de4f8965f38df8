#include "ui/window/models/controls.hpp"

#include <QTimer>
#include <algorithm>

#include "ui/cameras/models/cameras.hpp"
#include "ui/shots/models/recordings.hpp"

namespace ringside::ui {
namespace {

/// `ringside stop` goes by name, so this warns of any others that would stop too.
QString namesakes(const RingStatus& ring, ring::ParticipantId id) {
  const auto one = std::find_if(ring.consumers.begin(), ring.consumers.end(),
                                [id](const auto& consumer) { return consumer.id == id; });
  const auto count =
      std::count_if(ring.consumers.begin(), ring.consumers.end(), [&](const auto& other) {
        return one != ring.consumers.end() && other.alive && other.name == one->name;
      });
  return count > 1 ? QString(" All %1 of that name will stop.").arg(count) : QString();
}

bool share_a_shot(const ArchiverAtWork& one, const ArchiverAtWork& other) {
  if (one.together || other.together)
    return one.together && other.together && one.shots_folder() == other.shots_folder();
  return one.shot && one.shot == other.shot &&
         one.folder.parent_path() == other.folder.parent_path();
}

bool has_frames_at_stake(const RingStatus& ring) {
  return ring.exists && !ring.live && ring.tone == Tone::alarm;
}

/// For a question about one archiver, whose answer must not reach the next.
QString withdraw() { return {}; }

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

QString Controls::shot_at_stake() const {
  const std::vector<const RingStatus*> rings = in_shot();
  const std::optional<ArchiverAtWork>& archive =
      (rings.empty() ? rings_.front() : *rings.front()).archive;
  if (!archive) return {};
  return sentence_case(archive->shot ? shot_text(static_cast<qint64>(*archive->shot))
                                     : "the archiver") +
         " is " + qt_text(to_string(archive->state)) +
         (rings.size() > 1 ? QString(" on %1 cameras.").arg(rings.size()) : ".");
}

void Controls::perform(Action action) {
  if (!obstacle(action).isEmpty()) return;
  const RingStatus& ring = rings_.front();
  const auto confirm = [this, action](const QString& text, const QString& yes, const QString& no,
                                      const std::function<QString()>& restate = {}) {
    ask({.text = text,
         .answers = {{yes, [this, action] { execute(action); }}},
         .refusal = no,
         .restate = restate,
         .about = action});
  };
  const bool for_all = action == Action::start_all || action == Action::stop_all;
  const bool begins = action == Action::start || action == Action::start_all ||
                      action == Action::record || action == Action::arm;
  const bool frames_at_stake =
      for_all ? !chosen_where(has_frames_at_stake).isEmpty()
              : (action == Action::stop || action == Action::start) && has_frames_at_stake(ring);
  const std::vector<const RingStatus*> shot = in_shot();
  if ((action == Action::stop && ring.archive) || (action == Action::stop_all && !shot.empty())) {
    const auto stakes = [this] {
      const QString words = shot_at_stake();
      return words.isEmpty() ? QString("The recording has ended.")
                             : words + " Stopping the source ends it.";
    };
    confirm(stakes(), for_all ? "Stop them all" : "Stop the source", "Keep going", stakes);
  } else if (action == Action::stop_recording) {
    const RingStatus& first = *shot.at(0);
    confirm(shot_at_stake() + (first.archive ? namesakes(first, first.archive->id) : ""),
            std::ranges::all_of(shot, &RingStatus::is_armed) ? "Disarm it" : "End the recording",
            "Keep going", withdraw);
  } else if (frames_at_stake) {
    confirm((for_all ? chosen_where(has_frames_at_stake).join(", ") : ring.name) +
                ": the ring still holds the last run's frames, which “Save last” can keep.",
            "Discard them", "Cancel");
  } else if (begins && checklist_.state() == Checklist::State::no_go) {
    confirm("The check says no-go: " + checklist_.first_reason() + '.', "Overrule it", "Cancel");
  } else if (const QString why = why_no_limit_fires();
             action == Action::arm && settings_.fire_on == "limit" && !why.isEmpty()) {
    confirm(sentence_case(why) +
                " on the chosen cameras, so only Trigger would fire the shot. "
                "Set or Reset a limit under Regions.",
            "Arm anyway", "Cancel");
  } else {
    execute(action);
  }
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

  std::vector<ring::ParticipantId> archivers;
  for (const RingStatus* each : in_shot()) {
    if (each->archive) archivers.push_back(each->archive->id);
  }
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
  const bool other_archivers = std::exchange(archivers_, archivers) != archivers;
  // An offer to disarm must not stand once it would cut a recording short.
  const bool armed = std::ranges::all_of(in_shot(), &RingStatus::is_armed);
  if (std::exchange(was_armed_, armed) != armed || other_archivers) restate_question();
  if (other_archivers) Q_EMIT recordings_changed();

  const Checklist::State state = checklist_.state();
  if ((state == Checklist::State::go || state == Checklist::State::no_go) &&
      checked_ != check_command().words()) {
    checklist_.clear();
  }
  Q_EMIT changed();
}

void Controls::restate_question() {
  if (!question_ || !question_->restate) return;
  question_->text = question_->restate();
  if (question_->text.isEmpty()) {
    answer(std::nullopt);
  } else {
    Q_EMIT question_restated();
  }
}

void Controls::stop_consumer(const ConsumerStatus& consumer) {
  const auto stop = [this, line = stop_command(consumer), ring = rings_.front().name,
                     name = consumer.name] {
    launcher_.run(line, ring, [this, ring, name](const Outcome& outcome) {
      if (!outcome.error.isEmpty()) force_to_end(ring, name);
    });
  };
  const QString others = namesakes(rings_.front(), consumer.id);
  if (consumer.role == status::Role::archive || !others.isEmpty()) {
    ask({.text = consumer.name + " is " + state_text(consumer.state) + '.' + others,
         .answers = {{"Stop it", stop}},
         .refusal = "Keep going",
         .restate = consumer.role == status::Role::archive ? withdraw : nullptr});
  } else {
    stop();
  }
}

void Controls::force_to_end(const QString& ring, const QString& consumer) {
  const auto& rows = rings_.front().consumers;
  const bool stuck = ring == rings_.front().name && std::ranges::any_of(rows, [&](const auto& row) {
                       return row.alive && row.name == consumer;
                     });
  if (!stuck) return;
  ask({.text = consumer + " has not ended. Forcing it loses whatever it has yet to write.",
       .answers = {{"Force it to end",
                    [this, ring, consumer] {
                      launcher_.run(force_command(ring, consumer), ring);
                    }}},
       .refusal = "Wait"});
}

void Controls::ask(Question question) {
  question_ = std::move(question);
  Q_EMIT question_changed();
}

void Controls::answer(std::optional<std::size_t> index) {
  const std::optional<Question> asked = std::exchange(question_, std::nullopt);
  if (!asked) return;
  Q_EMIT question_changed();
  if (index) asked->answers.at(*index).act();
}

}  // namespace ringside::ui
