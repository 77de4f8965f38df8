#pragma once

#include <QAbstractTableModel>
#include <QStringList>
#include <optional>

#include "ui/shared/models/wording.hpp"

namespace ringside::ui {

/// What the console's tables share: fixed columns of plain text, with a tone where it matters.
class TableModel : public QAbstractTableModel {
 public:
  struct Column {
    QString title;
    bool numeric = false;
    QString meaning{};  ///< The heading's tip.
  };

  [[nodiscard]] int rowCount(const QModelIndex& parent) const final;
  [[nodiscard]] int columnCount(const QModelIndex& parent) const final;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const final;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const final;

  struct Cell {
    QString text;
    std::optional<Tone> tone{};  ///< Views turn it into a colour and a symbol.
    QString tip{};               ///< Left empty, the text itself, which may have been cut to fit.
    std::optional<int> progress{};  ///< A percentage, which views show as a bar.
    QString brief{};                ///< Stands in for the text in a narrow column.
  };
  [[nodiscard]] virtual int rows() const = 0;
  [[nodiscard]] virtual Cell cell(int row, int column) const = 0;

 protected:
  explicit TableModel(QList<Column> columns) : columns_(std::move(columns)) {}
  void rows_changed(int first, int last);

  /// Replaces `shown`, keeping the selection and the scroll position of the rows that stay.
  template <class Row, class Same>
  void replace_rows(std::vector<Row>& shown, std::vector<Row> fresh, Same same) {
    for (int row = rows() - 1; row >= 0; --row) {
      const auto stays = [&](const Row& other) { return same(shown[row], other); };
      if (std::any_of(fresh.begin(), fresh.end(), stays)) continue;
      beginRemoveRows({}, row, row);
      shown.erase(shown.begin() + row);
      endRemoveRows();
    }
    for (int row = 0; row < std::ssize(fresh); ++row) {
      if (row < rows() && same(shown[row], fresh[row])) continue;
      beginInsertRows({}, row, row);
      shown.insert(shown.begin() + row, fresh[row]);
      endInsertRows();
    }
    // Rows that changed places were inserted anew, which leaves their old selves at the end.
    const bool leftovers = shown.size() > fresh.size();
    if (leftovers) beginRemoveRows({}, static_cast<int>(fresh.size()), rows() - 1);
    shown = std::move(fresh);
    if (leftovers) endRemoveRows();
    rows_changed(0, rows() - 1);
  }

 private:
  QList<Column> columns_;
};

}  // namespace ringside::ui
