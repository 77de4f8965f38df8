// What the operator is asked first. A question stands only while its words are true.
#include <algorithm>

#include "ui/window/models/controls.hpp"

namespace ringside::ui {
namespace {

const ConsumerStatus* living(const RingStatus& ring, ring::ParticipantId id) {
  const auto found = std::ranges::find(ring.consumers, id, &ConsumerStatus::id);
  return found != ring.consumers.end() && found->alive ? &*found : nullptr;
}

/// `ringside stop` goes by name, so this warns of any others that would stop too.
QString namesakes(const RingStatus& ring, ring::ParticipantId id) {
  const ConsumerStatus* const one = living(ring, id);
  const auto count = std::ranges::count_if(ring.consumers, [one](const ConsumerStatus& other) {
    return one != nullptr && other.alive && other.name == one->name;
  });
  return count > 1 ? QString(" All %1 of that name will stop.").arg(count) : QString();
}

bool has_frames_at_stake(const RingStatus& ring) {
  return ring.exists && !ring.live && ring.tone == Tone::alarm;
}

}  // namespace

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

QString Controls::frames_at_stake(Action action) const {
  QStringList names;
  if (action == Action::start_all || action == Action::stop_all) {
    names = chosen_where(has_frames_at_stake);
  } else if ((action == Action::start || action == Action::stop) &&
             has_frames_at_stake(rings_.front())) {
    names << rings_.front().name;
  }
  if (names.isEmpty()) return {};
  return names.join(", ") +
         ": the ring still holds the last run's frames, which “Save last” can keep.";
}

bool Controls::stops_a_shot(Action action) const {
  return (action == Action::stop && rings_.front().archive) ||
         (action == Action::stop_all && !in_shot().empty());
}

QString Controls::way_to_end() const {
  if (rearming()) return "Stop taking shots";
  return std::ranges::all_of(in_shot(), &RingStatus::is_armed) ? "Disarm it" : "End the recording";
}

std::optional<Question> Controls::question_before(Action action) {
  const auto question = [this, action](const QString& yes, const QString& no,
                                       const std::function<QString()>& words) {
    return Question{.text = words(),
                    .answers = {{yes, [this, action] { execute(action); }}},
                    .refusal = no,
                    .restate = words,
                    .about = action};
  };
  const QString frames = frames_at_stake(action);
  if (stops_a_shot(action)) {
    const auto words = [this, action, frames]() -> QString {
      if (frames_at_stake(action) != frames) return {};
      const QString shot = shot_at_stake();
      return (shot.isEmpty() ? "The recording has ended."
                             : shot + " Stopping the source ends it.") +
             (frames.isEmpty() ? "" : ' ' + frames);
    };
    return question(action == Action::stop_all ? "Stop them all" : "Stop the source", "Keep going",
                    words);
  }
  if (action == Action::stop_recording) {
    const auto words = [this, archivers = archivers_in_shot(), yes = way_to_end()]() -> QString {
      if (archivers_in_shot() != archivers || way_to_end() != yes) return {};
      const RingStatus& first = *in_shot().at(0);
      return shot_at_stake() + (rearming() ? " It ends now, and no other will be armed." : "") +
             (first.archive ? namesakes(first, first.archive->id) : "");
    };
    return question(way_to_end(), "Keep going", words);
  }
  if (!frames.isEmpty()) {
    return question("Discard them", "Cancel", [this, action, frames] {
      return frames_at_stake(action) == frames && !stops_a_shot(action) ? frames : QString();
    });
  }
  const bool begins = action == Action::start || action == Action::start_all ||
                      action == Action::record || action == Action::arm;
  // These say nothing of a camera that dies meanwhile, whose frames their answer would discard.
  const auto warning = [&](const QString& text, const QString& yes) {
    return question(yes, "Cancel", [this, action, text] {
      return frames_at_stake(action).isEmpty() ? text : QString();
    });
  };
  if (begins && checklist_.state() == Checklist::State::no_go)
    return warning("The check says no-go: " + checklist_.first_reason() + '.', "Overrule it");
  if (const QString why = why_no_limit_fires();
      action == Action::arm && settings_.fire_on == "limit" && !why.isEmpty()) {
    return warning(sentence_case(why) +
                       " on the chosen cameras, so only Trigger would fire the shot. "
                       "Set or Reset a limit under Regions.",
                   "Arm anyway");
  }
  return std::nullopt;
}

void Controls::stop_consumer(const ConsumerStatus& consumer) {
  const auto stop = [this, line = stop_command(consumer), ring = rings_.front().name,
                     id = consumer.id] {
    launcher_.run(line, ring, [this, ring, id](const Outcome& outcome) {
      if (!outcome.error.isEmpty() && ring == rings_.front().name) offer_force(id);
    });
  };
  const QString others = namesakes(rings_.front(), consumer.id);
  if (consumer.role != status::Role::archive && others.isEmpty()) return stop();
  ask_about(consumer, {.text = consumer.name + " is " + state_text(consumer.state) + '.' + others,
                       .answers = {{"Stop it", stop}},
                       .refusal = "Keep going"});
}

void Controls::offer_force(ring::ParticipantId id) {
  const ConsumerStatus* const stuck = living(rings_.front(), id);
  if (stuck == nullptr) return;
  const auto force = [this, ring = rings_.front().name, name = stuck->name] {
    launcher_.run(force_command(ring, name), ring);
  };
  ask_about(*stuck,
            {.text = stuck->name + " has not ended. Forcing it loses whatever it has yet to write.",
             .answers = {{"Force it to end", force}},
             .refusal = "Wait"});
}

void Controls::ask_about(const ConsumerStatus& consumer, Question question) {
  // The answer goes by name, and must reach neither a successor nor a shot that has begun since.
  question.restate = [this, asked = consumer, armed = rings_.front().is_armed(),
                      text = question.text] {
    const bool moved_on = asked.role == status::Role::archive && rings_.front().is_armed() != armed;
    const ConsumerStatus* const now = living(rings_.front(), asked.id);
    return now != nullptr && now->pid == asked.pid && !moved_on ? text : QString();
  };
  ask(std::move(question));
}

void Controls::restate_question() {
  if (!question_ || !question_->restate) return;
  const QString text = question_->restate();
  if (text.isEmpty()) return answer(std::nullopt);
  if (std::exchange(question_->text, text) != text) Q_EMIT question_restated();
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
