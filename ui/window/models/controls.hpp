#pragma once

#include <QObject>
#include <QPointer>
#include <map>
#include <set>

#include "ui/setup/models/checklist.hpp"
#include "ui/shared/models/launcher.hpp"

namespace ringside::ui {

class Cameras;
class Recordings;
class Rings;
struct Settings;

enum class Action : std::uint8_t {
  check,
  start,
  stop,
  start_sync,
  start_all,
  stop_all,
  record,
  arm,
  trigger,
  stop_recording,
  save_last,
};

/// Something that the operator must say twice. It never blocks anything while it waits.
struct Question {
  struct Answer {
    QString label;
    std::function<void()> act;
  };
  QString text;
  std::vector<Answer> answers;
  QString refusal = "Cancel";
  /// The text as things stand now. An empty one withdraws the question.
  std::function<QString()> restate{};
  std::optional<Action> about{};  ///< It is asked beside that one's button.
};

/// What the operator can do, to the camera in front or in a shot to all that are chosen: whether it
/// can be done now, which commands do it, and whether to ask first.
class Controls : public QObject {
  Q_OBJECT

 public:
  Controls(Settings& settings, Launcher& launcher, Rings& rings, Cameras& cameras,
           Recordings& recordings);

  /// Why the action cannot be taken now; empty if it can.
  [[nodiscard]] QString obstacle(Action action) const;
  [[nodiscard]] std::vector<CommandLine> commands(Action action) const;
  /// As one would type them.
  [[nodiscard]] QString commands_text(Action action) const;
  void perform(Action action);

  [[nodiscard]] CommandLine stop_command(const ConsumerStatus& consumer) const;
  [[nodiscard]] static CommandLine force_command(const QString& ring, const QString& consumer);
  /// Offers to force it, if it does not end in a few seconds.
  void stop_consumer(const ConsumerStatus& consumer);
  /// For the shot that is under way, or else the next.
  void set_note(const QString& note) { note_ = note; }

  /// What a start of that ring is doing; empty if there is none.
  [[nodiscard]] QString starting(const QString& ring) const;
  /// The chosen rings that have an archiver at work, and every other that is in a shot with one.
  [[nodiscard]] std::vector<const RingStatus*> in_shot() const;
  /// The chosen cameras that an armed shot lacks.
  [[nodiscard]] QStringList left_out() const;
  /// Empty if some limit of the chosen cameras can still trip.
  [[nodiscard]] QString why_no_limit_fires() const;
  [[nodiscard]] Checklist& checklist() { return checklist_; }

  [[nodiscard]] const std::optional<Question>& question() const { return question_; }
  void ask(Question question);
  /// Nothing refuses.
  void answer(std::optional<std::size_t> index);

 Q_SIGNALS:
  void changed();
  void question_changed();
  /// Only its text: the answers stay, as one of them may be half clicked.
  void question_restated();
  void note_used();
  /// A command that may have made or ended a recording is over.
  void recordings_changed();

 private:
  struct Start {
    QString doing = "starting the grabber";
    QPointer<Job> grabber{};
    std::optional<Clock::time_point> live_since{};
  };

  [[nodiscard]] QString shot_obstacle(Action action) const;
  [[nodiscard]] CommandLine check_command() const;
  [[nodiscard]] CommandLine shot_command(std::string_view verb, const QStringList& rings,
                                         const QString& folder,
                                         std::optional<qint64> number = {}) const;
  /// The same without the note.
  [[nodiscard]] CommandLine numbered(std::string_view verb, const QStringList& rings,
                                     const QString& folder, std::optional<qint64> number) const;
  [[nodiscard]] std::vector<CommandLine> arm_commands() const;
  [[nodiscard]] CommandLine record_command() const;
  [[nodiscard]] std::vector<CommandLine> end_commands() const;
  [[nodiscard]] std::vector<CommandLine> commands_for_all(bool start) const;
  [[nodiscard]] QStringList chosen_where(bool (*holds)(const RingStatus&)) const;
  [[nodiscard]] std::vector<ring::ParticipantId> archivers_in_shot() const;
  [[nodiscard]] bool rearming() const;
  /// Of a single shot that is armed on all its cameras.
  [[nodiscard]] std::optional<qint64> armed_number() const;
  void execute(Action action);
  void start(const QString& ring);
  void follow_starts();
  void use_shot();
  void use_note();
  void add_late_note(const QString& folder);
  void check();
  void follow_ring();

  [[nodiscard]] std::optional<Question> question_before(Action action);
  // Each of these two is a sentence, or empty if there is nothing to lose.
  [[nodiscard]] QString shot_at_stake() const;
  [[nodiscard]] QString frames_at_stake(Action action) const;
  [[nodiscard]] bool stops_a_shot(Action action) const;
  [[nodiscard]] QString way_to_end() const;
  void offer_force(ring::ParticipantId id);
  void ask_about(const ConsumerStatus& consumer, Question question);
  void restate_question();

  Settings& settings_;
  Launcher& launcher_;
  Rings& rings_;
  Cameras& cameras_;
  Recordings& recordings_;
  Checklist checklist_;
  std::vector<std::string> checked_;  ///< The command whose outcome the checklist shows.
  QString note_;
  QString used_note_;
  bool note_is_late_ = false;  ///< Its shot has begun without it, and gets it at the end.
  bool joining_ = false;       ///< The last Arm added cameras to a shot that had its number.
  std::map<QString, Start> starts_;
  std::optional<qint64> shot_asked_for_;  ///< It is used up only once it has been taken.
  std::set<Action> under_way_;            ///< Begun, but not yet to be seen in the ring.
  std::optional<Question> question_;
  std::vector<ring::ParticipantId> archivers_;
  QString front_;
};

}  // namespace ringside::ui
