#include <QBoxLayout>
#include <QDoubleSpinBox>
#include <QEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <cmath>

#include "ui/live/views/image_view.hpp"
#include "ui/live/views/preview_tools.hpp"
#include "ui/live/views/readout.hpp"
#include "ui/live/views/transport_bar.hpp"
#include "ui/review/models/readings_plot.hpp"
#include "ui/review/views/pane_view.hpp"
#include "ui/review/views/review_views.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/shots/views/shot_dialogs.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/panels.hpp"

namespace ringside::ui {
namespace {

QWidget* make_look_tab(Screen& screen) {
  auto* const tab = new QWidget;
  QDoubleSpinBox* const gamma =
      number_box("Gamma", "Above 1 it brings out the dim parts", {}, 0.1, 10);
  gamma->setValue(screen.tools.look().gamma);
  QObject::connect(gamma, &QDoubleSpinBox::valueChanged, &screen.tools, &PictureTools::set_gamma);
  QBoxLayout* const side = column_in(nullptr, {0, 0, 0, 4}, 3);
  side->addStretch();
  side->addWidget(caption("Gamma"));
  side->addWidget(gamma);
  QBoxLayout* const row = row_of({make_contrast_panel(screen)});
  row->setStretch(0, 1);
  row->addLayout(side);
  row->setContentsMargins(0, 4, 0, 0);
  tab->setLayout(row);
  return tab;
}

class ReviewPanel : public QWidget {
 public:
  ReviewPanel(Session& session, Review& review, QMenu& picture_menu)
      : session_(session),
        review_(review),
        plot_(review),
        idle_view_(new ImageView(idle_.preview, idle_.tools)),
        tools_(new PreviewTools(
            session, [this]() -> ImageView& { return view(); }, picture_menu, false)) {
    idle_view_->setParent(this);
    idle_view_->hide();
    verdict_->setFont(scaled_font(1.1, QFont::Medium));
    describe(go_to_, "Go to", "A frame's number, or a shot time such as -2.5 ms (G)");
    go_to_->setPlaceholderText("Go to frame or time");
    go_to_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    go_to_->setFixedWidth(fontMetrics().horizontalAdvance(go_to_->placeholderText()) + 22);
    connect(go_to_, &QLineEdit::returnPressed, this, &ReviewPanel::go_to);
    picture_menu.addSeparator();
    picture_menu.addAction(make_action(this, "Go to a frame or time", QKeySequence("G"), [this] {
      go_to_->setFocus();
      go_to_->selectAll();
    }));
    picture_menu.addAction(make_action(this, "Next picture", QKeySequence("Shift+N"),
                                       [this] { bring_next_to_front(); }));
    QPushButton* const close = push_button("Close review", "Gives the shot log the whole window",
                                           [&review] { review.close_within({}); });

    for (const char* title : {"Readings", "Streak and speed", "Contrast"}) tabs_->addTab(title);
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    tabs_->setFocusPolicy(Qt::TabFocus);
    pages_->addWidget(make_readings_tab(review, plot_, !session.launcher.view_only()));
    connect(tabs_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
    lay_out(close);
    connect(&review, &Review::added, this, &ReviewPanel::add);
    connect(&review, &Review::changed, this, &ReviewPanel::arrange);
    connect(&review, &Review::verdict_changed, this,
            [this] { verdict_->show_text(review_.verdict().text, review_.verdict().tone); });
  }
  ReviewPanel(const ReviewPanel&) = delete;
  ReviewPanel& operator=(const ReviewPanel&) = delete;
  ~ReviewPanel() override { qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly)); }

 protected:
  void changeEvent(QEvent* event) override {
    if (event->type() == QEvent::PaletteChange)
      plot_.zoom(plot_.range());  // Draws it in the new theme.
  }

 private:
  void lay_out(QPushButton* close) {
    auto* const above = new QWidget;
    QBoxLayout* const top = column_in(above, {}, 2);
    grid_->setSpacing(3);
    top->addLayout(grid_, 1);
    top->addLayout(transport_row_);
    auto* const below = new QWidget;
    QBoxLayout* const bottom = column_in(below, {}, 0);
    QBoxLayout* const head = row_of({tabs_, readout_}, 40);
    head->setStretch(0, 0);
    head->setStretch(1, 1);
    bottom->addLayout(head);
    bottom->addWidget(pages_, 1);
    auto* const split = new QSplitter(Qt::Vertical);
    split->addWidget(above);
    split->addWidget(below);
    split->setChildrenCollapsible(false);
    split->setSizes({6200, 3800});
    refusal_->hide();
    top->addWidget(refusal_);
    QBoxLayout* const column = column_in(this, {4, 0, 8, 2}, 2);
    column->addLayout(row_of({verdict_, export_, close}));
    column->addWidget(tools_);
    column->addWidget(split, 1);
  }

