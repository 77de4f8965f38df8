#include <QComboBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QResizeEvent>
#include <QSpinBox>
#include <QToolButton>

#include "ui/review/models/pane.hpp"
#include "ui/shared/models/background.hpp"
#include "ui/shared/views/file_choice.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"
#include "ui/shots/views/export_look.hpp"
#include "ui/shots/views/export_preview.hpp"
#include "ui/shots/views/shot_dialogs.hpp"
#include "ui/window/models/session.hpp"

namespace ringside::ui {
namespace {

struct ExportFormat {
  QString title;
  QString ending;
  QString images{};
};

/// The table's, with a folder once for each kind of image.
std::vector<ExportFormat> export_formats() {
  std::vector<ExportFormat> offered;
  for (const files::Format& format : files::all_formats()) {
    if (format.exports == files::ExportKind::folder) {
      offered.push_back({"Folder of PNG images", "-png", "png"});
      offered.push_back({"Folder of TIFF images", "-tif", "tif"});
    } else if (format.exports != files::ExportKind::none) {
      offered.push_back({qt_text(format.title), qt_text(format.ending())});
    }
  }
  return offered;
}

class ExportDialog : public Dialog {
 public:
  ExportDialog(Session& session, Pane& pane, QWidget* parent)
      : Dialog(parent, "Export"),
        session_(session),
        recording_(pane.path),
        reel_(*pane.reel),
        drawn_(pane.screen.tools.look().region),
        look_(new ExportLook(pane)),
        preview_(new ExportPreview(session.launcher)) {
    verdict_->setFont(scaled_font(1.1, QFont::Medium));
    verdict_->show_text(sentence_case(pane.title()) + ": " + reel_.verdict,
                        reel_.complete ? Tone::good : Tone::alarm);
    for (const ExportFormat& format : formats_) format_->addItem(format.title);
    describe(destination_, "Destination", "It asks before it replaces a file");
    // One camera's export goes beside its shot's folder, not into it.
    const QFileInfo own(recording_);
    destination_->setText(own.fileName() == reel_.camera && own.dir().dirName().startsWith("shot-")
                              ? own.path() + '-' + own.fileName()
                              : recording_);
    describe(command_, "Export command", "The command that does the same");
    command_->setReadOnly(true);
    for (const Tile& stream : reel_.streams) stream_->addItem(stream.name);
    const Extent marks = pane.screen.preview.marks().empty() ? Extent{.end = reel_.frames}
                                                             : pane.screen.preview.marks();
    const auto index = [](std::uint64_t value) {
      return static_cast<int>(std::min<std::uint64_t>(value, INT_MAX));
    };
    for (QSpinBox* const box : {first_, last_}) box->setMaximum(index(reel_.frames) - 1);
    first_->setValue(index(marks.first));
    last_->setValue(index(marks.end) - 1);
    if (const auto& last = session.exports.last()) start_from(*last);
    crop_to({});
    change_ending();
    lay_out();

    connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::change_ending);
    connect(stream_, &QComboBox::currentIndexChanged, this, [this] {
      crop_to({});
      change_ending();
    });
    connect(destination_, &QLineEdit::textChanged, this, [this] {
      taken_ = false;
      refusal_.clear();
      refresh();
    });
    connect(look_, &ExportLook::changed, this, &ExportDialog::refresh);
    connect(preview_, &ExportPreview::made, this, [this](const QString& error) {
      preview_error_ = error;
      refresh();
    });
    for (QSpinBox* const box :
         {first_, last_, every_, region_[0], region_[1], region_[2], region_[3]})
      connect(box, &QSpinBox::valueChanged, this, &ExportDialog::refresh);
    refresh();
  }

 protected:
  /// The preview comes and goes with the format, and must not push the buttons off the screen.
  void resizeEvent(QResizeEvent* event) override {
    if (!isVisible() || !event->oldSize().isValid()) return;
    const QSize growth = event->size() - event->oldSize();
    move(std::max(0, x() - (growth.width() / 2)), std::max(0, y() - (growth.height() / 2)));
  }

 private:
  void start_from(const ExportRequest& last) {
    // The longest ending that fits, as ".ome.tif" also ends in ".tif".
    qsizetype longest = 0;
    for (int index = 0; index < std::ssize(formats_); ++index) {
      const QString& ending = formats_[static_cast<std::size_t>(index)].ending;
      if (!last.destination.endsWith(ending) || ending.size() <= longest) continue;
      longest = ending.size();
      format_->setCurrentIndex(index);
    }
    if (last.is_picture()) look_->start_from(last, last.recording == recording_);
  }

