#pragma once

#include "ui/common/icons.h"

#include <QListWidget>

#include <optional>
#include <vector>

// Rows with a title on the left and a figure on the right, above a sentence and a bar.
class RowList : public QListWidget
{
    Q_OBJECT

public:
    struct Row {
        QString title, figure{}, detail{};
        std::optional<Badge> badge{};
        double share = 0; // of the bar; 0: there is none
        QColor colour{};  // of the bar; invalid: the accent
        bool isBold = false;
        int key = -1; // what a click tells; negative: it cannot be clicked
        QString toolTip{};
    };

    explicit RowList(const QString &name);

    void present(std::vector<Row> rows);
    const std::vector<Row> &rows() const { return m_rows; }

signals:
    void chosen(int key);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void choose(int row);

    std::vector<Row> m_rows;
};
