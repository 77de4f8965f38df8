#include "ui/shared/views/table_view.hpp"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include "ui/shared/models/table_model.hpp"
#include "ui/shared/views/text_line.hpp"
#include "ui/shared/views/theme.hpp"

namespace ringside::ui {
namespace {

constexpr int cell_padding = 5;

class CellPainter : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const auto& model = static_cast<const TableModel&>(*index.model());
    const TableModel::Cell cell = model.cell(index.row(), index.column());
    if (option.state.testFlag(QStyle::State_Selected)) {
      painter->fillRect(option.rect, option.palette.highlight());
    }
    const QRect area = option.rect.adjusted(cell_padding, 0, -cell_padding, 0);
    if (cell.progress) {
      QRect bar(area.left() + 40, area.center().y() - 2, area.width() - 44, 6);
      painter->fillRect(bar, theme().line);
      bar.setWidth(bar.width() * *cell.progress / 100);
      painter->fillRect(bar, theme().accent);
    }
    const auto alignment = static_cast<Qt::Alignment>(index.data(Qt::TextAlignmentRole).toInt());
    const bool narrow = area.width() < option.fontMetrics.averageCharWidth() * 30;
    paint_toned_text(*painter, area, narrow && !cell.brief.isEmpty() ? cell.brief : cell.text,
                     cell.tone, cell.tone ? theme().ink(*cell.tone) : theme().text, alignment);
  }

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                               const QModelIndex& /*index*/) const override {
    return {40, option.fontMetrics.height() + 7};
  }
};

}  // namespace

TableView::TableView(TableModel& model, const QString& name, const QStringList& samples,
                     QString empty_hint)
    : empty_hint_(std::move(empty_hint)) {
  setModel(&model);
  setAccessibleName(name);
  setItemDelegate(new CellPainter(this));
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setAllColumnsShowFocus(true);
  setFrameShape(NoFrame);
  header()->setStretchLastSection(false);
  header()->setSectionsMovable(false);
  header()->setMinimumSectionSize(36);
  for (int column = 0; column < samples.size(); ++column) {
    if (samples[column].isEmpty()) {
      header()->setSectionResizeMode(column, QHeaderView::Stretch);
    } else {
      setColumnWidth(column,
                     fontMetrics().horizontalAdvance(samples[column]) + (2 * cell_padding) + 2);
    }
  }
}

std::optional<int> TableView::chosen_row() const {
  const QModelIndexList selected = selectionModel()->selectedRows();
  if (!selected.isEmpty()) return selected.front().row();
  return model()->rowCount() > 0 ? std::optional(0) : std::nullopt;
}

QSize TableView::minimumSizeHint() const { return {120, 3 * (fontMetrics().height() + 7)}; }

void TableView::paintEvent(QPaintEvent* event) {
  QTreeView::paintEvent(event);
  if (model()->rowCount() > 0) return;
  QPainter painter(viewport());
  paint_toned_text(painter, viewport()->rect(), empty_hint_, {}, theme().muted, Qt::AlignHCenter);
}

}  // namespace ringside::ui