  void lay_out() {
    QAction* const browse = make_action(
        this, "Choose where", {},
        [this] {
          choose_file(this, "Export into", FileChoice::folder,
                      QFileInfo(destination_->text()).path(), {}, [this](const QString& folder) {
                        destination_->setText(
                            QDir(folder).filePath(QFileInfo(destination_->text()).fileName()));
                      });
        },
        Glyph("folder"));
    QAction* const crop = make_action(
        this, "Crop to the selected area", {}, [this] { crop_to(drawn_); }, Glyph("region"));
    crop->setEnabled(!drawn_.isEmpty());
    set_tone(start_, Tone::armed);
    start_->setDefault(true);
    for (QSpinBox* const box : region_) box->setMinimumWidth(56);

    auto* const fields = new QWidget;
    fields->setFixedWidth(500);
    form_ = form_in(fields);
    form_->setContentsMargins({});
    form_->setVerticalSpacing(8);
    form_->addRow(caption("Stream"), stream_);
    form_->setRowVisible(stream_, !chosen_stream().name.isEmpty());
    form_->addRow(caption("Format"), format_);
    form_->addRow(caption("To"), row_of({destination_, tool_button(browse)}, 2));
    form_->addRow(caption("Frames"),
                  row_of({first_, caption("to"), last_, caption("every"), every_}));
    form_->addRow(caption("Crop"),
                  row_of({caption("x"), region_[0], caption("y"), region_[1], caption("width"),
                          region_[2], caption("height"), region_[3], tool_button(crop)}));
    QLabel* const as_shown = caption("Picture");
    as_shown->setAlignment(Qt::AlignTop);
    as_shown->setContentsMargins(0, 4, 0, 0);
    form_->addRow(as_shown, look_);
    form_->addRow(caption("Command"), command_);
    QBoxLayout* const column = lay_out_column();
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addWidget(verdict_);
    QBoxLayout* const middle = row_of({fields, preview_}, 14);
    middle->setAlignment(fields, Qt::AlignTop);
    column->addLayout(middle);
    column->addLayout(row_of({summary_, closer("Cancel"), replace_, start_}));
  }

  /// `area` is in the picture, and an empty one is all of it.
  void crop_to(const QRect& area) {
    for (std::size_t stream = 0; stream < reel_.streams.size() && !area.isEmpty(); ++stream) {
      if (reel_.streams[stream].place.contains(area.center()))
        stream_->setCurrentIndex(static_cast<int>(stream));
    }
    const QRect place = chosen_stream().place;
    const QRect region =
        (area.intersects(place) ? area & place : place).translated(-place.topLeft());
    const std::array most{place.width() - 1, place.height() - 1, place.width(), place.height()};
    const std::array values{region.x(), region.y(), region.width(), region.height()};
    for (std::size_t part = 0; part < values.size(); ++part) {
      region_.at(part)->setMaximum(most.at(part));
      region_.at(part)->setValue(values.at(part));
    }
  }

  void change_ending() {
    QString path = destination_->text();
    const QString& stream = chosen_stream().name;
    const QString old_stream = std::exchange(stream_ending_, stream.isEmpty() ? "" : '-' + stream);
    const QString old = std::exchange(ending_, chosen_format().ending);
    if (path.endsWith(old)) path.chop(old.size());
    if (path.endsWith(old_stream)) path = path.chopped(old_stream.size()) + stream_ending_;
    destination_->setText(path + ending_);
  }

  [[nodiscard]] const Tile& chosen_stream() const {
    return reel_.streams.at(static_cast<std::size_t>(stream_->currentIndex()));
  }
  [[nodiscard]] QRect whole_frame() const { return {{}, chosen_stream().place.size()}; }

  [[nodiscard]] const ExportFormat& chosen_format() const {
    return formats_.at(static_cast<std::size_t>(format_->currentIndex()));
  }

  [[nodiscard]] ExportRequest request() const {
    const QString typed = destination_->text();
    ExportRequest request{.recording = recording_,
                          .stream = chosen_stream().name,
                          .destination = typed_path(typed, QFileInfo(recording_).dir()) +
                                         (typed.endsWith('/') ? "/" : ""),
                          .every = every_->value(),
                          .images = chosen_format().images};
    Extent range{.first = static_cast<std::uint64_t>(first_->value()),
                 .end = static_cast<std::uint64_t>(last_->value() + 1)};
    if (request.kind() == files::ExportKind::still)
      range = {.first = look_->position(), .end = look_->position() + 1};
    if (range != Extent{.end = reel_.frames}) request.range = range;
    const QRect region(region_[0]->value(), region_[1]->value(), region_[2]->value(),
                       region_[3]->value());
    if (region != whole_frame()) request.region = region;
    look_->add_to(request, chosen_stream());
    return request;
  }

