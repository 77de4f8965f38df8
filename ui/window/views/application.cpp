#include "ui/window/views/application.hpp"

#include <QApplication>
#include <QFontDatabase>

#include "core/base/errors.hpp"
#include "core/os/child.hpp"
#include "ui/shared/views/icons.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/main_window.hpp"

namespace ringside::ui {
namespace {

/// Qt aborts when it cannot open a display. That is no crash, and gets a sentence like any error.
void report_no_display(QtMsgType type, const QMessageLogContext& /*context*/,
                       const QString& /*text*/) {
  if (type != QtFatalMsg) return;
  std::fputs(
      "error: cannot open the display: check DISPLAY, or watch with `ringside status --watch`\n",
      stderr);
  std::_Exit(1);
}

/// The bundle has a fontconfig of its own, which knows of no fonts until it is told.
bool point_to_bundled_fonts() {
  const std::filesystem::path fonts = os::sibling_program("../share/ringside/fonts.conf");
  std::error_code ignored;
  return exists(fonts, ignored) && !qEnvironmentVariableIsSet("FONTCONFIG_FILE") &&
         qputenv("FONTCONFIG_FILE", fonts.c_str());
}

}  // namespace

std::string run_console(const ConsoleOptions& options, const std::stop_token& stop) {
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    throw failure("there is no display: set DISPLAY, or watch with `ringside status --watch`");
  }
  const bool bundled_fonts = point_to_bundled_fonts();
  // Newer Qt looks for its plug-ins beside this, and for a bare name in the current folder.
  std::string name = os::sibling_program("ringside-console");
  std::array<char*, 2> words{name.data(), nullptr};
  int count = 1;
  const QtMessageHandler usual = qInstallMessageHandler(report_no_display);
  const QApplication application(count, words.data());
  qInstallMessageHandler(usual);
  if (bundled_fonts) {
    // Once they are read, hooks and the browser must get the host's again.
    static_cast<void>(QFontDatabase::families());
    qunsetenv("FONTCONFIG_FILE");
  }
  QApplication::setDesktopFileName("ringside");
  QApplication::setWindowIcon(application_icon());

  QStringList rings;
  for (const std::string& ring : options.rings) rings << qt_text(ring);
  // The demo leaves the settings of real cameras alone.
  const QString settings = Settings::default_file();
  Session session({.program = path_text(os::sibling_program("ringside")),
                   .settings_file = options.demo ? settings.chopped(5) + "-demo.json" : settings,
                   .rings = rings,
                   .site = options.site,
                   .recording = path_text(options.recording),
                   .demo = options.demo,
                   .view_only = options.view_only});
  apply_theme(session.settings.theme);
  MainWindow window(session);
  window.show();
  const std::stop_callback on_stop(stop, [] {
    QMetaObject::invokeMethod(
        QApplication::instance(), [] { QApplication::exit(); }, Qt::QueuedConnection);
  });
  QApplication::exec();
  session.save_settings();
  return session.left_running().toStdString();
}

}  // namespace ringside::ui
