#pragma once

#include <QObject>
#include <map>

#include "ui/plots/models/timeline.hpp"
#include "ui/rings/models/ring_watcher.hpp"

namespace ringside::ui {

/// Every ring of this host, one of them in front, each with its history.
class Rings : public QObject {
  Q_OBJECT

 public:
  /// With `join_any`, a running ring comes to the front if `front` turns out not to be running.
  Rings(const QString& front, bool join_any);

  /// Takes in what has been seen since the last call.
  void poll();
  void bring_to_front(const QString& name);
  /// These are known from now on, running or not.
  void keep(const QStringList& names);

  /// Of a ring that is kept, in front or there.
  [[nodiscard]] const RingStatus& status(const QString& name) const {
    return rings_.at(name).status;
  }
  [[nodiscard]] const RingStatus& front() const { return rings_.at(front_).status; }
  [[nodiscard]] Timeline& timeline() { return rings_.at(front_).timeline; }
  [[nodiscard]] Timeline& timeline(const QString& name) { return rings_.at(name).timeline; }
  /// In order of name, the front one too.
  [[nodiscard]] std::vector<const RingStatus*> all() const;

 Q_SIGNALS:
  /// Once, when the rings that were there at the start are known.
  void surveyed();
  void updated();
  /// Another ring, or another run of it, is in front.
  void front_changed();
  void noticed(const ringside::ui::Notice& notice);

 private:
  struct Entry {
    RingStatus status;
    Timeline timeline;
    std::map<QString, double> last_noticed;  ///< By kind.
  };

  void take_in(const RingStatus& status);
  void tell_some();
  void mark(const Notice& notice);
  void join_a_running_ring();

  QString front_;
  QStringList kept_;
  bool join_any_;
  bool surveyed_ = false;
  std::map<QString, Entry> rings_;
  std::deque<Notice> untold_;
  RingWatcher watcher_;
};

}  // namespace ringside::ui
