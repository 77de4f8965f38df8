#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "core/status/camera_features.hpp"
#include "ui/shared/models/background.hpp"
#include "ui/shared/views/parts.hpp"
#include "ui/window/models/session.hpp"
#include "ui/window/views/dialogs.hpp"

namespace ringside::ui {
namespace {

using status::CameraFeature;

QString access_text(const CameraFeature& feature) {
  if (feature.needs_restart || (feature.writable && feature.module != "camera"))
    return "needs a restart";
  if (!feature.writable) return "read-only";
  return feature.limits
             ? value_text(feature.limits->first) + " to " + value_text(feature.limits->second)
             : QString();
}

/// True if any of it is left in view.
bool show_matches(QTreeWidgetItem& item, const QString& words) {
  bool shown = item.childCount() == 0 && (item.text(0).contains(words, Qt::CaseInsensitive) ||
                                          item.toolTip(0).contains(words, Qt::CaseInsensitive));
  for (int child = 0; child < item.childCount(); ++child)
    shown |= show_matches(*item.child(child), words);
  item.setHidden(!shown);
  if (!words.isEmpty()) item.setExpanded(true);
  return shown;
}

class FeaturesDialog : public Dialog {
 public:
  FeaturesDialog(Session& session, Camera& camera, QWidget* parent)
      : Dialog(parent, "Features of " + camera.name), session_(session), camera_(camera) {
    describe(search_, "Search features", "By name, or by a word of the description");
    search_->setPlaceholderText("Search");
    describe(profile_, "Settings name", "The profile that is to hold them");
    profile_->setText(camera.name + "-settings");
    tree_->setAccessibleName("Features");
    tree_->setHeaderLabels({"Feature", "Value", "Range"});
    tree_->setUniformRowHeights(true);
    tree_->header()->resizeSection(0, 290);
    tree_->header()->resizeSection(1, 150);
    value_->setEditable(true);
    value_->setInsertPolicy(QComboBox::NoInsert);
    set_->setDefault(true);
    QPushButton* const save =
        push_button("Save the present settings", "All of them, as a profile that restores them",
                    [this] { save_settings(); });
    save->setEnabled(!session.launcher.view_only());

    QBoxLayout* const column = lay_out_column();
    column->addWidget(search_);
    column->addWidget(tree_, 1);
    column->addLayout(row_of({caption("Value"), value_, set_}));
    column->addWidget(message_);
    column->addLayout(row_of({profile_, save, nullptr, closer("Done")}));
    resize(640, 520);

    connect(search_, &QLineEdit::textChanged, this, [this] { filter(); });
    connect(tree_, &QTreeWidget::currentItemChanged, this, [this] { show_feature(); });
    connect(&camera.features, &FeatureSetter::answered, this, [this](const QString& error) {
      message_->setText(sentence_case(error));
      // One feature may change any other.
      if (error.isEmpty()) read();
    });
    show_feature();
    message_->setText("Reading the camera…");
    read();
  }

 private:
  void read() {
    const auto fresh = std::make_shared<std::vector<CameraFeature>>();
    in_background(
        this,
        [fresh, ring = camera_.name] {
          *fresh = status::camera_features(ring::Observer::open(ring.toStdString()));
        },
        [this, fresh](const QString& error) {
          message_->setText(sentence_case(error));
          for (const CameraFeature& feature : *fresh) show_row(feature);
          filter();
        });
  }

  QTreeWidgetItem* item_at(const QString& path) {
    if (path.isEmpty()) return tree_->invisibleRootItem();
    if (const auto known = items_.find(path); known != items_.end()) return known->second;
    return items_[path] =
               new QTreeWidgetItem(item_at(path.section('/', 0, -2)), {path.section('/', -1)});
  }

  void show_row(const CameraFeature& feature) {
    const QStringList path{feature.module == "camera" ? "" : qt_text(feature.module),
                           qt_text(feature.category), qt_text(feature.name)};
    QTreeWidgetItem* const item = item_at(path.join('/').split('/', Qt::SkipEmptyParts).join('/'));
    item->setText(1, qt_text(feature.value.value_or("–") + ' ' + feature.unit).trimmed());
    item->setText(2, access_text(feature));
    item->setToolTip(0, literal_tip(qt_text(feature.help)));
    features_[item] = feature;
  }

  void filter() {
    for (int top = 0; top < tree_->topLevelItemCount(); ++top)
      show_matches(*tree_->topLevelItem(top), search_->text().trimmed());
  }

  [[nodiscard]] const CameraFeature* current() const {
    const auto found = features_.find(tree_->currentItem());
    return found == features_.end() ? nullptr : &found->second;
  }

  void show_feature() {
    const CameraFeature* const feature = current();
    const bool settable = feature != nullptr && feature->writable && feature->module == "camera" &&
                          !feature->needs_restart && !session_.launcher.view_only();
    value_->setEnabled(settable);
    set_->setEnabled(settable);
    value_->clear();
    if (feature == nullptr) return;
    for (const std::string& choice : feature->choices) value_->addItem(qt_text(choice));
    value_->setCurrentText(qt_text(feature->value.value_or("")));
    message_->setText(
        qt_text(feature->help) +
        (feature->needs_restart
             ? " It cannot change during a run: put it in the profile, and start again."
             : ""));
  }

  void set_value() {
    if (const CameraFeature* const feature = current()) {
      camera_.features.set(qt_text(feature->name), value_->currentText());
    }
  }

  void save_settings() {
    const QString name = profile_->text().trimmed();
    message_->setText("Saving…");
    session_.launcher.run(
        CommandLine("cameras").flag("--ring", camera_.name).flag("--save", name), camera_.name,
        [dialog = QPointer(this), &camera = camera_, name](const Outcome& outcome) {
          if (outcome.error.isEmpty()) {
            camera.settings.profile = name;
            camera.forget_start();
            camera.setup.read_again();
          }
          if (dialog.isNull()) return;
          dialog->message_->setText(outcome.error.isEmpty()
                                        ? "Saved as " + outcome.result["file"].toString() +
                                              ", which the next start uses."
                                        : sentence_case(outcome.error));
        });
  }

  Session& session_;
  Camera& camera_;
  std::map<QString, QTreeWidgetItem*> items_;
  std::map<const QTreeWidgetItem*, CameraFeature> features_;
  QLineEdit* search_ = new QLineEdit;
  QTreeWidget* tree_ = new QTreeWidget;
  QComboBox* value_ = combo_box("Feature value", "The camera's answer replaces it in the list");
  QPushButton* set_ = push_button("Set", "Changes the running camera", [this] { set_value(); });
  QLabel* message_ = paragraph();
  QLineEdit* profile_ = new QLineEdit;
};

}  // namespace

void open_features(Session& session, Camera& camera, QWidget* parent) {
  (new FeaturesDialog(session, camera, parent))->show();
}

}  // namespace ringside::ui
