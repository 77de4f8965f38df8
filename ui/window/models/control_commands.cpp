#include "ui/cameras/models/cameras.hpp"
#include "ui/shots/models/recordings.hpp"
#include "ui/window/models/controls.hpp"

// The command line that stands for each of the operator's actions.
namespace ringside::ui {
namespace {

CommandLine on_rings(std::string_view verb, const QStringList& rings) {
  return CommandLine(verb).flag("--ring", rings.join(','));
}

/// Without those that say when a triggered shot begins and ends.
site::Settings untriggered(site::Settings flags) {
  for (const char* const flag : {"--pre", "--post", "--trigger", "--expect-frames", "--timeout",
                                 "--frames", "--duration", "--t0-offset"})
    flags.set(flag, {});
  return flags;
}

}  // namespace

std::vector<CommandLine> Controls::commands(Action action) const {
  switch (action) {
    case Action::check:
      return {check_command()};
    case Action::start:
      return {cameras_.front().start_command()};
    case Action::stop:
      return {on_rings("stop", {rings_.front().name})};
    case Action::start_sync:
      return {cameras_.front().sync_command()};
    case Action::start_all:
    case Action::stop_all:
      return commands_for_all(action == Action::start_all);
    case Action::record:
      return {record_command()};
    case Action::arm:
      return arm_commands();
    case Action::trigger: {
      QStringList armed;
      for (const RingStatus* ring : in_shot()) armed << ring->name;
      return {on_rings("trigger", armed.isEmpty() ? cameras_.chosen() : armed)};
    }
    case Action::stop_recording:
      return end_commands();
    case Action::save_last:
      break;
  }
  // A camera that has died still has its frames, and one that never ran must not cost the others
  // theirs.
  QStringList rings =
      chosen_where([](const RingStatus& ring) { return ring.exists && ring.published != 0; });
  if (rings.isEmpty()) rings = cameras_.chosen();
  return {
      shot_command("save", rings, rings.size() > 1 ? settings_.folder : recordings_.next_folder())
          .with(untriggered(cameras_.shot_flags()))
          .seconds("--last", settings_.save_last)};
}

QString Controls::commands_text(Action action) const {
  QStringList lines;
  for (const CommandLine& line : commands(action)) lines << line.text();
  return lines.join(" & ");
}

std::vector<CommandLine> Controls::commands_for_all(bool start) const {
  if (cameras_.match_site_file())
    return {CommandLine(start ? "up" : "down").argument(settings_.site)};
  std::vector<CommandLine> lines;
  for (const QString& name : cameras_.chosen()) {
    const RingStatus& ring = rings_.status(name);
    if (start && !ring.live) lines.push_back(cameras_.named(name).start_command());
    if (!start && ring.exists) lines.push_back(on_rings("stop", {name}));
  }
  return lines;
}

CommandLine Controls::record_command() const {
  const QStringList rings = cameras_.chosen();
  CommandLine line = rings.size() > 1 ? shot_command("arm", rings, settings_.folder)
                                            .toggle("--together")
                                            .flag("--trigger", "first-frame")
                                      : shot_command("archive", rings, recordings_.next_folder());
  if (settings_.duration > 0) line.seconds("--duration", settings_.duration);
  return line.with(untriggered(cameras_.shot_flags()));
}

std::vector<CommandLine> Controls::arm_commands() const {
  const QStringList rings = cameras_.chosen();
  const QStringList missing = left_out();
  if (missing.isEmpty() ? !settings_.rearm : !rearming()) {
    // `arm` replaces the archivers that are left of the shot.
    CommandLine line =
        shot_command("arm", rings, settings_.folder, armed_number()).with(cameras_.shot_flags());
    return {rings.size() > 1 ? line.toggle("--together") : line};
  }
  std::vector<CommandLine> lines;
  for (const QString& ring : missing.isEmpty() ? rings : missing) {
    CommandLine line = numbered("archive", {ring}, settings_.folder, {}).toggle("--rearm");
    if (rings.size() > 1) line.flag("--together", rings.join(','));
    lines.push_back(line.with(cameras_.shot_flags()));
  }
  return lines;
}

std::vector<CommandLine> Controls::end_commands() const {
  std::vector<CommandLine> lines;
  QStringList armed;
  for (const RingStatus* ring : in_shot()) {
    if (!ring->archive) continue;
    if (ring->is_armed()) armed << ring->name;
    if (ring->archive->state == status::ArchiveState::recording)
      lines.push_back(on_rings("stop", {ring->name}).flag("--consumer", ring->archive->name));
  }
  if (!armed.isEmpty()) lines.push_back(on_rings("disarm", armed));
  return lines;
}

CommandLine Controls::stop_command(const ConsumerStatus& consumer) const {
  const QString& ring = rings_.front().name;
  if (consumer.state == ConsumerState::armed) return on_rings("disarm", {ring});
  CommandLine line = on_rings("stop", {ring}).flag("--consumer", consumer.name);
  // Only an archiver has a reason to take long.
  return consumer.role == status::Role::archive ? line : line.seconds("--timeout", 3);
}

CommandLine Controls::force_command(const QString& ring, const QString& consumer) {
  return on_rings("stop", {ring})
      .flag("--consumer", consumer)
      .seconds("--timeout", 1)
      .toggle("--force");
}

CommandLine Controls::numbered(std::string_view verb, const QStringList& rings,
                               const QString& folder, std::optional<qint64> number) const {
  CommandLine line = on_rings(verb, rings).flag("--out", folder);
  line.number("--shot", static_cast<double>(number.value_or(recordings_.next_shot())));
  if (!settings_.shot_name.isEmpty()) line.flag("--meta", "name=" + settings_.shot_name);
  return line;
}

CommandLine Controls::shot_command(std::string_view verb, const QStringList& rings,
                                   const QString& folder, std::optional<qint64> number) const {
  return numbered(verb, rings, folder, number).flag("--note", number ? used_note_ : note_);
}

CommandLine Controls::check_command() const {
  CommandLine line("doctor");
  const RingStatus& ring = rings_.front();
  const Camera& camera = cameras_.front();
  const std::optional<Setup::Plan> plan = camera.setup.plan();
  if (ring.live) {
    line.flag("--ring", ring.name);
  } else {
    line.flag("--profile", camera.settings.profile);
    if (plan && camera.setup.source_is_file()) {
      line.flag("--size", QString("%1x%2").arg(plan->image.width).arg(plan->image.height));
      line.flag("--format", qt_text(to_string(plan->image.format))).number("--rate", plan->rate_hz);
    }
    if (camera.settings.slots > 0) line.number("--slots", camera.settings.slots);
  }
  line.flag("--out", settings_.folder).seconds("--pre", settings_.pre);
  return line.seconds("--duration", std::max(settings_.duration, settings_.pre + settings_.post));
}

}  // namespace ringside::ui