  [[nodiscard]] QString problem_with(const ExportRequest& asked) const {
    if (destination_->text().isEmpty()) return "Say where it is to go";
    if (asked.kind() == files::ExportKind::none)
      return "No format has that ending: choose one from the list";
    if (asked.range && asked.range->empty()) return "The range holds no frames";
    if (!asked.region.isEmpty() && !whole_frame().contains(asked.region))
      return "The crop reaches outside the frame";
    return asked.is_picture() ? sentence_case(preview_error_) : QString();
  }

  void refresh() {
    const ExportRequest asked = request();
    const bool still = asked.kind() == files::ExportKind::still;
    form_->setRowVisible(look_, asked.is_picture());
    preview_->setVisible(asked.is_picture());
    for (QSpinBox* const box : {first_, last_, every_}) box->setEnabled(!still);
    if (asked.is_picture()) preview_->show_frame(asked, look_->position());
    command_->setText(asked.command().text());
    command_->setCursorPosition(0);
    const QString problem = problem_with(asked);
    start_->setEnabled(problem.isEmpty());
    replace_->setVisible(taken_ && problem.isEmpty());
    if (!problem.isEmpty() || !refusal_.isEmpty())
      return summary_->show_text(problem.isEmpty() ? refusal_ : problem, Tone::warning);
    const int frames = still ? 1 : ((last_->value() - first_->value()) / every_->value()) + 1;
    const QString playing = asked.kind() == files::ExportKind::video
                                ? ", playing for " + seconds_text(frames / asked.rate_hz)
                                : QString();
    const QString size = QString(" of %1×%2").arg(region_[2]->value()).arg(region_[3]->value());
    summary_->show_text(frames_text(static_cast<std::uint64_t>(frames)) +
                        (asked.is_picture() ? playing : size));
  }

  void start(bool replace) {
    ExportRequest asked = request();
    asked.replace = replace;
    const auto found = std::make_shared<std::pair<bool, bool>>();
    in_background(
        this,
        [found, file = QDir::cleanPath(asked.destination)] {
          *found = {QFileInfo::exists(file), QFileInfo(QFileInfo(file).path()).isDir()};
        },
        [this, found, asked](const QString& /*error*/) {
          const auto [exists, has_folder] = *found;
          if (!isVisible()) return;
          taken_ = exists && !asked.replace;
          if (has_folder && !taken_) {
            session_.exports.add(asked);
            close();
            return;
          }
          refusal_ = taken_ ? "That name is taken" : "There is no such folder: choose another";
          refresh();
        });
  }

  Session& session_;
  QString recording_;
  Reel reel_;
  QRect drawn_;  ///< The area that is selected on the picture.
  ExportLook* look_;
  ExportPreview* preview_;
  bool taken_ = false;
  QString refusal_;
  QString preview_error_;
  QFormLayout* form_ = nullptr;
  TextLine* verdict_ = new TextLine;
  std::vector<ExportFormat> formats_ = export_formats();
  QString stream_ending_;
  QString ending_;
  QComboBox* stream_ = combo_box("Stream", "The streams of a cut are exported one at a time");
  QComboBox* format_ = combo_box(
      "Format",
      "A video or a still is what is shown. The others, but for CSV, keep every pixel exactly.");
  QLineEdit* destination_ = new QLineEdit;
  QSpinBox* first_ = count_box("First frame", "Counted from 0", 0, 0);
  QSpinBox* last_ = count_box("Last frame", "It is included", 0, 0);
  QSpinBox* every_ = count_box("Every", "Takes one frame in so many", 1, INT_MAX);
  std::array<QSpinBox*, 4> region_{count_box("Region x", "In pixels, as recorded", 0, 0),
                                   count_box("Region y", "In pixels, as recorded", 0, 0),
                                   count_box("Region width", "In pixels", 1, 1),
                                   count_box("Region height", "In pixels", 1, 1)};
  QLineEdit* command_ = new QLineEdit;
  TextLine* summary_ = new TextLine;
  QPushButton* replace_ = push_button("Replace it", "The old one stays until the new one is whole",
                                      [this] { start(true); });
  QPushButton* start_ =
      push_button("Start export", "It runs in the background", [this] { start(false); });
};

}  // namespace

void open_export_dialog(Session& session, Pane& pane, QWidget* parent) {
  (new ExportDialog(session, pane, parent))->show();
}

}  // namespace ringside::ui
