#include "ui/models/remote_host.hpp"

#include <QJsonArray>
#include <algorithm>

namespace ringside::ui {
namespace {

ConsumerStatus remote_row(const QJsonObject& consumer, const QString& host) {
  const auto count = [&consumer](const char* key) {
    return static_cast<std::uint64_t>(std::max<qint64>(consumer.value(key).toInteger(), 0));
  };
  ConsumerStatus row{.name = consumer.value("name").toString() + " @ " + host,
                     .role = remote_role,
                     .pid = consumer.value("pid").toInt(),
                     .alive = false,
                     .state = consumer.value("status").toObject().value("state").toString("ok"),
                     .lag = count("pending"),
                     .missed = count("missed")};
  // No consumer of this host has such a place.
  row.id = {.place = UINT32_MAX - (static_cast<std::uint32_t>(qHash(row.name)) / 2),
            .incarnation = static_cast<std::uint32_t>(row.pid)};
  for (const Delivery delivery : {Delivery::holding, Delivery::latest}) {
    if (consumer.value("delivery") == qt_text(to_string(delivery))) row.delivery = delivery;
  }
  if (consumer.value("died").toBool()) row.state = "died";
  if (row.state == "failed" || (row.state == "died" && row.delivery != Delivery::latest)) {
    row.tone = Tone::alarm;
  } else if (!consumer.value("alive").toBool()) {
    if (row.state != "done") row.state = "left";
    row.tone = row.state == "done" ? Tone::good : Tone::quiet;
  } else if (row.state == "armed") {
    row.tone = Tone::armed;
  } else if (row.state == "recording" || row.state == "flushing") {
    row.tone = Tone::recording;
  } else if (row.missed != 0) {
    row.tone = Tone::warning;
  }
  return row;
}

}  // namespace

void add_remote_host(const QJsonObject& producer, const RingStatus& last, RingStatus& status,
                     std::vector<Notice>& notices) {
  if (producer.value("role").toString() != "bridge" || !status.live) return;
  const QJsonObject remote = producer.value("remote").toObject();
  const QString host = remote.value("host").toString();
  const bool linked = producer.value("state").toString() != "reconnecting";
  const bool plain = status.state == "RUNNING";
  if (plain) status.detail = "from " + host + ", not recording";

  const QJsonArray consumers = remote.value("consumers").toArray();
  for (const auto& entry : consumers) {
    const QJsonObject record = entry.toObject().value("status").toObject();
    ConsumerStatus row = remote_row(entry.toObject(), host);
    const auto before = std::ranges::find(last.consumers, row.id, &ConsumerStatus::id);
    if (row.tone == Tone::alarm && (before == last.consumers.end() || before->tone != row.tone)) {
      const QString why = record.value("error").toString();
      notices.push_back({.severity = ring::Severity::alarm,
                         .ring = status.name,
                         .sender = row.name,
                         .kind = row.state,
                         .text = row.name + ' ' + row.state + (why.isEmpty() ? "" : ": " + why)});
    }
    if (plain && (row.tone == Tone::armed || row.tone == Tone::recording)) {
      const QJsonValue left = record.value("disk_seconds_left");
      status.detail = row.state + " on " + host +
                      (left.isDouble() ? ", disk for " + seconds_text(left.toDouble()) : "");
    }
    if (!linked && row.tone != Tone::alarm && row.tone != Tone::quiet) {
      row.state = "unknown";
      row.tone = Tone::warning;
    }
    status.consumers.push_back(std::move(row));
  }
  if (linked) return;
  status.state = "NO LINK";
  status.tone = Tone::alarm;
  status.detail = "to " + host;
}

}  // namespace ringside::ui