  [[nodiscard]] ImageView& view() const {
    for (const PaneView* const each : views_) {
      if (&each->pane() == review_.front()) return each->view();
    }
    return *idle_view_;
  }

  void add(Pane& pane) {
    session_.listen_to(pane.screen);
    if (session_.cameras.shown().contains(pane.reel->camera)) {
      // The right way up, and in the colours that the operator knows it by.
      const profile::DisplaySettings& live =
          session_.cameras.named(pane.reel->camera).screen.tools.display();
      pane.screen.tools.apply({.flip_horizontal = live.flip_horizontal,
                               .flip_vertical = live.flip_vertical,
                               .rotation = live.rotation,
                               .colour_map = live.colour_map});
    }
    const ImageView& added =
        views_.emplace_back(new PaneView(review_, pane, plot_, !session_.launcher.view_only()))
            ->view();
    const auto read_out = [this] { readout_->show_for(view()); };
    connect(&pane.screen.preview, &Preview::picture_changed, this, read_out);
    connect(&added, &ImageView::pointed, this,
            [this, &added] { readout_->show_for(added.pointed_pixel() ? added : view()); });
    connect(&added, &ImageView::zoomed, tools_, &PreviewTools::refresh);
  }

  void arrange() {
    const auto& panes = review_.panes();
    std::vector<PaneView*> gone;
    std::erase_if(views_, [&](PaneView* each) {
      const bool stays = std::ranges::count(panes, &each->pane(), &std::unique_ptr<Pane>::get) != 0;
      if (!stays) gone.push_back(each);
      return !stays;
    });
    qDeleteAll(gone);
    const int count = static_cast<int>(views_.size());
    // The room is about three times as wide as it is high.
    const int rows = std::max(1, static_cast<int>(std::ceil(std::sqrt(count) / 2)));
    const int columns = (count + rows - 1) / rows;
    for (int index = 0; index < count; ++index) {
      grid_->removeWidget(views_[index]);
      grid_->addWidget(views_[index], index / columns, index % columns);
    }
    for (int line = 0; line < static_cast<int>(Review::most_panes); ++line) {
      grid_->setColumnStretch(line, line < columns ? 1 : 0);
      grid_->setRowStretch(line, line * columns < count ? 1 : 0);
    }
    show_front();
  }

  void show_front() {
    Pane* const pane = review_.front();
    qDeleteAll(std::exchange(for_front_, {}));
    refusal_->hide();
    setFocusProxy(pane != nullptr ? &view() : nullptr);
    if (pane == nullptr) return;
    for_front_ = {make_transport_bar(session_, pane->screen.preview), make_streak_tab(*pane),
                  make_look_tab(pane->screen)};
    transport_row_->insertWidget(0, for_front_[0], 1);
    pages_->addWidget(for_front_[1]);
    pages_->addWidget(for_front_[2]);
    pages_->setCurrentIndex(tabs_->currentIndex());
    verdict_->show_text(review_.verdict().text, review_.verdict().tone);
    export_->setEnabled(pane->reel->is_recording && !session_.launcher.view_only());
    export_->setToolTip(pane->reel->is_recording
                            ? "Exports the marked frames of the picture in front: as a movie or a "
                              "still of what is shown, or exactly"
                            : "Only a recording can be exported");
    tools_->refresh();
    readout_->show_for(view());
  }

  void bring_next_to_front() {
    const auto front = std::ranges::find(views_, review_.front(),
                                         [](const PaneView* each) { return &each->pane(); });
    if (front == views_.end()) return;
    review_.bring_to_front((front + 1 == views_.end() ? views_.front() : *(front + 1))->pane());
    view().setFocus();
  }

  void go_to() {
    try {
      review_.go_to(go_to_->text());
      refusal_->hide();
      view().setFocus();
    } catch (const Error& error) {
      refusal_->show_text(sentence_case(qt_text(error.what())), Tone::warning);
      refusal_->show();
    }
  }

  Session& session_;
  Review& review_;
  ReadingsPlot plot_;
  Screen idle_;  ///< What the Picture menu acts on while nothing is under review.
  ImageView* idle_view_;
  std::vector<PaneView*> views_;
  std::vector<QWidget*> for_front_;
  PreviewTools* tools_;
  TextLine* verdict_ = new TextLine;
  TextLine* refusal_ = new TextLine(Qt::AlignRight);
  Readout* readout_ = new Readout;
  QLineEdit* go_to_ = new QLineEdit;
  QPushButton* export_ = push_button(
      "Export this…", {}, [this] { open_export_dialog(session_, *review_.front(), this); });
  QGridLayout* grid_ = new QGridLayout;
  QBoxLayout* transport_row_ = row_of({go_to_});
  QTabBar* tabs_ = new QTabBar;
  QStackedWidget* pages_ = new QStackedWidget;
};

}  // namespace

QWidget* make_review_panel(Session& session, Review& review, QMenu& picture_menu) {
  return new ReviewPanel(session, review, picture_menu);
}

}  // namespace ringside::ui
