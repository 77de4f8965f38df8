#pragma once

#include <QPointer>
#include <QWidget>
#include <functional>

class QActionGroup;
class QBoxLayout;
class QMenu;

namespace ringside::ui {

class ImageView;
class Session;
class TextLine;

/// The buttons above one picture or several. They act on whichever view `current` gives, and their
/// actions also go into `menu`.
class PreviewTools : public QWidget {
 public:
  using Current = std::function<ImageView&()>;

  /// Only `live` pictures can be frozen, and have a profile to keep their aids in.
  PreviewTools(Session& session, Current current, QMenu& menu, bool live);

  void add(QAction* action, QMenu& menu);
  /// Call when another view is current, or its zoom, tool or mode has changed.
  void refresh();

 private:
  Current current_;
  QPointer<ImageView> tool_holder_;
  QBoxLayout* row_;
  QAction* freeze_ = nullptr;
  QActionGroup* tools_;
  TextLine* zoom_;
};

}  // namespace ringside::ui
