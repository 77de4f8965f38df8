#include "ui/live/views/preview_tools.hpp"

#include <QActionGroup>
#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

#include "ui/live/views/image_view.hpp"
#include "ui/shared/views/file_choice.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/window/models/session.hpp"

namespace ringside::ui {
namespace {

using Current = PreviewTools::Current;

void add_reference_entries(QMenu* menu, const Current& view) {
  menu->addAction("Use this picture as the reference", menu, [view] {
    if (const auto& picture = view().preview().picture())
      view().tools().set_reference(picture->image);
  });
  menu->addAction("Load a reference image…", menu, [view, menu] {
    choose_file(menu->parentWidget(), "Reference image", FileChoice::open, {},
                "Images (*.png *.jpg *.jpeg *.bmp *.pgm *.ppm)",
                [tools = QPointer(&view().tools())](const QString& path) {
                  if (!tools.isNull()) tools->load_reference(path);
                });
  });
  QMenu* const strength = menu->addMenu("Reference strength");
  for (const double opacity : {0.25, 0.5, 0.75}) {
    strength->addAction(percent_text(opacity), menu,
                        [view, opacity] { view().tools().set_reference_opacity(opacity); });
  }
  QAction* const remove =
      menu->addAction("Remove the reference", menu, [view] { view().tools().set_reference({}); });
  QObject::connect(menu, &QMenu::aboutToShow, menu, [=] {
    strength->setEnabled(!view().tools().reference().isNull());
    remove->setEnabled(!view().tools().reference().isNull());
  });
}

QMenu* aids_menu(Session& session, const Current& view, QWidget* parent, bool live) {
  auto* const menu = new QMenu("Overlays and corrections", parent);
  menu->addAction("Centre the crosshair", menu, [view] {
    if (const auto& picture = view().preview().picture())
      view().tools().set_crosshair(QRect({}, picture->frame->size()).center());
  });
  QAction* const cross =
      menu->addAction("Remove the crosshair", menu, [view] { view().tools().set_crosshair({}); });
  menu->addSeparator();
  add_reference_entries(menu, view);
  menu->addSeparator();
  menu->addAction("Take a dark frame (cover the lens first)", menu,
                  [view] { view().tools().take_dark_frame(); });
  QAction* const dark = menu->addAction("Stop subtracting the dark frame", menu,
                                        [view] { view().tools().forget_dark_frame(); });
  QAction* const hot = menu->addAction("Stop masking hot pixels", menu,
                                       [view] { view().tools().forget_hot_pixels(); });
  menu->addSeparator();
  QAction* const keep =
      menu->addAction("Keep all these in the profile", &session, &Session::keep_aids_in_profile);
  keep->setVisible(live);
  QObject::connect(menu, &QMenu::aboutToShow, menu, [=, &session] {
    const PictureTools& tools = view().tools();
    cross->setEnabled(tools.display().crosshair.has_value());
    dark->setEnabled(tools.look().dark || tools.taking_dark_frame());
    hot->setEnabled(!tools.display().hot_pixels.empty());
    keep->setEnabled(session.cameras.front().setup.profile() != nullptr &&
                     !session.launcher.view_only());
  });
  return menu;
}

}  // namespace

PreviewTools::PreviewTools(Session& session, Current current, QMenu& menu, bool live)
    : current_(std::move(current)),
      row_(row_of({}, 1)),
      tools_(new QActionGroup(this)),
      zoom_(new TextLine(Qt::AlignRight)) {
  setLayout(row_);
  const auto add = [&](const char* text, const char* keys, std::optional<Glyph> glyph,
                       const std::function<void(ImageView&)>& act) {
    QAction* const action =
        make_action(this, text, QKeySequence(keys), [this, act] { act(current_()); }, glyph);
    menu.addAction(action);
    if (glyph) row_->addWidget(tool_button(action));
    return action;
  };
  const auto divide = [&] {
    menu.addSeparator();
    row_->addSpacing(10);
  };

  if (live) {
    freeze_ = add("Freeze", "Space", Glyph("pause"), [](ImageView& view) {
      if (view.preview().mode() == Preview::Mode::live) {
        view.preview().freeze();
      } else {
        view.preview().go_live();
      }
    });
    static_cast<QToolButton*>(row_->itemAt(0)->widget())
        ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    freeze_->setToolTip(
        "Freezes the picture to scrub back, or goes live again. Capture goes on. (Space)");
    divide();
  }

  const auto add_tool = [&](const char* text, const char* keys, Glyph glyph, ImageView::Tool tool) {
    tools_->addAction(add(text, keys, glyph, [tool](ImageView& view) { view.set_tool(tool); }))
        ->setCheckable(true);
  };
  add_tool("Pan", "M", Glyph("move"), ImageView::Tool::pan);
  add_tool("Select an area", "R", Glyph("region"), ImageView::Tool::region);
  add_tool("Draw a line", "L", Glyph("line"), ImageView::Tool::line);
  add_tool("Place the crosshair", "X", Glyph("crosshair"), ImageView::Tool::crosshair);
  divide();

  add("Flip left to right", "H", Glyph("flip-horizontal"),
      [](ImageView& view) { view.tools().flip_horizontally(); });
  add("Flip top to bottom", "V", Glyph("flip-vertical"),
      [](ImageView& view) { view.tools().flip_vertically(); });
  add("Rotate clockwise", "T", Glyph("rotate"),
      [](ImageView& view) { view.tools().rotate_clockwise(); });
  QMenu* const overlays = aids_menu(session, current_, this, live);
  menu.addMenu(overlays);
  QToolButton* const more =
      tool_button(make_action(this, overlays->title(), {}, [] {}, Glyph("layers")));
  connect(more, &QToolButton::clicked, overlays,
          [=] { overlays->popup(more->mapToGlobal(more->rect().bottomLeft())); });
  row_->addWidget(more);
  add("Save a snapshot", "Ctrl+S", Glyph("camera"), [&session](ImageView& view) {
    // No dialog: the frame that is wanted is the one on show now.
    view.tools().save_snapshot(dated_path(session.settings.folder, "snapshot") + ".png");
  });
  divide();

  row_->addWidget(zoom_, 1);
  row_->addSpacing(4);
  add("Fit", "F", Glyph("fit"), [](ImageView& view) { view.fit(); });
  QAction* const actual = add("Actual pixels", "1", {}, [](ImageView& view) { view.set_zoom(1); });
  actual->setIconText("1:1");
  row_->addWidget(tool_button(actual));
  add("Zoom in", "+", {}, [](ImageView& view) { view.set_zoom(view.zoom() * 2); });
  add("Zoom out", "-", {}, [](ImageView& view) { view.set_zoom(view.zoom() / 2); });
}

void PreviewTools::add(QAction* action, QMenu& menu) {
  menu.addAction(action);
  QToolButton* const button = tool_button(action);
  row_->addWidget(button);
  connect(action, &QAction::visibleChanged, button,
          [action, button] { button->setVisible(action->isVisible()); });
}

void PreviewTools::refresh() {
  ImageView& view = current_();
  // The tool stays in the hand, whichever picture it is then used on.
  if (const QPointer<ImageView> earlier = std::exchange(tool_holder_, &view);
      !earlier.isNull() && earlier != &view && earlier->tool() != ImageView::Tool::pan) {
    view.set_tool(earlier->tool());
    earlier->set_tool(ImageView::Tool::pan);
  }
  zoom_->show_text(percent_text(view.zoom()));
  tools_->actions().at(static_cast<int>(view.tool()))->setChecked(true);
  const bool live = view.preview().mode() == Preview::Mode::live;
  if (const QString text = live ? "Freeze" : "Go live";
      freeze_ != nullptr && freeze_->text() != text) {
    freeze_->setText(text);
    freeze_->setIcon(icon(live ? Glyph("pause") : Glyph("play")));
  }
}

}  // namespace ringside::ui
