// What a function's parameters are bound to: as a table to change, and as a line to glance at.
#pragma once

#include "ui/common/parts.h"
#include "ui/lab/kernel_lab.h"

class QLineEdit;

class ArgumentTable : public QWidget
{
public:
    explicit ArgumentTable(KernelLab &lab);

private:
    struct Row {
        QString name;
        QLineEdit *value;
        Label *meaning, *origin, *problem;
        QPushButton *suggestion;
    };

    void showPlan();
    void showBinding(const Row &row, size_t index);
    void makeRows(const ga_function &function);
    void addRow(const ga_parameter &parameter);

    KernelLab &m_lab;
    QGridLayout *m_grid;
    Label *m_help = Label::make({}, Label::Faint)->wrap();
    QStringList m_declarations;
    std::vector<Row> m_rows;
};

class BindingStrip : public QAbstractButton
{
public:
    explicit BindingStrip(const KernelLab &lab);

    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override;
    QSize sizeHint() const override { return {0, heightForWidth(width())}; }

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    struct Chip {
        QString text;
        std::optional<theme::Tone> tone;
    };

    void showPlan();
    std::vector<QRect> layOut(int width) const;

    const KernelLab &m_lab;
    std::vector<Chip> m_chips;
};

// Whether a parameter is unbound, badly bound or only guessed.
bool needsAttention(const ga_kernel_plan *plan);
