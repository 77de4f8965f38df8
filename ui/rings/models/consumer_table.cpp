#include "ui/rings/models/consumer_table.hpp"

namespace ringside::ui {

ConsumerTable::ConsumerTable()
    : TableModel(
          {{"Name", false, "As “ringside status” lists it"},
           {"State", false, "Anything but ok, armed or recording needs a look"},
           {"Delivery", false,
            "ordered: every frame, and told of any it missed; holding: the source waits for it; "
            "latest: only the newest"},
           {"Wait", false, "How it waits for the next frame"},
           {"Lag", true, "Frames published that it has yet to read"},
           {"Missed", true, "Frames overwritten before it read them"},
           {"p99", true, "99% of the last second's frames reached it within this time"},
           {"CPU", true, "Of one core, over the last second"}}) {}

void ConsumerTable::show(const RingStatus& ring) {
  std::vector<ConsumerStatus> fresh = ring.consumers;
  // One that left with nothing to report only crowds the others.
  std::erase_if(fresh, [](const ConsumerStatus& consumer) {
    return !consumer.alive && consumer.tone == Tone::quiet &&
           (consumer.missed == 0 || consumer.delivery == Delivery::latest);
  });
  std::ranges::stable_partition(
      fresh, [](const ConsumerStatus& row) { return row.role != status::Role::console; });
  std::ranges::stable_partition(fresh,
                                [](const ConsumerStatus& row) { return row.alive || row.remote; });
  replace_rows(consumers_, std::move(fresh),
               [](const auto& one, const auto& other) { return one.id == other.id; });
}

TableModel::Cell ConsumerTable::cell(int row, int column) const {
  const ConsumerStatus& consumer = at(row);
  const QString unknown = "–";
  switch (column) {
    case name:
      return {.text = consumer.name, .tip = consumer.name + QString(", pid %1").arg(consumer.pid)};
    case state:
      return {.text = state_text(consumer.state),
              .tone = consumer.tone,
              .tip = consumer.state == ConsumerState::late
                         ? "Some frames were checked after their deadline. None is lost by that."
                         : ""};
    case delivery:
      return {.text = qt_text(to_string(consumer.delivery))};
    case wait:
      if (consumer.remote) return {.text = "remote"};
      return {.text = consumer.role == status::Role::console ? "polls"
                                                             : qt_text(to_string(consumer.wait))};
    case lag:
      return {.text = consumer.alive || consumer.remote ? count_text(consumer.lag) : unknown};
    case missed:
      return {.text = count_text(consumer.missed)};
    case p99:
      return {.text = consumer.p99 ? seconds_text(*consumer.p99) : unknown};
    default:
      return {.text = consumer.cpu ? percent_text(*consumer.cpu) : unknown};
  }
}

}  // namespace ringside::ui
