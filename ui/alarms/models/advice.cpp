#include "ui/alarms/models/advice.hpp"

#include <QRegularExpression>
#include <array>

namespace ringside::ui {

QString in_window_words(QString sentence) {
  if (sentence.startsWith("ringside ") || !(sentence.contains("--") || sentence.contains('`')))
    return sentence;
  static constexpr std::array<std::pair<const char*, const char*>, 13> controls{
      {{"--slots", "“Slots”"},
       {"--pre", "“pre”"},
       {"--post", "“post”"},
       {"--out", "“Folder”"},
       {"--duration", "“Length”"},
       {"--profile", "“Profile”"},
       {"--source", "“Source”"},
       {"--frame-trigger", "“Trigger”"},
       {"--compress", "“Codec”"},
       {"--rate", "the profile's rate"},
       {"--size", "the profile's region"},
       {"`ringside status`", "“Consumers”"},
       {"`ringside reset`", "“Reset”"}}};
  for (const auto& [flag, control] : controls) {
    if (!sentence.contains(flag)) continue;
    sentence.replace(QRegularExpression(QString(R"((?<![\w/-])%1(?![\w-]))").arg(flag)), control);
  }
  static const QRegularExpression flag(R"((^|\s)--[a-z])");
  const qsizetype remedy = sentence.lastIndexOf(": ") + 2;
  static const QRegularExpression between_ways(",? or ");
  QStringList ways = sentence.mid(remedy).split(between_ways);
  const qsizetype shell_only = ways.removeIf([](const QString& way) { return way.contains(flag); });
  return remedy < 2 || shell_only == 0 || ways.isEmpty()
             ? sentence
             : sentence.first(remedy) + ways.join(", or ");
}

}  // namespace ringside::ui
